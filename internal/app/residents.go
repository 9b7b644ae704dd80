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
	evictions   int64
	byScope     map[store.ScopeID]*lru.Element
	byUse       lru.List // of *cachedResident, most recent first
}

type cachedResident struct {
	*resident
	id store.ScopeID
	ResidentSize
	lastUsed time.Time
}

// ResidentSize measures resident indexes.
type ResidentSize struct{ Bytes, Passages int64 }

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

// speakersOf returns who spoke in a scope when its index was last used, if that is cached.
func (c *residents) speakersOf(id store.ScopeID) []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if element := c.byScope[id]; element != nil {
		if speakers := cachedAt(element).lastSpeakers.Load(); speakers != nil {
			return *speakers
		}
	}
	return nil
}

// resize accounts for an index that has changed, and makes room for it.
func (c *residents) resize(id store.ScopeID, r *resident, size ResidentSize) {
	c.mu.Lock()
	defer c.mu.Unlock()
	element := c.byScope[id]
	if element == nil || cachedAt(element).resident != r {
		return
	}
	size.Bytes += residentOverhead
	c.used += size.Bytes - cachedAt(element).Bytes
	cachedAt(element).ResidentSize = size
	for c.used > c.limit {
		c.evictions++
		c.remove(c.byUse.Back())
	}
}

func (c *residents) size() ResidentSize {
	c.mu.Lock()
	defer c.mu.Unlock()
	size := ResidentSize{Bytes: c.used}
	for _, element := range c.byScope {
		size.Passages += cachedAt(element).Passages
	}
	return size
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
	c.used -= cachedAt(element).Bytes
	delete(c.byScope, cachedAt(element).id)
	c.byUse.Remove(element)
}
