package app

import (
	"context"
	"errors"
	"time"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/control"
	"github.com/carryover-memory/carryover/memory"
)

// scopeTx is a transaction on one scope. Changes to the embedded Scope are saved with it.
type scopeTx struct {
	control.Scope
	tx  store.Tx
	now time.Time // taken under the lock, so a scope's writes have times in their own order

	decided []memory.Decision // counted once the transaction commits
}

// nextRevision stamps a row that resident indexes must catch up with.
func (s *scopeTx) nextRevision() int64 {
	s.Revision++
	return s.Revision
}

// read runs fn on a snapshot of a scope. It does nothing if the scope is new or erased.
func (a *App) read(ctx context.Context, id store.ScopeID, fn func(*scopeTx) error) error {
	asked := now()
	return a.swept(ctx, id, func() error {
		return a.db.Read(ctx, func(tx store.Tx) error {
			scope, _, err := control.GetScope(ctx, tx, id)
			if err != nil || !scope.Listed {
				return err
			}
			if scope.Overdue(asked) {
				return errOverdue
			}
			return fn(&scopeTx{Scope: scope, tx: tx, now: now()})
		})
	})
}

var errPurging = errors.New("the scope is being purged")

// write runs fn as a scope's only writer, and brings the scope into being if need
// be. If an erasure is under way, it helps to finish that first.
func (a *App) write(ctx context.Context, name control.ScopeName, fn func(*scopeTx) error) error {
	for {
		err := a.lockSwept(ctx, name.ID(), func(s *scopeTx) error {
			if s.Restoring != "" {
				return errRestoring
			}
			if s.Purging {
				return errPurging
			}
			if !s.Listed {
				if err := holdKey(ctx, s.tx); err != nil {
					return err
				}
				if err := control.List(ctx, s.tx, name); err != nil {
					return err
				}
				s.Listed = true
			}
			return fn(s)
		})
		if !errors.Is(err, errPurging) {
			return err
		}
		if err := a.purge(ctx, name.ID()); err != nil {
			return err
		}
	}
}

// update is write for background work: it does nothing if the scope has been erased.
func (a *App) update(ctx context.Context, id store.ScopeID, fn func(*scopeTx) error) error {
	return a.lockSwept(ctx, id, func(s *scopeTx) error {
		if !s.Listed {
			return nil
		}
		return fn(s)
	})
}

// lock runs fn as a scope's only writer, whatever state the scope is in.
func (a *App) lock(ctx context.Context, id store.ScopeID, fn func(*scopeTx) error) error {
	leave, err := a.writers.enter(ctx, id)
	if err != nil {
		return err
	}
	defer leave()
	var s *scopeTx
	err = a.db.Write(ctx, func(tx store.Tx) error {
		before, err := control.LockScope(ctx, tx, id)
		if err != nil {
			return err
		}
		s = &scopeTx{Scope: before, tx: tx, now: now()}
		if err := fn(s); err != nil || s.Scope == before {
			return err
		}
		if err := a.keepImageTrue(ctx, s, before); err != nil {
			return err
		}
		return control.SaveScope(ctx, tx, s.Scope)
	})
	if err == nil {
		a.telemetry.Decided(s.decided)
	}
	return err
}
