package app

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/memory"
)

const maxQueuedWriters = 1024

var errTooManyWriters = &memory.Error{
	Class: memory.ErrOverloaded, Reason: "TOO_MANY_WRITERS", RetryAfter: time.Second,
	Message: fmt.Sprintf("%d writes are already waiting for this user or space: retry in a second", maxQueuedWriters),
}

// writerQueues lines up each scope's writers before they take a connection, so
// that one busy scope cannot fill the pool with transactions waiting on its lock.
type writerQueues struct {
	mu     sync.Mutex
	queues map[store.ScopeID]*writerQueue
}

type writerQueue struct {
	turn   chan struct{}
	length int
}

// enter waits for the scope's turn, which lasts until leave is called.
func (w *writerQueues) enter(ctx context.Context, id store.ScopeID) (leave func(), err error) {
	queue, ok := w.join(id)
	if !ok {
		return nil, errTooManyWriters
	}
	select {
	case queue.turn <- struct{}{}:
		return func() { <-queue.turn; w.quit(id, queue) }, nil
	case <-ctx.Done():
		w.quit(id, queue)
		return nil, ctx.Err()
	}
}

func (w *writerQueues) join(id store.ScopeID) (*writerQueue, bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.queues == nil {
		w.queues = map[store.ScopeID]*writerQueue{}
	}
	queue := w.queues[id]
	if queue == nil {
		queue = &writerQueue{turn: make(chan struct{}, 1)}
		w.queues[id] = queue
	}
	if queue.length == maxQueuedWriters {
		return nil, false
	}
	queue.length++
	return queue, true
}

func (w *writerQueues) quit(id store.ScopeID, queue *writerQueue) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if queue.length--; queue.length == 0 {
		delete(w.queues, id)
	}
}
