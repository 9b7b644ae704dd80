package app

import (
	"context"
	"fmt"
	"log/slog"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/episodic"
)

const (
	pollInterval = 500 * time.Millisecond
	errorPause   = 2 * time.Second
	// searchRest is how many times as long as a search for work took a lane leaves before the next.
	searchRest = 4
)

type task func(context.Context, episodic.Ref) error

// lane does one kind of background work, for several scopes at a time and for each
// in order. The work is found in the database, so there is no queue to lose.
type lane struct {
	name  string
	slots int
	find  func(context.Context) ([]episodic.Ref, error)
	do    task
	woken chan struct{}
}

func newLane(name string, slots int, find func(context.Context) ([]episodic.Ref, error), do task) *lane {
	return &lane{name: name, slots: slots, find: find, do: do, woken: make(chan struct{}, 1)}
}

func (l *lane) run(ctx context.Context, log *slog.Logger) {
	var (
		work     = rota{busy: map[store.ScopeID]bool{}}
		stale    = true           // there may be work that the rota does not hold
		resting  <-chan time.Time // nil once it may search again
		finished = make(chan store.ScopeID, l.slots)
		tasks    sync.WaitGroup
	)
	defer tasks.Wait()
	poll := time.NewTicker(pollInterval)
	defer poll.Stop()
	for {
		if stale && resting == nil && len(work.busy) < l.slots {
			began := time.Now()
			attempt(ctx, log, l.name, func() error {
				found, err := l.find(ctx)
				work.refill(found)
				return err
			})
			stale, resting = false, time.After(min(searchRest*time.Since(began), pollInterval))
		}
		for len(work.busy) < l.slots {
			ref, ok := work.take()
			if !ok {
				break
			}
			tasks.Go(func() {
				attempt(ctx, log, l.name, func() error { return l.do(ctx, ref) })
				finished <- ref.Scope
			})
		}
		select {
		case <-ctx.Done():
			return
		case scope := <-finished:
			delete(work.busy, scope)
			stale = stale || len(work.found) == 0
		case <-resting:
			resting = nil
		case <-l.woken:
			stale = true
		case <-poll.C:
			stale = true
		}
	}
}

// attempt logs a failure of background work, and pauses so that it is not repeated at once.
func attempt(ctx context.Context, log *slog.Logger, work string, fn func() error) {
	if err := contained(fn); err != nil && ctx.Err() == nil {
		log.ErrorContext(ctx, "background work failed", "work", work, "error", err)
		sleep(ctx, errorPause)
	}
}

// contained turns a panic into an error, so that one bad text cannot stop the server.
func contained(fn func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = PanicError(value)
		}
	}()
	return fn()
}

// PanicError describes a recovered panic, with its stack. Only the runtime's own messages are known to hold no content.
func PanicError(value any) error {
	if _, ok := value.(runtime.Error); !ok {
		value = fmt.Sprintf("a value of type %T", value)
	}
	return fmt.Errorf("panic: %v\n%s", value, debug.Stack())
}

// sleep reports false if ctx ended first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
