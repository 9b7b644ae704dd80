package app

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/internal/store/semantic"
	"github.com/carryover-memory/carryover/internal/store/working"
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy"
)

const (
	// A sweep also takes what has less than a hundredth of its period left, up to maxHeadStart.
	// Otherwise a busy scope would be swept, and its index reloaded, for each turn that expires.
	headStartShare = 100
	maxHeadStart   = time.Hour
)

// retentionRule says how long some rows are kept. remove takes a batch of those from before a cutoff.
type retentionRule struct {
	period time.Duration
	clock  store.Clock
	remove func(e *eraser, ctx context.Context, clock store.Clock, cutoff time.Time) (more bool, err error)
}

func retentionRules(r writepolicy.Retention) (rules []retentionRule) {
	add := func(rule retentionRule) {
		if rule.period > 0 {
			rules = append(rules, rule)
		}
	}
	add(retentionRule{r.Semantic, semantic.FactClock, (*eraser).removeOldFacts})
	for kind, period := range r.Kinds {
		add(retentionRule{period, semantic.KindClock(kind), (*eraser).removeOldFacts})
	}
	for category, period := range r.Sensitivity {
		add(retentionRule{period, semantic.SensitivityClock(category), (*eraser).removeOldFacts})
	}
	add(retentionRule{r.Episodic, episodic.EventClock, (*eraser).removeOldTurns})
	add(retentionRule{r.Episodic, episodic.IdleClock, (*eraser).stripIdle})
	add(retentionRule{r.Working, working.DocumentClock, (*eraser).removeOldDocuments})
	for _, clock := range working.Clocks {
		add(retentionRule{r.Working, clock, (*eraser).removeOldRows})
	}
	return rules
}

// retentionKey changes whenever a policy's retention does, and is empty if everything is kept.
func retentionKey(policy *writepolicy.Policy) string {
	if r := policy.Retention(); len(retentionRules(r)) > 0 {
		return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, r))) // short, as each scope repeats it
	}
	return ""
}

// applyRetention removes a batch of what has expired. After the last batch, it sets the time of the next sweep.
func (l *ledger) applyRetention(ctx context.Context) (more bool, err error) {
	var (
		e    = l.newEraser()
		next time.Time
	)
	for _, rule := range retentionRules(l.policy.Retention()) {
		cutoff := l.now.Add(min(rule.period/headStartShare, maxHeadStart) - rule.period)
		if more, err = rule.remove(e, ctx, rule.clock, cutoff); err != nil {
			return false, err
		} else if more {
			break
		}
		first, err := rule.clock.FirstAfter(ctx, l.tx, l.ID, cutoff)
		if err != nil {
			return false, err
		}
		// Whatever is written from now on expires no sooner than a period from now, so writes need not set the time.
		next = soonest(next, soonest(first, l.now).Add(rule.period))
	}
	if !more {
		l.SweepAt, l.SweptFor = next, l.Retention
	}
	if len(e.gone) == 0 && len(e.changed) == 0 { // the resident index still holds
		l.Unscrubbed = l.Unscrubbed || len(e.rows.Tally) > 0
		return more, nil
	}
	return more, e.close(ctx, memory.Verdict{Outcome: memory.OutcomeForget, Rule: "retention", Reason: "It had been kept for as long as the policy allows."})
}

// removeOldFacts deletes versions one by one. The turns that stated one are masked if, without it,
// they would be recalled as they were not before: because it was sensitive, withheld or outdated.
func (e *eraser) removeOldFacts(ctx context.Context, clock store.Clock, cutoff time.Time) (more bool, err error) {
	ids, err := semantic.KeptSince(ctx, e.tx, e.ID, clock, cutoff, expiryBatch)
	if err != nil || len(ids) == 0 {
		return false, err
	}
	facts, err := semantic.GetFacts(ctx, e.tx, e.ID, ids...)
	if err != nil {
		return false, err
	}
	var toMask []memory.Fact
	gone := map[string]bool{}
	for _, fact := range facts {
		if gone[fact.ID] = true; fact.Sensitivity != "" || fact.Status != memory.StatusCurrent {
			toMask = append(toMask, fact)
		}
	}
	if err := e.takeOut(ctx, facts, gone, nil, nil); err != nil || len(toMask) == 0 {
		return len(ids) == expiryBatch, err
	}
	return len(ids) == expiryBatch, e.newMasker(toMask).maskAll(ctx)
}

// removeOldTurns deletes the start of conversations. The facts that cite those turns stay, and so do
// their citations, by which an erasure of the conversation still finds them.
func (e *eraser) removeOldTurns(ctx context.Context, _ store.Clock, cutoff time.Time) (more bool, err error) {
	lasts, more, err := episodic.ReceivedBy(ctx, e.tx, e.ID, cutoff, expiryBatch)
	if err != nil || len(lasts) == 0 {
		return false, err
	}
	through := map[int64]int64{}
	for _, last := range lasts {
		if err := episodic.DeleteThrough(ctx, e.rows, last); err != nil {
			return false, err
		}
		if err := episodic.MaskErrors(ctx, e.tx, e.ID, last.Conversation, forgottenMask); err != nil {
			return false, err
		}
		through[last.Conversation], e.changed = last.Seq, append(e.changed, last)
	}
	return more, e.rebuildSummaries(ctx, e.policy, func(s episodic.Summary) bool { return s.FromSeq <= through[s.ConversationID] })
}

func (e *eraser) stripIdle(ctx context.Context, _ store.Clock, cutoff time.Time) (more bool, err error) {
	return false, episodic.StripIdle(ctx, e.rows, cutoff)
}

func (e *eraser) removeOldDocuments(ctx context.Context, _ store.Clock, cutoff time.Time) (more bool, err error) {
	return working.DeleteDocumentsBefore(ctx, e.rows, cutoff, expiryBatch)
}

func (e *eraser) removeOldRows(ctx context.Context, clock store.Clock, cutoff time.Time) (more bool, err error) {
	return clock.DeleteBefore(ctx, e.rows, cutoff, expiryBatch)
}
