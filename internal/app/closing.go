package app

import (
	"context"
	"math"
	"slices"

	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/internal/store/semantic"
	"github.com/carryover-memory/carryover/internal/store/working"
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/retrieval"
)

// CloseConversation ends writing to a conversation. Closing it again changes nothing.
func (a *App) CloseConversation(ctx context.Context, user, name string, request Request) (Conversation, error) {
	w, err := a.newWriter(ctx, mayConverse, Owner{User: user})
	if err != nil {
		return Conversation{}, err
	}
	defer a.wake()
	return a.writeConversation(ctx, w, request, func(s *scopeTx) (int64, error) {
		c, err := s.conversation(ctx, name)
		if err != nil || !c.ClosedAt.IsZero() {
			return c.ID, err
		}
		l := w.ledger(s)
		if err := l.closeConversation(ctx, c); err != nil {
			return 0, err
		}
		if err := l.close(ctx); err != nil || c.Parent == "" || c.ForkedFrom != "" { // only the original reports
			return c.ID, err
		}
		return c.ID, s.reportToParent(ctx, c)
	})
}

// closeConversation closes a conversation and its subagents', and discards what lives no longer than they do.
func (l *ledger) closeConversation(ctx context.Context, c episodic.Conversation) error {
	children, err := episodic.OpenChildren(ctx, l.tx, l.ID, c.Name)
	if err != nil {
		return err
	}
	for _, child := range children {
		if err := l.closeConversation(ctx, child); err != nil {
			return err
		}
	}
	if c.ClosedAt = l.now; c.Handle.Manifest.Conversation != "" {
		c.Handle = memory.Handle{}
	}
	for _, step := range []func(context.Context, episodic.Conversation) error{
		l.saveConversation, l.discardState, l.discardApprovals, l.discardCompaction, l.discardFacts,
	} {
		if err := step(ctx, c); err != nil {
			return err
		}
	}
	return nil
}

func (s *scopeTx) discardState(ctx context.Context, c episodic.Conversation) error {
	entries, err := working.Entries(ctx, s.tx, s.ID, []string{c.Name}, s.now, 0, math.MaxInt32)
	for _, entry := range entries {
		if err == nil && entry.Manifest.Conversation != "" {
			err = working.Delete(ctx, s.tx, s.ID, c.Name, entry.Key)
		}
	}
	return err
}

func (s *scopeTx) discardApprovals(ctx context.Context, c episodic.Conversation) error {
	if err := s.voidApprovals(ctx, c.Name, 0, "Its conversation was closed."); err != nil {
		return err
	}
	return working.DropPausedStates(ctx, s.tx, s.ID, c.Name)
}

func (s *scopeTx) discardCompaction(ctx context.Context, c episodic.Conversation) error {
	compaction, _, err := episodic.Compaction(ctx, s.tx, s.ID, c.ID)
	if err != nil || compaction.Manifest.Conversation == "" {
		return err
	}
	return episodic.DeleteCompaction(ctx, s.tx, s.ID, episodic.Position{Conversation: c.ID})
}

func (l *ledger) discardFacts(ctx context.Context, c episodic.Conversation) error {
	managed, err := semantic.WithManifests(ctx, l.tx, l.ID)
	if err != nil {
		return err
	}
	bound, err := semantic.GetFacts(ctx, l.tx, l.ID, factIDs(slices.DeleteFunc(managed, func(f memory.Fact) bool { return f.Manifest.Conversation != c.Name }))...)
	for _, fact := range bound {
		if fact.ExpiresAt = l.now; err == nil && !fact.Pinned {
			err = l.expire(ctx, fact)
		}
	}
	return err
}

// reportToParent appends a subagent's final message, which is all that its parent ever sees of it.
func (s *scopeTx) reportToParent(ctx context.Context, child episodic.Conversation) error {
	parent, err := s.conversation(ctx, child.Parent)
	if err != nil || !parent.KeepsEvents() || !parent.ClosedAt.IsZero() {
		return err
	}
	final, found, err := episodic.FinalMessage(ctx, s.tx, s.ID, child.ID)
	if err != nil || !found {
		return err
	}
	report := memory.Event{ID: newID(), Role: memory.RoleAssistant, Speaker: child.Agent, Text: final.Text, Importance: final.Importance}
	if child.ParentCallID != "" {
		// The call may have been cut, or answered by the caller.
		t, err := s.readTail(ctx, parent, episodic.Summary{}, math.MaxInt32, textOnly)
		if err != nil || !slices.ContainsFunc(t.Unanswered, func(e memory.Event) bool { return slices.Contains(e.CallIDs, child.ParentCallID) }) {
			return err
		}
		report.Role, report.CallIDs = memory.RoleTool, []string{child.ParentCallID}
	}
	_, err = s.append(ctx, &parent, []preparedEvent{{Event: report, passages: retrieval.Split(report.Text)}}, parent.FeedsMemory())
	return err
}
