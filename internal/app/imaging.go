package app

import (
	"context"
	"errors"
	"time"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/control"
	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/internal/store/images"
	"github.com/carryover-memory/carryover/internal/store/semantic"
	"github.com/carryover-memory/carryover/memory"
)

// A scope is left alone for a while before its image is looked at: briefly after a write, so that
// an import is not imaged as it goes, and for longer where a new image is likely to be wasted.
const (
	restAfterWrite    = 2 * time.Second
	restAfterDeletion = 5 * time.Minute
	restWhenOutgrown  = time.Hour
)

var errImageOutdated = errors.New("something in the image has been deleted")

// TendIndexes drops idle resident indexes and renews stored images until ctx ends. Every process needs it, worker or not.
func (a *App) TendIndexes(ctx context.Context) {
	a.repeat(ctx, "store index images", func(ctx context.Context) error {
		a.residents.dropUnusedSince(time.Now().Add(-residentIdle))
		return a.renewImages(ctx)
	})
}

// keepImageTrue follows a write to a scope, in its transaction. An image must not outlive anything that it holds.
func (a *App) keepImageTrue(ctx context.Context, s *scopeTx, before control.Scope) error {
	if s.Epoch != before.Epoch {
		dropped, err := images.Drop(ctx, s.tx, s.ID)
		if err != nil {
			return err
		}
		if dropped && s.Listed {
			a.imaging.note(s.ID, noReason, restAfterDeletion)
		}
	}
	if s.Listed && (s.Epoch != before.Epoch || s.Revision != before.Revision) {
		a.imaging.note(s.ID, scopeChanged, restAfterWrite)
	}
	return nil
}

// renewImages looks at the scopes that this process has changed or found slow to load. To miss one costs only a slow load.
func (a *App) renewImages(ctx context.Context) (err error) {
	if a.model.get().state == ModelLoading {
		return nil
	}
	for id, reason := range a.imaging.takeDue() {
		switch failure := a.cores.yieldingTask(ctx, func() error { return a.renewImage(ctx, id, reason) }); {
		case errors.Is(failure, errOutgrown):
			a.imaging.note(id, noReason, restWhenOutgrown)
		case failure != nil && !errors.Is(failure, errImageOutdated):
			if err = failure; errors.Is(err, memory.ErrUnavailable) || ctx.Err() != nil {
				return err
			}
		}
	}
	return err
}

func (a *App) renewImage(ctx context.Context, id store.ScopeID, reason imageReason) error {
	model := a.model.get()
	var index resident // a private one, so that no recall waits while it is written
	err := a.read(ctx, id, func(s *scopeTx) error {
		// A process that lacks the model would replace a good image with one that has no vectors.
		if inUse, err := model.inUse(ctx, s.tx); !inUse && model.state != ModelDisabled {
			return err
		}
		if reason == scopeChanged {
			if behind, err := s.imageIsBehind(ctx, model.id); !behind {
				return err
			}
		}
		return index.catchUp(ctx, s, model.id, a.residents.limit)
	})
	if err != nil || !index.loadedSlowly() {
		return err
	}
	return a.storeImage(ctx, id, &index)
}

func (s *scopeTx) imageIsBehind(ctx context.Context, model string) (bool, error) {
	image, err := images.Latest(ctx, s.tx, s.ID, model)
	if err != nil {
		return false, err
	}
	enough := rowsWorthAnImage(image.Passages)
	passages, err := episodic.CountPassagesSince(ctx, s.tx, s.ID, image.Revision, enough)
	if err != nil {
		return false, err
	}
	facts, err := semantic.CountFactsSince(ctx, s.tx, s.ID, image.Revision, enough)
	return err == nil && passages+facts >= enough, err
}

// storeImage gives each piece a transaction of its own, so that it holds up other writers for no longer than an append would.
func (a *App) storeImage(ctx context.Context, id store.ScopeID, index *resident) error {
	size := index.size()
	w := images.NewWriter(ctx, id, func(write func(store.Tx) error) error {
		return a.lock(ctx, id, func(s *scopeTx) error {
			if s.Epoch != index.epoch {
				return errImageOutdated
			}
			return write(s.tx)
		})
	})
	if _, err := index.turns.WriteTo(w); err != nil {
		return err
	}
	if _, err := index.facts.WriteTo(w); err != nil {
		return err
	}
	return w.Complete(images.Image{Model: index.model, Revision: index.revision, Passages: size.Passages, Bytes: size.Bytes})
}
