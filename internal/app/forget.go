package app

import (
	"context"
	"slices"

	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/internal/store/semantic"
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy"
)

// Forgotten counts what forgetting a fact removed.
type Forgotten struct {
	Versions, Events int
	Related          []string // the surviving facts that mention the same things
}

// ForgetFact destroys every version of a fact, and masks the words that stated or echoed it.
func (a *App) ForgetFact(ctx context.Context, act FactAct) (forgotten Forgotten, err error) {
	w, err := a.newWriter(ctx, mayEditFacts, act.Owner)
	if err != nil {
		return forgotten, err
	}
	err = a.write(ctx, w.scope, func(s *scopeTx) error {
		forgotten, err = once(ctx, s, act.Request, func() (Forgotten, error) { return w.ledger(s).forget(ctx, act.ID, w.caller.curates()) })
		return err
	})
	if err != nil {
		return forgotten, err
	}
	a.residents.drop(w.scope.ID())
	a.wake()
	return forgotten, a.finishErasing(ctx, w.scope.ID())
}

func (l *ledger) forget(ctx context.Context, id string, mayUnpin bool) (Forgotten, error) {
	copies, err := l.copiesOf(ctx, id)
	if err != nil {
		return Forgotten{}, err
	}
	if !mayUnpin && slices.ContainsFunc(copies, func(f memory.Fact) bool { return f.Pinned }) {
		return Forgotten{}, memory.Errorf(memory.ErrPrecondition, "OUTRANKED", "the fact is pinned, so only an admin or a curator can forget it")
	}
	l.Unscrubbed = true
	if err := l.delete(ctx, factIDs(copies)...); err != nil {
		return Forgotten{}, err
	}
	if err := semantic.DeleteDecisions(ctx, l.tx, l.ID, factIDs(copies)); err != nil {
		return Forgotten{}, err
	}
	// A digest in flight has read the words, and would bring the fact back.
	if err := episodic.VoidLeases(ctx, l.tx, l.ID, l.now); err != nil {
		return Forgotten{}, err
	}
	m := &masker{scopeTx: l.scopeTx, policy: l.policy, facts: copies, mentions: mentionsOf(copies)}
	if err := inTurn(ctx, m.findRestatements, m.maskEvents, m.maskSummaries, m.maskTitles, m.maskTasks, m.maskApprovals, m.findRelated); err != nil {
		return Forgotten{}, err
	}
	// The ids stay, so that a conversation that knew the fact can be told.
	verdict := memory.Verdict{Outcome: memory.OutcomeForget, Rule: "requested", Reason: "The caller asked for it to be forgotten."}
	l.record(memory.Decision{Verdict: verdict, Origin: memory.OriginDirect, Related: factIDs(copies)})
	return Forgotten{Versions: len(copies), Events: len(m.masked), Related: slices.Compact(slices.Sorted(slices.Values(m.related)))}, l.close(ctx)
}

// copiesOf returns a fact's versions, the facts of other lineages that say the same as one of them, and the withheld facts that restate one.
func (s *scopeTx) copiesOf(ctx context.Context, id string) ([]memory.Fact, error) {
	fact, err := s.fact(ctx, id)
	if err != nil {
		return nil, err
	}
	versions, err := semantic.Versions(ctx, s.tx, s.ID, fact.Lineage)
	if err != nil {
		return nil, err
	}
	twins, err := semantic.WithFingerprints(ctx, s.tx, s.ID, mapSlice(versions, writepolicy.Fingerprint))
	if err != nil {
		return nil, err
	}
	var (
		ids      = factIDs(versions)
		lineages []string
	)
	for _, twin := range twins {
		switch {
		case twin.Key != "" && fact.Key != "" && twin.Key != fact.Key: // the same words for another attribute
		case twin.Status == memory.StatusSuperseded || twin.Status.Withheld():
			ids = append(ids, twin.ID)
		default: // without its last version, a lineage would fall back on the one before
			lineages = append(lineages, twin.Lineage)
		}
	}
	others, err := semantic.Versions(ctx, s.tx, s.ID, lineages...)
	if err != nil {
		return nil, err
	}
	notCurrent, err := semantic.NotCurrent(ctx, s.tx, s.ID)
	if err != nil {
		return nil, err
	}
	mentions := mentionsOf(versions)
	restating := slices.DeleteFunc(notCurrent, func(f memory.Fact) bool { return !f.Status.Withheld() || len(echoesIn(f.Text, mentions)) == 0 })
	return semantic.GetFacts(ctx, s.tx, s.ID, slices.Concat(ids, factIDs(others), factIDs(restating))...)
}
