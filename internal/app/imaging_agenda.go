package app

import (
	"sync"
	"time"

	"github.com/carryover-memory/carryover/internal/store"
)

const maxAgenda = 1 << 16

// imageReason is why a scope may need a new image. A later one outweighs an earlier.
type imageReason int

const (
	noReason imageReason = iota
	scopeChanged
	loadWasSlow
)

// imageAgenda holds the scopes whose images are to be looked at, and those that are to be left alone for now.
type imageAgenda struct {
	mu    sync.Mutex
	items map[store.ScopeID]agendaItem
}

type agendaItem struct {
	reason imageReason
	due    time.Time
}

// note adds a reason, and puts the scope off for at least the rest.
func (g *imageAgenda) note(id store.ScopeID, reason imageReason, rest time.Duration) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.items == nil {
		g.items = map[store.ScopeID]agendaItem{}
	}
	if item, noted := g.items[id]; noted || len(g.items) < maxAgenda {
		g.items[id] = agendaItem{max(item.reason, reason), later(item.due, time.Now().Add(rest))}
	}
}

func (g *imageAgenda) takeDue() map[store.ScopeID]imageReason {
	g.mu.Lock()
	defer g.mu.Unlock()
	due, now := map[store.ScopeID]imageReason{}, time.Now()
	for id, item := range g.items {
		if item.due.After(now) {
			continue
		}
		if delete(g.items, id); item.reason != noReason {
			due[id] = item.reason
		}
	}
	return due
}
