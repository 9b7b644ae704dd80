package app

import (
	"context"

	"github.com/carryover-memory/carryover/internal/admit"
	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/control"
	"github.com/carryover-memory/carryover/internal/store/episodic"
)

// purgeBatch is how many rows one transaction erases, so that other writers get their turn.
const purgeBatch = 5000

// purge deletes the rows of an erased scope, or of its erased conversations. Any number of callers, on any replicas, may run it at once.
func (a *App) purge(ctx context.Context, id store.ScopeID) (err error) {
	for more := true; more && err == nil; {
		err = a.lock(ctx, id, func(s *scopeTx) (err error) {
			if s.Purging {
				s.Purging, err = store.Purge(ctx, s.tx, id, purgeBatch)
				more = s.Purging
			} else {
				more, err = episodic.PurgeConversations(ctx, s.tx, id, purgeBatch)
			}
			return err
		})
	}
	return err
}

// finishErasing purges some scopes and scrubs the disk. Their flags are cleared last, so that the janitor takes over after a crash.
func (a *App) finishErasing(ctx context.Context, ids ...store.ScopeID) error {
	admit.StepAside(ctx)
	for _, id := range ids {
		if err := a.purge(ctx, id); err != nil {
			return err
		}
	}
	// One scrub runs at a time, and whoever waited for it often finds nothing left to do.
	if err := a.scrubbing.Acquire(ctx, 1); err != nil {
		return err
	}
	defer a.scrubbing.Release(1)
	var due []control.Scope
	for _, id := range ids {
		scope, _, err := control.GetScope(ctx, a.db.Direct(), id)
		if err != nil {
			return err
		}
		purging, err := episodic.Purging(ctx, a.db.Direct(), id)
		if err != nil {
			return err
		}
		if scope.Purging = scope.Purging || purging; scope.Unscrubbed {
			due = append(due, scope)
		}
	}
	if len(due) == 0 {
		return nil
	}
	err := a.db.Scrub(ctx)
	for _, before := range due {
		if err == nil && !before.Purging {
			err = a.lock(ctx, before.ID, func(s *scopeTx) error {
				s.Unscrubbed = s.Unscrubbed && s.Epoch != before.Epoch // unless more was erased meanwhile
				return nil
			})
		}
	}
	return err
}
