package app

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/carryover-memory/carryover/internal/checkpoint"
	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/working"
	"github.com/carryover-memory/carryover/memory"
)

// liveThread finds a thread that has not expired.
func (s *scopeTx) liveThread(ctx context.Context, name string) (working.Thread, bool, error) {
	thread, found, err := working.ThreadNamed(ctx, s.tx, s.ID, name)
	return thread, found && !thread.Expired(s.now), err
}

// claimThread is liveThread for a writer: it frees the name if an expired thread still has it.
func (s *scopeTx) claimThread(ctx context.Context, name string) (working.Thread, bool, error) {
	thread, found, err := working.ThreadNamed(ctx, s.tx, s.ID, name)
	if found && thread.Expired(s.now) {
		return working.Thread{}, false, thread.Delete(ctx, s.tx)
	}
	return thread, found, err
}

// openThread finds or makes a thread, and sets its expiry if one is given.
func (s *scopeTx) openThread(ctx context.Context, name string, expiry *time.Time) (working.Thread, error) {
	thread, found, err := s.claimThread(ctx, name)
	if err != nil || (found && (expiry == nil || expiry.Equal(thread.ExpiresAt))) {
		return thread, err
	}
	if !found {
		thread = working.Thread{Scope: s.ID, ID: s.NextID(), Name: name}
	}
	if expiry != nil {
		thread.ExpiresAt = *expiry
	}
	return thread, thread.Save(ctx, s.tx)
}

// CopyThread copies a thread, if there is one, to a name that is free.
func (a *App) CopyThread(ctx context.Context, w ThreadWriter, source, target string) error {
	_, err := a.changeThreads(ctx, w, func(s *scopeTx) error {
		thread, found, err := s.liveThread(ctx, source)
		if err != nil || !found {
			return err
		}
		if _, taken, err := s.claimThread(ctx, target); err != nil {
			return err
		} else if taken {
			return memory.Errorf(memory.ErrPrecondition, "THREAD_EXISTS", "the target thread exists: delete it first, or choose another name")
		}
		return thread.CopyTo(ctx, s.tx, working.Thread{Scope: s.ID, ID: s.NextID(), Name: target, ExpiresAt: thread.ExpiresAt})
	})
	return err
}

// PruneThreads keeps the latest checkpoints of each namespace, and what they need. Keeping none deletes the threads.
func (a *App) PruneThreads(ctx context.Context, w ThreadWriter, names []string, keep int) error {
	_, err := a.changeThreads(ctx, w, func(s *scopeTx) error {
		for _, name := range names {
			thread, found, err := s.claimThread(ctx, name)
			switch {
			case found && keep == 0:
				err = thread.Delete(ctx, s.tx)
			case found:
				err = s.keepLast(ctx, thread, keep)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	return err
}

func (s *scopeTx) keepLast(ctx context.Context, thread working.Thread, keep int) error {
	tree, err := thread.Tree(ctx, s.tx)
	if err != nil {
		return err
	}
	oldest := tree.OldestKept(keep)
	for namespace, id := range oldest {
		if err := thread.DeleteStrayWrites(ctx, s.tx, checkpoint.Ref{Namespace: namespace, ID: id}); err != nil {
			return err
		}
	}
	return thread.Prune(ctx, s.tx, tree.Prune(func(l checkpoint.Link) bool { return l.ID < oldest[l.Namespace] }))
}

// DeleteRunCheckpoints removes the checkpoints of some runs, and keeps what the others need of them.
func (a *App) DeleteRunCheckpoints(ctx context.Context, w ThreadWriter, runs []string) error {
	runs = slices.Sorted(slices.Values(runs))
	doomed := func(l checkpoint.Link) bool {
		_, found := slices.BinarySearch(runs, l.RunID)
		return found
	}
	_, err := a.changeThreads(ctx, w, func(s *scopeTx) error {
		threads, err := working.ThreadsOfRuns(ctx, s.tx, s.ID, runs)
		if err != nil {
			return err
		}
		for _, thread := range threads {
			tree, err := thread.Tree(ctx, s.tx)
			if err != nil {
				return err
			}
			if err := thread.Prune(ctx, s.tx, tree.Prune(doomed)); err != nil {
				return err
			}
			if err := thread.DeleteIfEmpty(ctx, s.tx); err != nil {
				return err
			}
		}
		return nil
	})
	return err
}

func (a *App) expireThreads(ctx context.Context) error {
	return a.eachWithExpired(ctx, store.Threads, func(s *scopeTx) error {
		threads, err := working.ExpiredThreads(ctx, s.tx, s.ID, s.now, workBatch)
		for _, thread := range threads {
			err = errors.Join(err, thread.Delete(ctx, s.tx))
		}
		return err
	})
}
