package app

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"
)

const (
	// attentionSpan is how long after a recall another is expected.
	attentionSpan = 2 * time.Second
	// longestYield keeps one task that is stuck, as on a lock, from holding up the others.
	longestYield = time.Second
)

// cores shares the processor between recall and background work. Go has no priorities, and when no core is idle it
// notices the network only every 10 ms. So while recalls are coming, background work leaves cores idle for them.
type cores struct {
	count    int
	all      *semaphore.Weighted // bounds the models' batches
	batches  *semaphore.Weighted // bounds those of background work, while it yields
	tasks    *semaphore.Weighted // bounds the tasks that they are part of, likewise
	recalled atomic.Pointer[time.Time]
}

func newCores() *cores { return shareCores(runtime.GOMAXPROCS(0)) }

func shareCores(count int) *cores {
	part := func(divisor int) *semaphore.Weighted { return semaphore.NewWeighted(int64(max(1, count/divisor))) }
	return &cores{count: count, all: part(1), batches: part(2), tasks: part(4)}
}

// attend says that a caller is waiting on a recall, so background work should make way.
func (c *cores) attend() { c.recalled.Store(new(time.Now())) }

func (c *cores) yielding() bool {
	last := c.recalled.Load()
	return last != nil && time.Since(*last) < attentionSpan
}

// yieldingTask runs one task of background work: at once if no recalls are coming, and otherwise in its turn.
func (c *cores) yieldingTask(ctx context.Context, task func() error) error {
	if c.yielding() {
		brief, cancel := context.WithTimeout(ctx, longestYield)
		defer cancel()
		if c.tasks.Acquire(brief, 1) == nil {
			defer c.tasks.Release(1)
		}
	}
	return task()
}

// batching is how a model's work is spread.
type batching struct {
	size   int
	yields bool
}

// spread runs a model on batches of texts, on all the cores that it may use, and returns the results in order.
func spread[T any](ctx context.Context, c *cores, how batching, texts []string, run func(context.Context, []string) ([]T, error)) ([]T, error) {
	results := make([]T, len(texts))
	batches, ctx := errgroup.WithContext(ctx)
	batches.SetLimit(c.count) // so that callers take turns
	for start := 0; start < len(texts); start += how.size {
		batches.Go(func() error {
			if how.yields && c.yielding() {
				if err := c.batches.Acquire(ctx, 1); err != nil {
					return err
				}
				defer c.batches.Release(1)
			}
			if err := c.all.Acquire(ctx, 1); err != nil {
				return err
			}
			defer c.all.Release(1)
			return contained(func() error {
				part, err := run(ctx, texts[start:min(start+how.size, len(texts))])
				copy(results[start:], part)
				return err
			})
		})
	}
	return results, batches.Wait()
}
