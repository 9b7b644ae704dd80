package app

import (
	"context"
	"errors"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/control"
)

// purgeBatch is how many rows one transaction erases, so that other writers get their turn.
const purgeBatch = 5000

// EraseUser fences a user's scope, which hides it at once, and then purges it.
// It returns how many rows the user had, by table.
func (a *App) EraseUser(ctx context.Context, user string, wait bool, request Request) (rows map[string]int64, err error) {
	_, scope, err := authorize(ctx, mayAdminister, Owner{User: user})
	if err != nil {
		return nil, err
	}
	if request.ID != "" {
		request.ID = "erase\x00" + request.ID // so that no other write's id can pass for an erasure already done
	}
	err = a.lock(ctx, scope.ID(), func(s *scopeTx) error {
		rows, err = once(ctx, s, request, func() (map[string]int64, error) { return s.fence(ctx) })
		return err
	})
	if err != nil && !errors.Is(err, errErasedRequest) {
		return nil, err
	}
	a.residents.drop(scope.ID())
	a.progress.fire(scope.ID())
	if !wait {
		return rows, nil // the janitor purges it
	}
	return rows, a.purge(ctx, scope.ID())
}

// fence starts a new generation. Reads now find nothing, and late work from the old one is refused.
func (s *scopeTx) fence(ctx context.Context) (map[string]int64, error) {
	s.Generation++
	s.Epoch++
	s.Listed, s.Purging = false, true
	if err := control.Unlist(ctx, s.tx, s.ID); err != nil {
		return nil, err
	}
	return store.Census(ctx, s.tx, s.ID)
}

// purge finishes an erasure. Any number of callers, on any replicas, may run it at once.
func (a *App) purge(ctx context.Context, id store.ScopeID) error {
	var purging control.Scope
	for done := false; !done; {
		if err := a.lock(ctx, id, func(s *scopeTx) (err error) {
			if purging, done = s.Scope, true; s.Purging {
				done, err = store.Purge(ctx, s.tx, id, purgeBatch)
			}
			return err
		}); err != nil || !purging.Purging {
			return err
		}
	}
	// The flag is cleared last, so that a crash before the scrub repeats it.
	if err := a.db.Scrub(ctx); err != nil {
		return err
	}
	return a.lock(ctx, id, func(s *scopeTx) error {
		s.Purging = s.Purging && s.Generation != purging.Generation
		return nil
	})
}
