package bench

import (
	"context"
	"fmt"
	"time"
)

const (
	transports  = 2
	warmUpCalls = 10
	// idleAfter lets a process settle before its memory is read.
	idleAfter = time.Second
)

// restartWarm leaves a new process with its connections open and its model used, and no measured index resident.
func (r *run) restartWarm(ctx context.Context) error {
	if err := r.restart(ctx); err != nil {
		return err
	}
	for n := range warmUpCalls {
		if _, err := r.recall(ctx, r.server.transports[n%transports], warmUp, n); err != nil {
			return err
		}
	}
	return nil
}

// measureCold takes users' first recalls after a start. The transports take turns, a start each.
func (r *run) measureCold(ctx context.Context) error {
	workloads := r.workloads()
	samples := make([][transports][]sample, len(workloads))
	starts := transports * r.ColdSamples
	progress := r.Progress(ColdRecall, starts)
	for start := range starts {
		if err := r.restartWarm(ctx); err != nil {
			return err
		}
		if start == 0 {
			time.Sleep(idleAfter)
			r.report.IdleBytes = r.server.residentBytes(ctx)
		}
		t := start % transports
		for i, w := range workloads {
			users := min(w.Users, (r.Samples+r.ColdSamples-1)/r.ColdSamples)
			for n := range users {
				s, err := r.recall(ctx, r.server.transports[t], w, start*users+n)
				if err != nil {
					return err
				}
				samples[i][t] = append(samples[i][t], s)
			}
		}
		progress(1)
	}
	for i, w := range workloads {
		for t, transport := range r.server.transports {
			r.report.Results = append(r.report.Results, summarize(ColdRecall, w, transport.name(), samples[i][t]))
		}
	}
	return nil
}

// measureReads gives each workload a process of its own, so that the memory is that workload's alone.
func (r *run) measureReads(ctx context.Context) error {
	for _, w := range r.workloads() {
		if err := r.restartWarm(ctx); err != nil {
			return err
		}
		if err := r.makeResident(ctx, w); err != nil {
			return err
		}
		if err := r.measure(ctx, WarmRecall, w, r.recall); err != nil {
			return err
		}
		if err := r.measure(ctx, Open, w, r.open); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) makeResident(ctx context.Context, w workload) error {
	before, err := r.server.status(ctx)
	if err != nil {
		return err
	}
	if err := r.recallEach(ctx, w, r.Progress("warming, "+w.Describe(), w.Users)); err != nil {
		return err
	}
	after, err := r.server.status(ctx)
	r.report.Indexes = append(r.report.Indexes, Index{
		Scale:    w.Scale,
		Passages: after.GetResidentPassages() - before.GetResidentPassages(), Bytes: after.GetResidentBytes() - before.GetResidentBytes(),
	})
	return err
}

// measureAppends comes last, because it changes the scopes for a while.
func (r *run) measureAppends(ctx context.Context) error {
	for _, w := range r.workloads() {
		if err := r.restartWarm(ctx); err != nil {
			return err
		}
		if err := r.measure(ctx, Append, w, r.append); err != nil {
			return err
		}
		if err := r.clearScratch(ctx, w); err != nil {
			return err
		}
	}
	return r.awaitBacklog(ctx)
}

// measure takes latency one call at a time, with the transports taking turns, and then throughput over each.
func (r *run) measure(ctx context.Context, operation string, w workload, do call) error {
	progress := r.Progress(operation+", "+w.Describe(), 2*transports*r.Samples)
	var samples [transports][]sample
	for n := range transports * r.Samples {
		t := n % transports
		s, err := do(ctx, r.server.transports[t], w, n)
		if err != nil {
			return fmt.Errorf("%s: %w", operation, err)
		}
		samples[t] = append(samples[t], s)
		progress(1)
	}
	for t, transport := range r.server.transports {
		if err := r.awaitBacklog(ctx); err != nil {
			return err
		}
		start := time.Now()
		if err := inParallel(ctx, r.Clients, r.Samples, func(ctx context.Context, n int) error {
			defer progress(1)
			_, err := do(ctx, transport, w, (transports+t)*r.Samples+n)
			return err
		}); err != nil {
			return fmt.Errorf("%s: %w", operation, err)
		}
		perSecond := float64(r.Samples) / time.Since(start).Seconds()
		result := summarize(operation, w, transport.name(), samples[t])
		result.PerSecond, result.ResidentBytes = perSecond, r.server.residentBytes(ctx)
		r.report.Results = append(r.report.Results, result)
	}
	return r.awaitBacklog(ctx)
}
