package app

import (
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/carryover-memory/carryover/internal/store/semantic"
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy"
)

// establish follows a statement of fact through: it ends whichever of the fact and each
// rival was stated first, settles the lineages, links conflicts and records the decision.
// fact carries the source and the time of that statement.
func (l *ledger) establish(ctx context.Context, fact memory.Fact, resolution writepolicy.Resolution, near neighbourhood, decision memory.Decision) (memory.Decision, error) {
	lineages := []string{fact.Lineage}
	for _, id := range resolution.Rivals {
		rival, found := near.find(id)
		if !found || rival.Lineage == fact.Lineage { // within a lineage, the timeline decides
			continue
		}
		first, second := rival, fact
		if rival.StatedAt.After(fact.StatedAt) {
			first, second = fact, rival
		}
		ending := memory.Statement{FactID: first.ID, Ends: memory.StatusSuperseded, Source: second.Source, StatedAt: second.StatedAt}
		if err := l.state(ctx, ending); err != nil {
			return decision, err
		}
		lineages = append(lineages, rival.Lineage)
	}
	settled, err := l.settle(ctx, lineages...)
	if err != nil {
		return decision, err
	}

	decision.Related = settled.ended
	fact = settled.versions[slices.IndexFunc(settled.versions, func(f memory.Fact) bool { return f.ID == fact.ID })]
	if fact.Status != memory.StatusCurrent {
		l.moved = append(l.moved, fact)
		return l.record(asHistory(decision)), nil
	}
	if err := l.passPin(ctx, fact, settled.ended, near); err != nil {
		return decision, err
	}
	for _, id := range resolution.Conflicts {
		if other, _ := near.find(id); other.Status != memory.StatusCurrent || id == fact.ID || slices.Contains(settled.ended, id) {
			continue
		}
		if err := semantic.LinkConflict(ctx, l.tx, l.ID, fact.ID, id); err != nil {
			return decision, err
		}
		decision.Related = append(decision.Related, id)
	}
	return l.record(decision), nil
}

// asHistory corrects the decision about a statement that turned out not to make its fact current.
func asHistory(decision memory.Decision) memory.Decision {
	switch decision.Outcome {
	case memory.OutcomeApprove:
		return decision
	case memory.OutcomeSupersede:
		decision.Outcome = memory.OutcomeStore
	}
	decision.Rule, decision.Reason = "history", "A later or more trusted statement stands, so this is kept only as history."
	return decision
}

type settlement struct {
	versions []memory.Fact
	ended    []string // the versions that were current before and are not now
}

// settle brings each version of some lineages into line with their statements.
func (l *ledger) settle(ctx context.Context, lineages ...string) (settlement, error) {
	histories, err := l.histories(ctx, lineages)
	if err != nil {
		return settlement{}, err
	}
	var settled settlement
	for _, history := range histories {
		periods := memory.Timeline(history.statements)
		for _, before := range history.versions {
			after := l.standing(before, periods)
			settled.versions = append(settled.versions, after)
			if reflect.DeepEqual(before, after) {
				continue
			}
			if err := l.save(ctx, after); err != nil {
				return settled, err
			}
			wasCurrent, isCurrent := before.Status == memory.StatusCurrent, after.Status == memory.StatusCurrent
			if wasCurrent && !isCurrent {
				settled.ended = append(settled.ended, after.ID)
			}
			if wasCurrent != isCurrent && !before.ValidFrom.IsZero() { // a new version is in no summary yet
				l.moved = append(l.moved, after)
			}
		}
	}
	if len(settled.ended) == 0 {
		return settled, nil
	}
	return settled, semantic.ClearConflicts(ctx, l.tx, l.ID, settled.ended...)
}

// standing returns a version as its last period leaves it.
func (l *ledger) standing(fact memory.Fact, periods []memory.Period) memory.Fact {
	// A version that was outranked from the start never held.
	last := memory.Period{From: fact.StatedAt, To: fact.StatedAt, Status: memory.StatusSuperseded, Source: fact.Source, StatedAt: fact.StatedAt}
	for _, period := range periods {
		if period.FactID == fact.ID {
			last = period
		}
	}
	if fact.Status != last.Status {
		fact.ChangedAt = l.now
	}
	fact = fact.During(last)
	switch {
	case fact.Status == memory.StatusExpired:
		fact.ExpiresAt = fact.ValidTo
	case fact.Status != memory.StatusCurrent:
		fact.ExpiresAt, fact.Pinned = time.Time{}, false
	case fact.Pinned:
		fact.ExpiresAt = time.Time{}
	default:
		fact.ExpiresAt = soonest(l.policy.Expiry(fact.Kind, fact.StatedAt), fact.Manifest.Expiry(fact.StatedAt))
	}
	return fact
}

// history is the versions of one lineage that have passed review, and their statements.
type history struct {
	versions   []memory.Fact
	statements []memory.Statement
}

// histories reads some lineages, in the order of their first versions.
func (s *scopeTx) histories(ctx context.Context, lineages []string) ([]*history, error) {
	versions, err := semantic.Versions(ctx, s.tx, s.ID, lineages...)
	if err != nil {
		return nil, err
	}
	versions = slices.DeleteFunc(versions, func(f memory.Fact) bool { return f.Status.Withheld() })
	statements, err := semantic.Statements(ctx, s.tx, s.ID, factIDs(versions))
	if err != nil {
		return nil, err
	}
	var histories []*history
	byLineage, byVersion := map[string]*history{}, map[string]*history{}
	for _, version := range versions {
		h := byLineage[version.Lineage]
		if h == nil {
			h = &history{}
			byLineage[version.Lineage], histories = h, append(histories, h)
		}
		h.versions, byVersion[version.ID] = append(h.versions, version), h
	}
	for _, statement := range statements {
		h := byVersion[statement.FactID]
		h.statements = append(h.statements, statement)
	}
	return histories, nil
}
