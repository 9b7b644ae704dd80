package app

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/memory"
)

// compactedRanges is how many digests' worth of events an extractive compaction draws on.
const compactedRanges = 8

// Compaction asks for a summary to stand in for the start of a history.
type Compaction struct {
	User, Conversation string
	ToSeq              int64
	Summary            string // empty to have the server write one
	Manifest           memory.Manifest
	Request            Request
}

// CompactConversation adds one record, and changes no event.
func (a *App) CompactConversation(ctx context.Context, in Compaction) (summary episodic.Summary, err error) {
	w, err := a.newWriter(ctx, mayConverse, Owner{User: in.User})
	if err != nil {
		return summary, err
	}
	if in.Manifest, err = completeManifest("manifest", in.Manifest, in.Conversation, memory.LifetimeIndefinite); err != nil {
		return summary, err
	}
	err = a.write(ctx, w.scope, func(s *scopeTx) error {
		id, err := once(ctx, s, in.Request, func() (int64, error) { return s.compact(ctx, w, in) })
		if err == nil {
			summary, _, err = episodic.Compaction(ctx, s.tx, s.ID, id)
		}
		return err
	})
	return summary, err
}

func (s *scopeTx) compact(ctx context.Context, w *writer, in Compaction) (int64, error) {
	c, err := s.conversation(ctx, in.Conversation)
	switch {
	case err != nil:
		return 0, err
	case !c.ClosedAt.IsZero():
		return 0, errClosed
	case c.History != memory.HeldByService:
		return 0, errOwner(c, "it cannot be compacted here")
	case in.ToSeq > c.LastSeq:
		return 0, memory.Invalidf("to_seq", "is past the conversation's last event, which is %d", c.LastSeq)
	}
	cuts, err := episodic.CutsBetween(ctx, s.tx, s.ID, c.ID, in.ToSeq, c.LastSeq)
	if err != nil || slices.ContainsFunc(cuts, func(cut episodic.Cut) bool { return cut.FromSeq <= in.ToSeq }) {
		return 0, cmp.Or(err, memory.Errorf(memory.ErrConflict, "HISTORY_CHANGED", "event %d has been cut from the history: read it again", in.ToSeq))
	}
	if existing, _, err := episodic.Compaction(ctx, s.tx, s.ID, c.ID); err != nil || existing.ToSeq > in.ToSeq {
		return 0, cmp.Or(err, memory.Errorf(memory.ErrConflict, "HISTORY_CHANGED", "the history is already compacted up to event %d", existing.ToSeq))
	}
	summaries, err := s.newSummaryWriter(ctx, w.policy)
	if err != nil {
		return 0, err
	}
	summary := episodic.Summary{ConversationID: c.ID, Compaction: true, Summary: memory.Summary{
		FromSeq: 1, ToSeq: in.ToSeq, Origin: memory.OriginDirect, Actor: w.caller.actor(), Manifest: in.Manifest, UpdatedAt: s.now,
	}}
	if strings.TrimSpace(in.Summary) == "" {
		return c.ID, summaries.extract(ctx, summary)
	}
	summary.Text = w.policy.screen(in.Summary)
	return c.ID, episodic.SaveSummary(ctx, s.tx, s.ID, summary)
}

// usableCompaction returns a conversation's compaction, unless its manifest bars it. The events then serve instead.
func (s *scopeTx) usableCompaction(ctx context.Context, c episodic.Conversation, on occasion) (episodic.Summary, Entry, error) {
	compaction, _, err := episodic.Compaction(ctx, s.tx, s.ID, c.ID)
	entry := Entry{Kind: EntrySummary, ID: c.Name, Owner: compaction.Manifest.Owner, Bar: barOf(compaction.Manifest, compaction.UpdatedAt, on)}
	if entry.Bar != "" {
		return episodic.Summary{}, entry, err
	}
	return compaction, entry, err
}
