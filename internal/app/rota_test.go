package app

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/episodic"
)

func TestTenantsTakeTurnsThoughEachSearchFindsTheOlderBacklogFirst(t *testing.T) {
	work := rota{busy: map[store.ScopeID]bool{}}
	var served []string
	for i := range 4 {
		user := string(rune('a' + i))
		work.refill([]episodic.Ref{{Tenant: "heavy", Scope: userScope("heavy", user)}, {Tenant: "light", Scope: userScope("light", user)}})
		next, _ := work.take()
		served = append(served, next.Tenant)
	}
	assert.Equal(t, []string{"heavy", "light", "heavy", "light"}, served)
}
