package app

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/carryover-memory/carryover/internal/store/semantic"
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy"
)

// FactAct asks for something to be done to one fact.
type FactAct struct {
	Owner   Owner
	ID      string
	Reason  string
	Source  memory.Source // whose word it is, where that matters; empty for the caller's own
	Request Request
}

// actOn runs change on a fact that has the given status, settles its lineage and records the act.
func (a *App) actOn(ctx context.Context, need permission, act FactAct, status memory.Status, outcome memory.Outcome,
	change func(l *ledger, fact memory.Fact, said memory.Statement) error,
) (Result, error) {
	w, err := a.newWriter(ctx, need, act.Owner)
	if err != nil {
		return Result{}, err
	}
	source, err := w.caller.source(act.Source, w.scope)
	if err != nil {
		return Result{}, err
	}
	return w.decide(ctx, act.Request, func(l *ledger) (memory.Decision, error) {
		fact, err := l.factIn(ctx, act.ID, status)
		if err != nil {
			return memory.Decision{}, err
		}
		if err := change(l, fact, memory.Statement{FactID: fact.ID, Source: source, StatedAt: later(l.now, fact.StatedAt)}); err != nil {
			return memory.Decision{}, err
		}
		_, err = l.settle(ctx, fact.Lineage)
		return l.record(l.requested(outcome, act)), err
	})
}

func (l *ledger) requested(outcome memory.Outcome, act FactAct) memory.Decision {
	return memory.Decision{Verdict: l.byCaller(outcome, act.Reason), Origin: memory.OriginDirect, FactID: act.ID}
}

// RetractFact ends a current fact with no replacement.
func (a *App) RetractFact(ctx context.Context, act FactAct) (Result, error) {
	return a.actOn(ctx, mayEditFacts, act, memory.StatusCurrent, memory.OutcomeRetract, func(l *ledger, fact memory.Fact, said memory.Statement) error {
		if !(memory.Fact{Source: said.Source}).MayReplace(fact) {
			return memory.Errorf(memory.ErrPrecondition, "OUTRANKED", "%s", outrankedReason(fact))
		}
		said.Ends = memory.StatusRetracted
		return l.state(ctx, said)
	})
}

// ConfirmFact states a current fact again. A curator's word also settles its conflicts.
func (a *App) ConfirmFact(ctx context.Context, act FactAct) (Result, error) {
	return a.actOn(ctx, mayEditFacts, act, memory.StatusCurrent, memory.OutcomeConfirm, func(l *ledger, fact memory.Fact, said memory.Statement) error {
		if err := l.state(ctx, said); err != nil || said.Source != memory.SourceAdmin {
			return err
		}
		return semantic.ClearConflicts(ctx, l.tx, l.ID, fact.ID)
	})
}

// PinFact pins or unpins a current fact.
func (a *App) PinFact(ctx context.Context, act FactAct, pinned bool) (Result, error) {
	outcome := memory.OutcomeUnpin
	if pinned {
		outcome = memory.OutcomePin
	}
	return a.actOn(ctx, mayCurate, act, memory.StatusCurrent, outcome, func(l *ledger, fact memory.Fact, _ memory.Statement) error {
		fact.Pinned = pinned
		return l.save(ctx, fact)
	})
}

// passPin pins a current fact that has just ended a pinned one, so that correcting a fact never lifts its protection.
func (l *ledger) passPin(ctx context.Context, successor memory.Fact, ended []string, near neighbourhood) error {
	if !slices.ContainsFunc(near, func(n writepolicy.Neighbour) bool { return n.Fact.Pinned && slices.Contains(ended, n.Fact.ID) }) {
		return nil
	}
	successor.Pinned, successor.ExpiresAt = true, time.Time{}
	return l.save(ctx, successor)
}

// RejectFact declines a held fact.
func (a *App) RejectFact(ctx context.Context, act FactAct) (Result, error) {
	return a.actOn(ctx, mayCurate, act, memory.StatusHeld, memory.OutcomeReject, func(l *ledger, fact memory.Fact, _ memory.Statement) error {
		return l.decline(ctx, fact)
	})
}

// decline keeps a held fact only if turns state it, because it is what masks them.
func (l *ledger) decline(ctx context.Context, fact memory.Fact) error {
	if len(fact.Evidence) == 0 {
		return l.delete(ctx, fact.ID)
	}
	fact.Status, fact.ExpiresAt = memory.StatusDeclined, time.Time{}
	return l.save(ctx, fact)
}

// ApproveFact lets a held fact through. It may then repeat or replace others.
func (a *App) ApproveFact(ctx context.Context, act FactAct) (Result, error) {
	w, err := a.newWriter(ctx, mayCurate, act.Owner)
	if err != nil {
		return Result{}, err
	}
	// A retry may find the fact gone, merged into another; the transaction knows which.
	held, err := a.readFact(ctx, w.scope, act.ID)
	if err != nil && !errors.Is(err, errNoFact) {
		return Result{}, err
	}
	embedding, err := a.model.get().embedOne(ctx, held.Text)
	if err != nil {
		return Result{}, err
	}
	return w.decide(ctx, act.Request, func(l *ledger) (memory.Decision, error) {
		held, err := l.factIn(ctx, act.ID, memory.StatusHeld)
		if err != nil {
			return memory.Decision{}, err
		}
		return l.admit(ctx, held, embedding, l.requested(memory.OutcomeApprove, act))
	})
}

// RestoreFact makes an ended version current again, in place of whatever now fills its attribute.
func (a *App) RestoreFact(ctx context.Context, act FactAct) (Result, error) {
	w, err := a.newWriter(ctx, mayCurate, act.Owner)
	if err != nil {
		return Result{}, err
	}
	return w.decide(ctx, act.Request, func(l *ledger) (memory.Decision, error) {
		fact, err := l.fact(ctx, act.ID)
		if err != nil {
			return memory.Decision{}, err
		}
		if !fact.Status.Ended() {
			return memory.Decision{}, memory.Errorf(memory.ErrConflict, "FACT_CHANGED", "the fact is %s, and only one that has ended can be restored", fact.Status)
		}
		near, err := l.neighbours(ctx, offer{Candidate: writepolicy.Candidate{Fact: fact}}, fact.ID)
		if err != nil {
			return memory.Decision{}, err
		}
		var resolution writepolicy.Resolution
		fact.Source, fact.StatedAt = memory.SourceAdmin, later(l.now, fact.ValidTo)
		for _, n := range near {
			sameAttribute := fact.Key != "" && n.Fact.Key == fact.Key && n.Fact.Subject == fact.Subject
			if n.Fact.Status == memory.StatusCurrent && (sameAttribute || n.Fact.Lineage == fact.Lineage) {
				resolution.Rivals, fact.StatedAt = append(resolution.Rivals, n.Fact.ID), later(fact.StatedAt, n.Fact.StatedAt)
			}
		}
		if err := l.state(ctx, memory.Statement{FactID: fact.ID, Source: fact.Source, StatedAt: fact.StatedAt}); err != nil {
			return memory.Decision{}, err
		}
		return l.establish(ctx, fact, resolution, near, l.requested(memory.OutcomeRestore, act))
	})
}
