//go:build unix

package robustness

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/carryover-memory/carryover/internal/robustness/history"
)

const (
	// patience is how long anything may take to recover.
	patience = 2 * time.Minute
	// answersPerFault is the traffic that must get through between two faults.
	answersPerFault = 60
	// extraFaults bounds how long a run goes on for the sake of its floor.
	extraFaults = 30
)

// plan says what to run. The seed fixes the faults, their order and each client's dice, but not how they interleave.
type plan struct {
	binary, database string
	seed             uint64
	faults           []fault
	env              []string
}

// run is one plan under way.
type run struct {
	*recorder
	cluster *cluster
	floor   history.Floor
}

// execute runs the clients through the plan's faults, lets the cluster settle, and completes the history.
func execute(t *testing.T, p plan) *run {
	r := &run{recorder: &recorder{began: time.Now()}, cluster: startCluster(t, p)}
	ctx, cancel := context.WithCancel(t.Context())
	watching, stopWatching := context.WithCancel(ctx)
	var (
		shared        traffic
		stop          = make(chan struct{})
		writing, rest sync.WaitGroup
		watchers      []*watcher
	)
	defer rest.Wait()
	defer cancel()
	defer stopWatching()
	for id := range writers {
		w := &writer{caller: newCaller(t, r.cluster, r.recorder, p.seed, id), traffic: &shared}
		writing.Go(func() { w.run(ctx, stop) })
	}
	for place := range activeUsers {
		w := &watcher{caller: newCaller(t, r.cluster, r.recorder, p.seed, writers+place)}
		watchers = append(watchers, w)
		rest.Go(func() { w.run(watching, func() string { return shared.user(place) }) })
	}

	if err := r.injectAll(t, p); err != nil {
		r.stuck(err.Error())
	}
	close(stop)
	defer time.AfterFunc(patience, cancel).Stop()
	if writing.Wait(); ctx.Err() != nil {
		r.stuck("a request was never answered")
	}
	stopWatching()
	rest.Wait()

	last := newCaller(t, r.cluster, r.recorder, p.seed, writers+activeUsers)
	if len(r.history.Stuck) == 0 && !awaitBackground(t.Context(), last.servers[0]) {
		r.stuck("the background work never finished")
	}
	last.readEverything(t)
	for _, w := range watchers {
		w.finish(t.Context(), &r.history)
	}
	r.history.Stored = r.cluster.scan(t)
	return r
}

func (r *run) stuck(why string) {
	r.update(func(h *history.History) { h.Stuck = append(h.Stuck, fmt.Sprintf("at %v: %s", r.now(), why)) })
}

// injectAll is paced by the traffic, not by the clock, so a slow machine tests as much as a fast one.
func (r *run) injectAll(t *testing.T, p plan) error {
	in := &injector{cluster: r.cluster, random: rand.New(rand.NewPCG(p.seed, math.MaxUint64))}
	faults := p.faults
	r.floor = floorOf(faults)
	for i := 0; ; i++ {
		if !r.awaitTraffic() {
			return fmt.Errorf("the clients got no answers after %d faults", i)
		}
		f := loseReplies
		if i < len(faults) {
			f = faults[i]
		} else if i == len(faults)+extraFaults || r.trafficSuffices() {
			return nil
		}
		at := r.now()
		if err := f.inject(in, t.Context()); err != nil {
			return fmt.Errorf("%s: %w", f.name, err)
		}
		r.update(func(h *history.History) { h.Faults = append(h.Faults, history.Fault{Name: f.name, At: at}) })
		if (i+1)%50 == 0 {
			t.Logf("%d of %d faults, after %v", i+1, len(faults), r.now().Round(time.Second))
		}
	}
}

func (r *run) awaitTraffic() bool {
	goal := r.answered.Load() + answersPerFault
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if r.answered.Load() >= goal {
			return true
		}
	}
	return false
}

// floorOf asks for every fault, and for traffic of every kind in proportion.
func floorOf(faults []fault) history.Floor {
	some := 1 + len(faults)/20
	floor := history.Floor{
		history.Acknowledged: 10 * len(faults), history.LateRepeats: len(faults), history.ErasedMarkers: len(faults),
		history.LostReplies: some, history.Abandoned: some,
		history.WatchedEvents: len(faults), history.Resumptions: some, history.DigestedEvents: some,
	}
	for _, kind := range history.Kinds {
		floor[string(kind)] = some
	}
	for _, f := range faults {
		floor[f.name]++
	}
	return floor
}

// trafficSuffices holds the requests so far to the floor. Watches and digests are counted only at the end.
func (r *run) trafficSuffices() bool {
	var tally history.Tally
	r.update(func(h *history.History) { tally = h.Tally() })
	for what, least := range r.floor {
		if tally[what] < least && what != history.WatchedEvents && what != history.Resumptions && what != history.DigestedEvents {
			return false
		}
	}
	return true
}
