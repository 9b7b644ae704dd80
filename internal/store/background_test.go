package store_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/control"
	"github.com/carryover-memory/carryover/internal/store/episodic"
)

func listScope(t *testing.T, tx store.Tx, tenant, user, sweptFor string) store.ScopeID {
	t.Helper()
	name := control.ScopeName{Tenant: tenant, Kind: control.UserScope, Name: user}
	scope := must(control.LockScope(t.Context(), tx, name.ID()))
	scope.Listed, scope.SweptFor = true, sweptFor
	require.NoError(t, control.List(t.Context(), tx, name))
	require.NoError(t, control.SaveScope(t.Context(), tx, scope))
	return scope.ID
}

func TestALongBacklogCrowdsOutNoScope(t *testing.T) {
	conform(t, func(t *testing.T, tx store.Tx) {
		ctx := t.Context()
		var firsts []episodic.Ref
		for user, conversations := range []int64{2100, 1, 1, 1, 1, 1} {
			scope := listScope(t, tx, "tenant", fmt.Sprint(user), "")
			for id := range conversations {
				require.NoError(t, episodic.SaveConversation(ctx, tx, scope, head(id+1, noon)))
			}
			firsts = append(firsts, episodic.Ref{Scope: scope, Conversation: 1, Tenant: "tenant"})
		}
		for range 5 { // wherever it starts
			due := must(episodic.DueForEmbedding(ctx, tx, noon, 8))
			require.Len(t, due, 8)
			assert.ElementsMatch(t, firsts, due[:6])
		}
	})
}

func TestScopesAreOverdueUntilTheyCatchUpWithTheirRetention(t *testing.T) {
	conform(t, func(t *testing.T, tx store.Tx) {
		ctx := t.Context()
		for version, retention := range []string{"a", "m"} {
			assert.True(t, must(control.InsertPolicy(ctx, tx, "strict", control.Policy{Version: int64(version + 1), Retention: retention, CreatedAt: noon})))
		}
		behind := []store.ScopeID{listScope(t, tx, "strict", "new", ""), listScope(t, tx, "strict", "before", "a"), listScope(t, tx, "strict", "after", "z")}
		listScope(t, tx, "strict", "caught up", "m")
		listScope(t, tx, "lenient", "new", "")
		require.NoError(t, control.Unlist(ctx, tx, listScope(t, tx, "strict", "erased", "")))

		assert.ElementsMatch(t, behind, must(control.OverdueScopes(ctx, tx, noon, 10)))
		assert.Len(t, must(control.OverdueScopes(ctx, tx, noon, 2)), 2)
	})
}
