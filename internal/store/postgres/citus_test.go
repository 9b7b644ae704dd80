package postgres_test

import (
	"cmp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/pgtest"
	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/postgres"
)

func open(t *testing.T) *store.DB {
	t.Helper()
	db, err := postgres.Open(t.Context(), pgtest.URL(t))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	return db
}

// Citus refuses to distribute a table that breaks this, and CI has no Citus to say so.
func TestEachUniqueIndexOfAScopesTableHasTheScope(t *testing.T) {
	db := open(t)
	for _, table := range store.Inventory {
		if table.Erasure == store.Global {
			continue
		}
		unique, err := store.Column[string](t.Context(), db.Direct(),
			"SELECT pg_get_indexdef(indexrelid) FROM pg_index WHERE indisunique AND indrelid = to_regclass(?)", table.Name)
		require.NoError(t, err)
		require.NotEmpty(t, unique, table.Name)
		for _, index := range unique {
			assert.Regexp(t, `\(.*\bscope_id\b`, index)
		}
	}
}

func TestALaterMigrationLeavesEveryTableReady(t *testing.T) {
	ctx, db := t.Context(), open(t)
	require.NoError(t, db.Direct().Exec(ctx, "DROP TABLE index_images"))
	require.NoError(t, db.Write(ctx, func(tx store.Tx) error {
		return cmp.Or(tx.Script(ctx, `ALTER TABLE events ADD later BIGINT;
			UPDATE events SET later = seq;
			CREATE INDEX events_later ON events (scope_id, later);
			ALTER TABLE policies ADD later TEXT;
			ALTER TABLE api_keys ADD later TEXT;
			CREATE TABLE index_images (scope_id BYTEA PRIMARY KEY, data BYTEA)`), postgres.AfterMigrate(ctx, tx))
	}))
	storage, err := store.Column[string](ctx, db.Direct(), "SELECT attstorage::text FROM pg_attribute WHERE attrelid = 'index_images'::regclass AND attname = 'data'")
	require.NoError(t, err)
	assert.Equal(t, []string{"e"}, storage)
	if !pgtest.OnCitus(t) {
		return
	}

	together, err := store.Column[string](ctx, db.Direct(), `SELECT logicalrelid::text FROM pg_dist_partition
		WHERE partmethod = 'h' AND colocationid = (SELECT colocationid FROM pg_dist_partition WHERE logicalrelid = 'scopes'::regclass)`)
	require.NoError(t, err)
	for _, table := range store.Inventory {
		if table.Erasure != store.Global {
			assert.Contains(t, together, table.Name)
		}
	}
	placed, err := postgres.Distribute(ctx, db, 0)
	require.NoError(t, err)
	assert.Zero(t, placed)
}
