package store_test

import (
	"cmp"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/pgtest"
	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/control"
	"github.com/carryover-memory/carryover/internal/store/postgres"
)

func TestManyConnectionsShareAFewAndOutliveBeingDropped(t *testing.T) {
	t.Parallel()
	const writers = 4 * pgtest.PoolerSize
	ctx, url := t.Context(), pgtest.PooledURL(t)
	db := opener(func() (*store.DB, error) { return postgres.Open(ctx, url) }).must(t)
	writeAtOnce := func() (backends map[int]bool) {
		var (
			group sync.WaitGroup
			mu    sync.Mutex
		)
		backends = map[int]bool{}
		for range writers {
			group.Go(func() {
				assert.NoError(t, db.Write(ctx, func(tx store.Tx) error {
					var backend int
					scope, err := control.LockScope(ctx, tx, ada)
					_, asking := tx.Row(ctx, []any{&backend}, "SELECT pg_backend_pid()")
					mu.Lock()
					defer mu.Unlock()
					backends[backend] = true
					scope.NextID()
					return cmp.Or(err, asking, control.SaveScope(ctx, tx, scope))
				}))
			})
		}
		group.Wait()
		return backends
	}

	before := writeAtOnce()
	assert.Less(t, len(before), writers)
	witness := must(pgx.Connect(ctx, url)) // idle for no longer than the pool's connections
	defer witness.Close(ctx)
	_, err := witness.PgConn().ReceiveMessage(ctx)
	require.ErrorContains(t, err, "client_idle_timeout")

	for backend := range writeAtOnce() {
		assert.NotContains(t, before, backend)
	}
	scope, _, err := control.GetScope(ctx, db.Direct(), ada)
	require.NoError(t, err)
	assert.EqualValues(t, 2*writers, scope.LastID)
}

// Without this, the tests through the pooler could pass whatever the stores relied on.
func TestThePoolerKeepsNoSessionState(t *testing.T) {
	t.Parallel()
	ctx, url := t.Context(), pgtest.PooledURL(t)
	_, err := postgres.Open(ctx, url+"&default_query_exec_mode=cache_statement")
	require.ErrorContains(t, err, "prepared statement")

	db := oneConnection(t, url)
	for making, counting := range map[string]string{
		"SET work_mem = '77MB'":      "pg_settings WHERE name = 'work_mem' AND source = 'session'",
		"SELECT pg_advisory_lock(7)": "pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()",
		"LISTEN news":                "pg_listening_channels()",
	} {
		require.NoError(t, db.Write(ctx, func(tx store.Tx) error { return tx.Exec(ctx, making) }))
		assert.Equal(t, []int{0}, must(store.Column[int](ctx, db.Direct(), "SELECT COUNT(*) FROM "+counting)), making)
	}
}
