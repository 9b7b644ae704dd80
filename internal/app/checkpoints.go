package app

import (
	"context"
	"time"

	"github.com/carryover-memory/carryover/internal/checkpoint"
	"github.com/carryover-memory/carryover/internal/store/working"
	"github.com/carryover-memory/carryover/memory"
)

// ThreadWriter is what every change to a user's threads carries.
type ThreadWriter struct {
	User       string
	Generation *int64 // what the user's must be, if set
	Request    Request
}

// Retention bounds a thread. The zero value keeps everything for ever.
type Retention struct {
	KeepLast int // in each namespace
	TTL      time.Duration
}

// PutCheckpoint stores a checkpoint with its new values, and returns the user's generation.
func (a *App) PutCheckpoint(ctx context.Context, w ThreadWriter, c checkpoint.Checkpoint, retention Retention) (int64, error) {
	values := working.CutValues(c)
	return a.changeThreads(ctx, w, func(s *scopeTx) error {
		thread, err := s.openThread(ctx, c.Thread, new(expiryAfter(s.now, retention.TTL)))
		if err != nil {
			return err
		}
		if err := thread.PutValues(ctx, s.tx, values, s.NextID); err != nil {
			return err
		}
		if err := thread.PutCheckpoint(ctx, s.tx, c); err != nil || retention.KeepLast == 0 {
			return err
		}
		return s.keepLast(ctx, thread, retention.KeepLast)
	})
}

// PutCheckpointWrites stores what tasks wrote after a checkpoint, and returns the user's generation.
func (a *App) PutCheckpointWrites(ctx context.Context, w ThreadWriter, name string, after checkpoint.Ref, writes []checkpoint.Write) (int64, error) {
	return a.changeThreads(ctx, w, func(s *scopeTx) error {
		if len(writes) == 0 {
			return nil
		}
		thread, err := s.openThread(ctx, name, nil)
		if err != nil {
			return err
		}
		return thread.PutWrites(ctx, s.tx, after, writes)
	})
}

// changeThreads runs act once, unless the user has been erased since the caller last heard.
func (a *App) changeThreads(ctx context.Context, w ThreadWriter, act func(*scopeTx) error) (generation int64, err error) {
	_, scope, err := authorize(ctx, mayConverse, Owner{User: w.User})
	if err != nil {
		return 0, err
	}
	err = a.write(ctx, scope, func(s *scopeTx) error {
		if w.Generation != nil && *w.Generation != s.Generation {
			return errErasedRequest
		}
		generation, err = once(ctx, s, w.Request, func() (int64, error) { return s.Generation, act(s) })
		return err
	})
	return generation, err
}

// GetCheckpoint reads a checkpoint whole, or the latest if the id is empty, and the user's generation.
func (a *App) GetCheckpoint(ctx context.Context, user, name string, ref checkpoint.Ref) (c checkpoint.Checkpoint, generation int64, err error) {
	_, scope, err := authorize(ctx, mayRead, Owner{User: user})
	if err != nil {
		return c, 0, err
	}
	var found bool
	err = a.read(ctx, scope.ID(), func(s *scopeTx) error {
		generation = s.Generation
		thread, alive, err := s.liveThread(ctx, name)
		if err != nil || !alive {
			return err
		}
		if c, found, err = thread.Checkpoint(ctx, s.tx, ref); err != nil || !found {
			return err
		}
		return s.fillCheckpoints(ctx, thread, &c)
	})
	if err == nil && !found {
		err = memory.Errorf(memory.ErrNotFound, "CHECKPOINT_NOT_FOUND", "there is no such checkpoint in that thread and namespace")
	}
	return c, generation, err
}

// fillCheckpoints reads the values and writes of some checkpoints of a thread.
func (s *scopeTx) fillCheckpoints(ctx context.Context, thread working.Thread, checkpoints ...*checkpoint.Checkpoint) error {
	refs, ids := refsAndValueIDs(checkpoints)
	values, err := thread.Values(ctx, s.tx, ids)
	if err != nil {
		return err
	}
	writes, err := thread.Writes(ctx, s.tx, refs, nil)
	for _, c := range checkpoints {
		c.Values, c.Writes = map[string]checkpoint.Value{}, writes[c.Ref]
		for channel := range c.Versions {
			if value, stored := values[c.ValueID(channel)]; stored {
				c.Values[channel] = value
			}
		}
	}
	return err
}

func refsAndValueIDs(checkpoints []*checkpoint.Checkpoint) (refs []checkpoint.Ref, ids []string) {
	for _, c := range checkpoints {
		refs, ids = append(refs, c.Ref), append(ids, c.ValueIDs()...)
	}
	return refs, ids
}
