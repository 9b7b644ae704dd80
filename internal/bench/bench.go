// Package bench times a real server process from outside, on generated conversations.
package bench

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"
)

// Options says what to measure, and where.
type Options struct {
	// Binary is the carryover program to serve with, and Model its embedding model.
	Binary, Model string
	// DataDir or DatabaseURL keeps the records for the next run. With neither, they go to a temporary folder.
	DataDir, DatabaseURL string

	// Sizes has the number of records in each large scope.
	Sizes []int
	// Users is how many small scopes stand beside them, with UserRecords in each.
	Users, UserRecords int

	// Samples is how many calls make a figure. A large scope is cold once for each start of the server, so that has ColdSamples.
	Samples, ColdSamples int
	// Clients is how many calls are under way at once when throughput is taken.
	Clients int

	// Progress is told of each stage as it begins, and returns what to tell of its steps, from several goroutines.
	Progress func(stage string, steps int) func(done int)
}

// Validate names the flag that is wrong.
func (o Options) Validate() error {
	switch {
	case slices.ContainsFunc(o.Sizes, func(size int) bool { return size < 0 }) || o.Users < 0:
		return errors.New("--sizes and --users cannot be negative")
	case min(o.UserRecords, o.Samples, o.ColdSamples, o.Clients) < 1:
		return errors.New("--user-records, --samples, --cold-samples and --clients must be 1 or more")
	case o.Users == 1:
		return errors.New("--users must be 0, or 2 or more; --sizes measures a single user")
	case len(o.workloads()) == 0:
		return errors.New("there is nothing to measure: give --sizes or --users")
	}
	return nil
}

// workload is a set of users who have equally many records.
type workload struct {
	Scale
	spare bool
}

// warmUp is the one user whose recalls ready a new process, and leave the others' indexes cold.
var warmUp = workload{Scale{1, conversationLength}, true}

func (o Options) workloads() (all []workload) {
	for _, size := range slices.Compact(slices.Sorted(slices.Values(o.Sizes))) {
		if size > 0 {
			all = append(all, workload{Scale: Scale{1, size}})
		}
	}
	if o.Users > 0 {
		all = append(all, workload{Scale: Scale{o.Users, o.UserRecords}})
	}
	return all
}

const userPrefix = "bench-"

// user names the nth user, going round. A larger set of users includes a smaller one, so kept records serve both.
func (w workload) user(n int) string {
	switch {
	case w.spare:
		return userPrefix + "warm-up"
	case w.Users == 1:
		return fmt.Sprintf("%sscope-%d", userPrefix, w.Records)
	}
	return fmt.Sprintf("%suser-%d-%d", userPrefix, w.Records, n%w.Users)
}

// run is one benchmark in progress.
type run struct {
	Options
	place   place
	server  *process
	queries *queries
	report  Report
}

// Run loads what is missing, and measures.
func Run(ctx context.Context, options Options) (_ *Report, err error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	r := &run{Options: options, queries: newQueries()}
	r.report = Report{Model: options.Model, Platform: runtime.GOOS + "/" + runtime.GOARCH, Cores: runtime.GOMAXPROCS(0), Clients: options.Clients}
	if r.place, err = claim(ctx, options); err != nil {
		return nil, err
	}
	defer r.place.release()
	defer func() {
		r.server.stop()
		if err != nil && ctx.Err() != nil { // Ctrl-C reaches the server too, and its calls then fail in their own ways
			err = ctx.Err()
		}
	}()

	start := time.Now()
	for _, stage := range []func(context.Context) error{r.load, r.rest, r.measureCold, r.measureReads, r.measureAppends} {
		if err := stage(ctx); err != nil {
			return nil, err
		}
	}
	r.report.Seconds = time.Since(start).Seconds()
	r.report.finish()
	return &r.report, nil
}
