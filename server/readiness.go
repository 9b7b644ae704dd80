package server

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/carryover-memory/carryover/internal/store/probe"
)

const (
	probeInterval = time.Second
	probeTimeout  = 5 * time.Second
)

// readiness says whether a process should be given calls.
type readiness struct {
	mu       sync.Mutex
	state    readyState
	onChange func(ready bool)
}

type readyState struct{ started, databaseDown, stopping bool }

// obstacle is empty if the process is ready. Anyone may read it, so it gives no detail.
func (s readyState) obstacle() string {
	switch {
	case s.stopping:
		return "shutting down"
	case s.databaseDown:
		return "the database is unreachable"
	case !s.started:
		return "loading the model"
	}
	return ""
}

func (r *readiness) get() readyState {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.state
}

func (r *readiness) change(change func(*readyState)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.state)
	if r.onChange != nil {
		r.onChange(r.state.obstacle() == "")
	}
}

// followDatabase probes until ctx ends. Those who ask are told the latest result, so they cost the database nothing.
func (r *readiness) followDatabase(ctx context.Context, database probe.Probe, log *slog.Logger) {
	defer database.Close(ctx)
	ticks := time.NewTicker(probeInterval)
	defer ticks.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticks.C:
		}
		brief, cancel := context.WithTimeout(ctx, probeTimeout)
		err := database.Ping(brief)
		cancel()
		down := err != nil
		if ctx.Err() != nil || down == r.get().databaseDown {
			continue
		}
		if down {
			log.ErrorContext(ctx, "not ready: the database is unreachable", "error", err)
		} else {
			log.InfoContext(ctx, "the database answers again")
		}
		r.change(func(s *readyState) { s.databaseDown = down })
	}
}

func (r *readiness) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	if obstacle := r.get().obstacle(); obstacle != "" {
		http.Error(w, "not ready: "+obstacle, http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ready")
}
