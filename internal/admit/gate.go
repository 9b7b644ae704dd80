// Package admit shares what a server has among its callers, and turns away those that it cannot serve soon.
package admit

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/carryover-memory/carryover/memory"
)

const (
	// A burst may wait long. Once a tenant has more than can be served, a long queue only makes all its calls slow.
	longestWait    = 10 * time.Second
	overloadedWait = 500 * time.Millisecond
	overloadMemory = 2 * time.Second
	retryAfter     = time.Second
)

// Flow is whom something is for: a tenant and, if it is known, one of its users or spaces.
type Flow struct{ Tenant, Owner string }

// Gate lends out a capacity, such as slots or bytes. A tenant may hold three quarters of it and an owner
// a quarter, or one loan of any size, so a newcomer usually finds room. Whoever holds least is served first,
// and a full queue drops the latest call of whoever has most in it.
type Gate struct {
	capacity  int64
	maxQueued int
	refusal   error

	mu       sync.Mutex
	held     int64
	queue    []*loan // in order of arrival
	accounts map[Flow]*account
	clock    uint64 // orders grants
}

type loan struct {
	tenant, owner *account
	size          int64
	patience      time.Duration
	granted       chan bool
}

// NewGate returns a gate whose refusals say that the server has too many of what.
func NewGate(what string, capacity int64, maxQueued int) *Gate {
	return &Gate{capacity: capacity, maxQueued: maxQueued, accounts: map[Flow]*account{}, refusal: &memory.Error{
		Class: memory.ErrOverloaded, Reason: "OVERLOADED", RetryAfter: retryAfter,
		Message: fmt.Sprintf("the server has too many %s, and did nothing: retry in %s", what, retryAfter),
	}}
}

// Enter borrows size of the capacity until leave is first called. It waits for half the time
// that ctx has left at most, so that the caller hears of a refusal, and no work is begun too late.
func (g *Gate) Enter(ctx context.Context, flow Flow, size int64) (leave func(), err error) {
	keep, err := g.Borrow(ctx, flow, size)
	if err != nil {
		return nil, err
	}
	return func() { keep(0) }, nil
}

// Borrow is Enter for a caller that may turn out to need less. keep gives back whatever it holds beyond a size.
func (g *Gate) Borrow(ctx context.Context, flow Flow, size int64) (keep func(size int64), err error) {
	l := g.ask(flow, min(size, g.capacity))
	if !g.await(ctx, l) {
		return nil, cmp.Or(ctx.Err(), g.refusal)
	}
	return func(kept int64) {
		g.mu.Lock()
		defer g.mu.Unlock()
		if returned := l.size - kept; returned > 0 {
			l.size, g.held = kept, g.held-returned
			g.book(l, -returned, 0)
			g.grant()
		}
	}, nil
}

func (g *Gate) ask(flow Flow, size int64) *loan {
	g.mu.Lock()
	defer g.mu.Unlock()
	l := &loan{tenant: g.account(Flow{Tenant: flow.Tenant}, g.capacity*3/4), size: size, patience: longestWait, granted: make(chan bool, 1)}
	l.owner = g.account(flow, g.capacity/4) // the tenant's own, if there is no owner
	if time.Since(l.tenant.lastShed) < overloadMemory {
		l.patience = overloadedWait
	}
	g.queue = append(g.queue, l)
	g.book(l, 0, 1)
	if g.grant(); len(g.queue) > g.maxQueued {
		dropped := g.leastDeserving()
		dropped.tenant.lastShed = time.Now()
		g.decide(dropped, false)
	}
	return l
}

func (g *Gate) await(ctx context.Context, l *loan) bool {
	if len(l.granted) > 0 {
		return <-l.granted
	}
	patience := l.patience
	if deadline, ok := ctx.Deadline(); ok {
		patience = min(patience, time.Until(deadline)/2)
	}
	select {
	case granted := <-l.granted:
		return granted
	case <-time.After(patience):
	case <-ctx.Done():
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(l.granted) == 0 {
		if patience == l.patience && ctx.Err() == nil { // one caller's hurry says nothing of the load
			l.tenant.lastShed = time.Now()
		}
		g.decide(l, false)
		g.grant()
	}
	return <-l.granted
}

// grant serves the queue until the next in turn does not fit. Smaller loans do not overtake it, or it might never be served.
func (g *Gate) grant() {
	for l := g.mostDeserving(); l != nil && g.held+l.size <= g.capacity; l = g.mostDeserving() {
		g.decide(l, true)
	}
}

func (g *Gate) mostDeserving() (best *loan) {
	g.clock++
	for _, l := range g.queue {
		if l.owner.admits(l.size, g.clock) && l.tenant.admits(l.size, g.clock) &&
			(best == nil || cmp.Or(l.tenant.compare(best.tenant), l.owner.compare(best.owner)) < 0) {
			best = l
		}
	}
	return best
}

func (g *Gate) leastDeserving() *loan {
	worst := g.queue[0]
	for _, l := range g.queue {
		if cmp.Or(l.tenant.queued-worst.tenant.queued, l.owner.queued-worst.owner.queued) >= 0 {
			worst = l
		}
	}
	return worst
}

// decide takes a loan out of the queue.
func (g *Gate) decide(l *loan, granted bool) {
	at := slices.Index(g.queue, l)
	g.queue = slices.Delete(g.queue, at, at+1)
	var lent int64
	if granted {
		lent, l.tenant.lastGrant, l.owner.lastGrant = l.size, g.clock, g.clock
	}
	g.held += lent
	g.book(l, lent, -1)
	l.granted <- granted
}

func (g *Gate) account(flow Flow, share int64) *account {
	if g.accounts[flow] == nil {
		g.accounts[flow] = &account{flow: flow, share: share}
	}
	return g.accounts[flow]
}

func (g *Gate) book(l *loan, held int64, queued int) {
	for _, a := range slices.Compact([]*account{l.tenant, l.owner}) {
		a.held, a.queued = a.held+held, a.queued+queued
		if a.held == 0 && a.queued == 0 {
			delete(g.accounts, a.flow)
		}
	}
}
