package app

import (
	"slices"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/episodic"
)

// rota hands out a lane's work so that tenants take turns, however much older one's backlog is.
type rota struct {
	found    []episodic.Ref
	busy     map[store.ScopeID]bool
	turns    int
	lastTurn map[string]int // of the tenants that had work at the last search
}

func (r *rota) refill(found []episodic.Ref) {
	lastTurn := map[string]int{}
	for _, ref := range found {
		lastTurn[ref.Tenant] = r.lastTurn[ref.Tenant]
	}
	r.found, r.lastTurn = found, lastTurn
}

// take marks busy the first free scope of the tenant whose last turn was longest ago.
func (r *rota) take() (next episodic.Ref, ok bool) {
	at := -1
	for i, ref := range r.found {
		if !r.busy[ref.Scope] && (at < 0 || r.lastTurn[ref.Tenant] < r.lastTurn[next.Tenant]) {
			at, next = i, ref
		}
	}
	if at < 0 {
		return next, false
	}
	r.turns++
	r.found, r.busy[next.Scope], r.lastTurn[next.Tenant] = slices.Delete(r.found, at, at+1), true, r.turns
	return next, true
}
