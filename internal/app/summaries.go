package app

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/internal/store/semantic"
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy"
)

// ListSummaries reads a conversation's summaries in order.
func (a *App) ListSummaries(ctx context.Context, user, conversation string, page Page) (Listed[episodic.Summary], error) {
	_, scope, err := authorize(ctx, mayRead, Owner{User: user})
	if err != nil {
		return Listed[episodic.Summary]{}, err
	}
	return list[episodic.Summary]{
		query: []any{"summaries", scope, conversation},
		fetch: readList(ctx, a, scope.ID(), func(s *scopeTx, after cursor, limit int) ([]episodic.Summary, error) {
			c, _, err := episodic.ConversationNamed(ctx, s.tx, s.ID, conversation)
			if err != nil {
				return nil, err
			}
			return episodic.SummariesAfter(ctx, s.tx, s.ID, episodic.Position{Conversation: c.ID, Seq: after.Seq}, limit)
		}),
		mark: func(s episodic.Summary) cursor { return cursor{Seq: s.FromSeq} },
		size: func(s episodic.Summary) int { return len(s.Text) },
	}.page(page)
}

// SummaryEdit asks to rewrite the summary that starts at FromSeq.
type SummaryEdit struct {
	User, Conversation string
	FromSeq            int64
	Text, Reason       string
	Request            Request
}

// ReplaceSummary rewrites a summary, and records who did it and why.
func (a *App) ReplaceSummary(ctx context.Context, edit SummaryEdit) (summary episodic.Summary, _ memory.Decision, err error) {
	w, err := a.newWriter(ctx, mayCurate, Owner{User: edit.User})
	if err != nil {
		return summary, memory.Decision{}, err
	}
	var result Result
	err = a.write(ctx, w.scope, func(s *scopeTx) error {
		c, _, err := episodic.ConversationNamed(ctx, s.tx, s.ID, edit.Conversation)
		if err != nil {
			return err
		}
		summary, _, err = episodic.SummaryUpTo(ctx, s.tx, s.ID, episodic.Position{Conversation: c.ID, Seq: edit.FromSeq})
		if err != nil || summary.FromSeq != edit.FromSeq {
			return cmp.Or(err, memory.Errorf(memory.ErrNotFound, "SUMMARY_NOT_FOUND", "no summary of that conversation starts at event %d", edit.FromSeq))
		}
		result, err = w.decideOnce(ctx, s, edit.Request, func(l *ledger) (memory.Decision, error) {
			summary.Text, summary.Origin, summary.Actor, summary.UpdatedAt = l.policy.screen(edit.Text), memory.OriginDirect, l.actor, s.now
			return l.record(memory.Decision{
				Verdict:  l.byCaller(memory.OutcomeEdit, edit.Reason),
				Origin:   memory.OriginDirect,
				Evidence: memory.Evidence{Conversation: c.Name, Seq: edit.FromSeq},
			}), episodic.SaveSummary(ctx, s.tx, s.ID, summary)
		})
		return err
	})
	return summary, result.Decision, err
}

// summaryWriter writes summaries that leave out whatever has ended or is withheld.
type summaryWriter struct {
	*scopeTx
	policy   tenantPolicy
	omit     *writepolicy.Mentions
	withheld []memory.Evidence
}

func (s *scopeTx) newSummaryWriter(ctx context.Context, policy tenantPolicy) (*summaryWriter, error) {
	facts, err := semantic.NotCurrent(ctx, s.tx, s.ID)
	w := &summaryWriter{scopeTx: s, policy: policy, omit: mentionsOf(facts)}
	for _, fact := range facts {
		if fact.Status.Withheld() {
			w.withheld = append(w.withheld, fact.Evidence...)
		}
	}
	return w, err
}

func mentionsOf(facts []memory.Fact) *writepolicy.Mentions {
	mentions := &writepolicy.Mentions{}
	for _, fact := range facts {
		mentions.Add(fact)
	}
	return mentions
}

// add summarizes a range that has just been digested. A summary that a model wrote
// is kept unless it may repeat what must be left out: prose cannot be masked reliably.
func (w *summaryWriter) add(ctx context.Context, summary episodic.Summary) error {
	summary.Text, summary.UpdatedAt = w.policy.screen(summary.Text), w.now
	if strings.TrimSpace(summary.Text) != "" && !covers(summary, w.withheld) && !repeats(summary, w.omit) {
		cut, err := episodic.AnyCut(ctx, w.tx, w.ID, summary.ConversationID, summary.FromSeq, summary.ToSeq)
		if err != nil || !cut {
			return cmp.Or(err, episodic.SaveSummary(ctx, w.tx, w.ID, summary))
		}
	}
	// Turns often arrive one at a time, so an extractive summary grows until it is as long as a digest's.
	last, found, err := episodic.SummaryUpTo(ctx, w.tx, w.ID, episodic.Position{Conversation: summary.ConversationID, Seq: summary.FromSeq})
	if err != nil {
		return err
	}
	if found && last.Origin == memory.OriginBuiltin && last.ToSeq+1 == summary.FromSeq && summary.ToSeq-last.FromSeq < maxRangeEvents {
		summary.FromSeq = last.FromSeq
	}
	return w.extract(ctx, summary)
}

// extract writes a summary's text from the events that are in the history. A long one draws on the latest of them.
func (w *summaryWriter) extract(ctx context.Context, summary episodic.Summary) error {
	r := episodic.Through(summary.ConversationID, summary.FromSeq, summary.ToSeq)
	r.Reverse = true
	events, err := episodic.EventTexts(ctx, w.tx, w.ID, r, compactedRanges*maxRangeEvents)
	if err != nil {
		return err
	}
	slices.Reverse(events)
	var parts []string
	for part := range slices.Chunk(episodic.Plain(events), maxRangeEvents) {
		parts = append(parts, w.policy.Summarize(part, w.omit))
	}
	summary.Text, summary.Origin, summary.Actor, summary.UpdatedAt = strings.TrimSpace(strings.Join(parts, "\n")), memory.OriginBuiltin, "", w.now
	return episodic.SaveSummary(ctx, w.tx, w.ID, summary)
}

// rebuildSummaries writes anew each summary that is outdated.
func (s *scopeTx) rebuildSummaries(ctx context.Context, policy tenantPolicy, outdated func(episodic.Summary) bool) error {
	var stale []episodic.Summary
	if err := episodic.EachSummary(ctx, s.tx, s.ID, func(summary episodic.Summary) error {
		if outdated(summary) {
			stale = append(stale, summary)
		}
		return nil
	}); err != nil || len(stale) == 0 {
		return err
	}
	w, err := s.newSummaryWriter(ctx, policy)
	if err != nil {
		return err
	}
	for _, summary := range stale {
		if err := w.extract(ctx, summary); err != nil {
			return err
		}
	}
	return nil
}

func covers(summary episodic.Summary, evidence []memory.Evidence) bool {
	return slices.ContainsFunc(evidence, func(e memory.Evidence) bool {
		return e.Conversation == summary.Conversation && summary.FromSeq <= e.Seq && e.Seq <= summary.ToSeq
	})
}

func repeats(summary episodic.Summary, facts *writepolicy.Mentions) bool {
	return len(echoesIn(summary.Text, facts)) > 0
}

// echoesIn finds facts in a text that is no event.
func echoesIn(text string, facts *writepolicy.Mentions) []memory.Span {
	return facts.In(memory.Event{Role: memory.RoleAssistant, Text: text})
}
