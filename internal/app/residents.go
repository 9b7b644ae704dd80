package app

import (
	lru "container/list"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/carryover-memory/carryover/internal/store"
)

const (
	residentIdle     = 10 * time.Minute
	residentOverhead = 1 << 10
)

// residents caches resident indexes. It is bounded in bytes, and drops the least recently used first.
type residents struct {
	mu          sync.Mutex
	limit, used int64
	byScope     map[store.ScopeID]*lru.Element
	byUse       lru.List // of *cachedResident, most recent first
}

type cachedResident struct {
	*resident
	id       store.ScopeID
	bytes    int64
	lastUsed time.Time
}

func newResidents(limit int64) *residents {
	return &residents{limit: limit, byScope: map[store.ScopeID]*lru.Element{}}
}

func cachedAt(element *lru.Element) *cachedResident { return element.Value.(*cachedResident) }

// get returns a scope's index, which is empty if it was not cached.
func (c *residents) get(id store.ScopeID) *resident {
	c.mu.Lock()
	defer c.mu.Unlock()
	element := c.byScope[id]
	if element == nil {
		element = c.byUse.PushFront(&cachedResident{id: id, resident: &resident{lock: semaphore.NewWeighted(allReaders)}})
		c.byScope[id] = element
	}
	c.byUse.MoveToFront(element)
	cachedAt(element).lastUsed = time.Now()
	return cachedAt(element).resident
}

// resize accounts for an index that has changed. One larger than the whole cache is not kept.
func (c *residents) resize(id store.ScopeID, r *resident, bytes int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	element := c.byScope[id]
	if element == nil || cachedAt(element).resident != r {
		return
	}
	bytes += residentOverhead
	c.used += bytes - cachedAt(element).bytes
	if cachedAt(element).bytes = bytes; bytes > c.limit {
		c.remove(element)
	}
	for c.used > c.limit {
		c.remove(c.byUse.Back())
	}
}

func (c *residents) drop(id store.ScopeID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if element := c.byScope[id]; element != nil {
		c.remove(element)
	}
}

func (c *residents) dropUnusedSince(cutoff time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.byUse.Len() > 0 && cachedAt(c.byUse.Back()).lastUsed.Before(cutoff) {
		c.remove(c.byUse.Back())
	}
}

func (c *residents) remove(element *lru.Element) {
	c.used -= cachedAt(element).bytes
	delete(c.byScope, cachedAt(element).id)
	c.byUse.Remove(element)
}
