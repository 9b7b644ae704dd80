package app

import (
	"context"
	"time"

	"github.com/carryover-memory/carryover/internal/admit"
	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/episodic"
)

const (
	maxDigestWait = 10 * time.Minute
	// replyMargin is how long before the caller's deadline, at most, a wait gives up, so that it hears that its events are stored.
	replyMargin  = time.Second
	replicaCheck = 200 * time.Millisecond
)

// awaitDigest reports whether appended events were embedded and digested in time.
// They are stored whatever happens here, so it has no error to give.
func (a *App) awaitDigest(ctx context.Context, id store.ScopeID, appended appendReceipt) bool {
	admit.StepAside(ctx)
	wait := maxDigestWait
	if deadline, ok := ctx.Deadline(); ok {
		left := time.Until(deadline)
		wait = min(wait, left-min(left/4, replyMargin))
	}
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	advanced, stop := a.progress.listen(id)
	defer stop()
	for {
		if ended, digested, err := a.digestOutcome(ctx, id, appended); err == nil && ended {
			return digested
		}
		if !a.awaitProgress(ctx, advanced) {
			return false
		}
	}
}

// awaitProgress waits for this process's signal, or long enough for another replica to have acted. It reports false if waiting should end.
func (a *App) awaitProgress(ctx context.Context, signal <-chan struct{}) bool {
	select {
	case <-signal:
	case <-time.After(a.progress.pollPause()):
	case <-ctx.Done():
		return false
	case <-a.draining.Done():
		return false
	}
	return true
}

func (a *App) digestOutcome(ctx context.Context, id store.ScopeID, appended appendReceipt) (ended, digested bool, err error) {
	state := a.model.get().state
	needsVectors := state == ModelReady || state == ModelLoading
	ended = true // as it has, if the conversation is gone
	err = a.read(ctx, id, func(s *scopeTx) error {
		c, found, err := episodic.GetConversation(ctx, s.tx, id, appended.Conversation)
		if err != nil || !found {
			return err
		}
		if ended = c.DigestedSeq >= appended.To && (c.EmbeddedSeq >= appended.To || !needsVectors); !ended {
			return nil
		}
		parked, err := episodic.AnyParked(ctx, s.tx, id, c.ID, appended.From, appended.To)
		digested = !parked
		return err
	})
	return ended, digested, err
}
