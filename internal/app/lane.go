package app

import (
	"context"
	"fmt"
	"log/slog"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/episodic"
)

const (
	pollInterval = 500 * time.Millisecond
	errorPause   = 2 * time.Second
)

// lane does one kind of background work, for several scopes at a time and for each
// in order. The work is found in the database, so there is no queue to lose.
type lane struct {
	name  string
	slots int
	find  func(context.Context) ([]episodic.Ref, error)
	do    func(context.Context, episodic.Ref) error
	woken chan struct{}
}

func newLane(name string, slots int, find func(context.Context) ([]episodic.Ref, error), do func(context.Context, episodic.Ref) error) *lane {
	return &lane{name: name, slots: slots, find: find, do: do, woken: make(chan struct{}, 1)}
}

func (l *lane) run(ctx context.Context, log *slog.Logger) {
	var (
		found    []episodic.Ref
		stale    = true // there may be work that found does not hold
		busy     = map[store.ScopeID]bool{}
		finished = make(chan store.ScopeID, l.slots)
		tasks    sync.WaitGroup
	)
	defer tasks.Wait()
	poll := time.NewTicker(pollInterval)
	defer poll.Stop()
	for {
		if len(busy) < l.slots && (stale || len(found) == 0) {
			attempt(ctx, log, l.name, func() (err error) { found, err = l.find(ctx); return err })
			stale = false
		}
		found = slices.DeleteFunc(found, func(ref episodic.Ref) bool {
			if len(busy) == l.slots || busy[ref.Scope] {
				return false
			}
			busy[ref.Scope] = true
			tasks.Go(func() {
				attempt(ctx, log, l.name, func() error { return l.do(ctx, ref) })
				finished <- ref.Scope
			})
			return true
		})
		select {
		case <-ctx.Done():
			return
		case scope := <-finished:
			delete(busy, scope)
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
