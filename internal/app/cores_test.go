package app

import (
	"context"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// atOnce starts work a number of times, and counts how many of them reach their step together.
func atOnce(times int, work func(step func())) int {
	var (
		reached atomic.Int32
		running sync.WaitGroup
		proceed = make(chan struct{})
	)
	for range times {
		running.Go(func() { work(func() { reached.Add(1); <-proceed }) })
	}
	synctest.Wait()
	defer running.Wait()
	defer close(proceed)
	return int(reached.Load())
}

func TestBackgroundWorkLeavesCoresIdleOnlyWhileRecallsAreComing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := shareCores(8)
		batches := func(yields bool) int {
			return atOnce(3, func(step func()) {
				_, err := spread(t.Context(), c, batching{size: 1, yields: yields}, make([]string, 20),
					func(_ context.Context, texts []string) ([]string, error) { step(); return texts, nil })
				assert.NoError(t, err)
			})
		}
		tasks := func() int {
			return atOnce(20, func(step func()) {
				assert.NoError(t, c.yieldingTask(t.Context(), func() error { step(); return nil }))
			})
		}
		assert.Equal(t, []int{8, 20}, []int{batches(true), tasks()})
		c.attend()
		assert.Equal(t, []int{4, 2}, []int{batches(true), tasks()})
		assert.Equal(t, 8, batches(false), "reranking is part of a recall")
		time.Sleep(attentionSpan)
		assert.Equal(t, []int{8, 20}, []int{batches(true), tasks()})
	})
}

func TestAStuckTaskDoesNotHoldUpTheRest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := shareCores(1)
		c.attend()
		assert.NoError(t, c.yieldingTask(t.Context(), func() error {
			return c.yieldingTask(t.Context(), func() error { return nil })
		}))
	})
}

func TestSpreadWorkKeepsItsOrderAndContainsAPanic(t *testing.T) {
	var texts []string
	for i := range 23 {
		texts = append(texts, strconv.Itoa(i))
	}
	echo := func(_ context.Context, texts []string) ([]string, error) {
		if slices.Contains(texts, "poison") {
			panic("poison")
		}
		return texts, nil
	}
	c := shareCores(1)
	_, err := spread(t.Context(), c, batching{size: 4}, []string{"poison"}, echo)
	require.ErrorContains(t, err, "panic")
	echoed, err := spread(t.Context(), c, batching{size: 4}, texts, echo)
	require.NoError(t, err)
	assert.Equal(t, texts, echoed)
}
