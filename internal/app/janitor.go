package app

import (
	"context"
	"errors"
	"time"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/control"
	"github.com/carryover-memory/carryover/internal/store/semantic"
	"github.com/carryover-memory/carryover/memory"
)

const (
	tidyInterval        = time.Second
	longestTidyInterval = 10 * time.Second
	// choreShare is how many times as long as it took a chore then rests, since some must scan, as scrubbing does.
	choreShare = 4
)

// repeat does a chore until ctx ends. Nothing that is erased or has expired can be read in the meantime.
func (a *App) repeat(ctx context.Context, name string, chore func(context.Context) error) {
	for more := true; more; {
		began := time.Now()
		attempt(ctx, a.log, name, func() error { return chore(ctx) })
		more = sleep(ctx, min(max(tidyInterval, choreShare*time.Since(began)), longestTidyInterval))
	}
}

func (a *App) clearExpired(ctx context.Context) error {
	err := errors.Join(a.sweepOverdue(ctx), a.expireFacts(ctx), a.expireDocuments(ctx), a.expireThreads(ctx))
	for _, table := range []store.Table{store.StateEntries, store.Recalls, store.Requests, store.RetryGuards} {
		err = errors.Join(err, a.expireRows(ctx, table))
	}
	return err
}

func (a *App) finishErasures(ctx context.Context) error {
	scopes, err := control.UnscrubbedScopes(ctx, a.db.Direct(), expiryBatch)
	if err != nil || len(scopes) == 0 {
		return err
	}
	return a.finishErasing(ctx, scopes...)
}

// expiryBatch is how many expired rows one round looks at.
const expiryBatch = 2000

func (a *App) sweepOverdue(ctx context.Context) error {
	scopes, err := control.OverdueScopes(ctx, a.db.Direct(), now(), expiryBatch)
	for _, id := range scopes {
		err = errors.Join(err, a.sweep(ctx, id))
	}
	return err
}

// expireRows goes on, for a while, until it has caught up: requests expire as fast as they once came.
// It passes over no scope, as an erased one still has its retry guards.
func (a *App) expireRows(ctx context.Context, table store.Table) error {
	for began := now(); time.Since(began) < longestTidyInterval; {
		scopes, err := table.ScopesWithExpired(ctx, a.db.Direct(), began, expiryBatch)
		for _, id := range scopes {
			err = errors.Join(err, a.lock(ctx, id, func(s *scopeTx) error { return table.DeleteExpired(ctx, s.tx, id, s.now) }))
		}
		if err != nil || len(scopes) == 0 {
			return err
		}
	}
	return nil
}

// eachWithExpired runs fn as the writer of each scope that has expired rows in a table.
func (a *App) eachWithExpired(ctx context.Context, table store.Table, fn func(*scopeTx) error) error {
	scopes, err := table.ScopesWithExpired(ctx, a.db.Direct(), now(), expiryBatch)
	for _, id := range scopes {
		err = errors.Join(err, a.update(ctx, id, fn))
	}
	return err
}

func (a *App) expireFacts(ctx context.Context) error {
	scopes, err := semantic.ScopesWithOverdue(ctx, a.db.Direct(), now(), expiryBatch)
	for _, id := range scopes {
		err = errors.Join(err, a.update(ctx, id, func(s *scopeTx) error {
			_, policy, err := a.policyOfScope(ctx, s)
			if err != nil {
				return err
			}
			return (&ledger{scopeTx: s, policy: policy}).expireOverdue(ctx)
		}))
	}
	return err
}

func (l *ledger) expireOverdue(ctx context.Context) error {
	overdue, err := semantic.Overdue(ctx, l.tx, l.ID, l.now, workBatch)
	if err != nil {
		return err
	}
	for _, fact := range overdue {
		if err := l.expire(ctx, fact); err != nil {
			return err
		}
	}
	return l.close(ctx)
}

// expire ends a fact as of its ExpiresAt, or declines it if it was never reviewed.
func (l *ledger) expire(ctx context.Context, fact memory.Fact) error {
	if fact.Status == memory.StatusHeld {
		l.record(memory.Decision{FactID: fact.ID, Verdict: memory.Verdict{Outcome: memory.OutcomeReject, Rule: "lapsed", Reason: "Nobody reviewed it in time."}})
		return l.decline(ctx, fact)
	}
	l.record(memory.Decision{FactID: fact.ID, Verdict: memory.Verdict{Outcome: memory.OutcomeRetract, Rule: "lifetime", Reason: "Its lifetime ran out."}})
	ending := memory.Statement{FactID: fact.ID, Ends: memory.StatusExpired, Source: fact.Source, StatedAt: later(fact.ExpiresAt, fact.StatedAt)}
	if err := l.state(ctx, ending); err != nil {
		return err
	}
	_, err := l.settle(ctx, fact.Lineage)
	return err
}
