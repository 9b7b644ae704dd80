package app

import (
	"context"
	"slices"
	"time"

	"github.com/carryover-memory/carryover/internal/telemetry"
)

// Timing is how long one stage of a call took.
type Timing struct {
	Stage string
	Took  time.Duration
}

// stopwatch divides a call's time among its stages.
type stopwatch struct {
	lastLap time.Time
	timings []Timing
	trace   func(stage string, began, ended time.Time) // nil unless the call is traced
}

func startStopwatch(ctx context.Context) stopwatch {
	return stopwatch{lastLap: time.Now(), trace: telemetry.Stages(ctx)}
}

// lap gives a stage the time since the last lap.
func (w *stopwatch) lap(stage string) { w.lapAt(stage, time.Now()) }

func (w *stopwatch) lapAt(stage string, ended time.Time) {
	i := slices.IndexFunc(w.timings, func(t Timing) bool { return t.Stage == stage })
	if i < 0 {
		i, w.timings = len(w.timings), append(w.timings, Timing{Stage: stage})
	}
	w.timings[i].Took += ended.Sub(w.lastLap)
	if w.trace != nil {
		w.trace(stage, w.lastLap, ended)
	}
	w.lastLap = ended
}
