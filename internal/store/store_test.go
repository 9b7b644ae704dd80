package store_test

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/pgtest"
	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/control"
	"github.com/carryover-memory/carryover/internal/store/postgres"
	"github.com/carryover-memory/carryover/internal/store/sqlite"
	"github.com/carryover-memory/carryover/internal/store/working"
	"github.com/carryover-memory/carryover/memory"
)

// opener opens one database, as often as it is called.
type opener func() (*store.DB, error)

// eachDatabase runs a test on a new, empty database of each kind.
func eachDatabase(t *testing.T, test func(*testing.T, opener)) {
	t.Helper()
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) {
		dir := filepath.Join(t.TempDir(), "a folder?#%")
		test(t, func() (*store.DB, error) { return sqlite.Open(t.Context(), dir) })
	})
	t.Run("postgres", func(t *testing.T) {
		url := pgtest.URL(t)
		test(t, func() (*store.DB, error) { return postgres.Open(t.Context(), url) })
	})
	t.Run("pgbouncer", func(t *testing.T) {
		url := pgtest.PooledURL(t)
		test(t, func() (*store.DB, error) { return postgres.Open(t.Context(), url) })
	})
}

func (open opener) must(t *testing.T) *store.DB {
	t.Helper()
	db, err := open()
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	return db
}

func TestReplicasThatStartTogetherMigrateOnce(t *testing.T) {
	eachDatabase(t, func(t *testing.T, open opener) {
		var replicas sync.WaitGroup
		for range 6 {
			replicas.Go(func() {
				if db, err := open(); assert.NoError(t, err) {
					assert.NoError(t, db.Close())
				}
			})
		}
		replicas.Wait()
		versions, err := store.Column[int](t.Context(), open.must(t).Direct(), "SELECT version FROM schema_versions")
		require.NoError(t, err)
		assert.Equal(t, []int{1}, versions)
	})
}

func TestADatabaseFromANewerReleaseIsRefused(t *testing.T) {
	eachDatabase(t, func(t *testing.T, open opener) {
		require.NoError(t, open.must(t).Write(t.Context(), func(tx store.Tx) error {
			return tx.Exec(t.Context(), "INSERT INTO schema_versions VALUES (999, 0)")
		}))
		_, err := open()
		require.ErrorContains(t, err, "newer release")
	})
}

func TestPostgresWithoutPgvectorSaysWhatToDo(t *testing.T) {
	t.Parallel()
	t.Run("not installed", func(t *testing.T) {
		_, err := postgres.Open(t.Context(), pgtest.URLWithoutVector(t))
		require.ErrorContains(t, err, "lacks the pgvector extension: install it")
	})
	t.Run("not allowed", func(t *testing.T) {
		_, err := postgres.Open(t.Context(), pgtest.URLUnprivileged(t))
		require.ErrorContains(t, err, `have a superuser run "CREATE EXTENSION vector"`)
	})
}

func TestSQLiteFilesArePrivate(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "data")
	opener(func() (*store.DB, error) { return sqlite.Open(t.Context(), dir) }).must(t)
	files, err := filepath.Glob(filepath.Join(dir, "*"))
	require.NoError(t, err)
	require.Contains(t, files, filepath.Join(dir, sqlite.FileName+"-wal"))
	for _, file := range append(files, dir) {
		info, err := os.Stat(file)
		require.NoError(t, err)
		assert.Zero(t, info.Mode().Perm()&0o077, file)
	}
}

// keysOf lists each table as "name: primary key", from the database's own catalogue.
var keysOf = map[string]string{
	"sqlite": `SELECT t.name || ': ' || COALESCE((SELECT group_concat(name, ', ' ORDER BY pk) FROM pragma_table_info(t.name) WHERE pk > 0), '')
		FROM sqlite_schema t WHERE type = 'table' AND name NOT LIKE 'sqlite_stat%'`,
	"postgres": `SELECT relname || ': ' || COALESCE((SELECT substring(pg_get_constraintdef(k.oid) FROM '\((.*)\)') FROM pg_constraint k
		WHERE conrelid = c.oid AND contype = 'p'), '') FROM pg_class c WHERE relkind = 'r' AND relnamespace = current_schema()::regnamespace`,
}

func TestTheInventoryListsEveryTable(t *testing.T) {
	eachDatabase(t, func(t *testing.T, open opener) {
		db := open.must(t)
		tables, err := store.Column[string](t.Context(), db.Direct(), keysOf[db.Name()])
		require.NoError(t, err)
		assert.Len(t, tables, len(store.Inventory))
		for _, described := range tables {
			name, key, _ := strings.Cut(described, ": ")
			i := slices.IndexFunc(store.Inventory, func(table store.Table) bool { return table.Name == name })
			require.GreaterOrEqual(t, i, 0, "add %s to store.Inventory, or erasure will miss it", name)
			if table := store.Inventory[i]; table.Erasure == store.Global {
				assert.False(t, strings.HasPrefix(key, "scope_id"), "%s has rows of a scope, so it is not global", name)
			} else {
				assert.Equal(t, strings.Join(append([]string{"scope_id"}, table.Key...), ", "), key, name)
			}
		}
	})
}

func TestAFailedWriteLeavesNothingAndAReadSeesOneMoment(t *testing.T) {
	eachDatabase(t, func(t *testing.T, open opener) {
		ctx, db := t.Context(), open.must(t)
		put := func(value string, outcome error) error {
			return db.Write(ctx, func(tx store.Tx) error {
				return cmp.Or(working.Put(ctx, tx, ada, memory.StateEntry{Key: "k", Value: value, UpdatedAt: noon}), outcome)
			})
		}
		get := func(tx store.Tx) string {
			entry, _, err := working.Get(ctx, tx, ada, "", "k", noon)
			require.NoError(t, err)
			return entry.Value
		}
		require.NoError(t, put("first", nil))
		require.ErrorIs(t, put("lost", assert.AnError), assert.AnError)
		require.NoError(t, db.Read(ctx, func(tx store.Tx) error {
			assert.Equal(t, "first", get(tx))
			require.NoError(t, put("second", nil))
			assert.Equal(t, "first", get(tx))
			return nil
		}))
		assert.Equal(t, "second", get(db.Direct()))
	})
}

func TestAScopeHasOneWriterAtATimeAcrossReplicas(t *testing.T) {
	eachDatabase(t, func(t *testing.T, open opener) {
		ctx, replicas := t.Context(), []*store.DB{open.must(t), open.must(t)}
		var writers sync.WaitGroup
		for i := range 40 {
			writers.Go(func() {
				assert.NoError(t, replicas[i%2].Write(ctx, func(tx store.Tx) error {
					scope, err := control.LockScope(ctx, tx, ada)
					scope.NextID()
					return cmp.Or(err, control.SaveScope(ctx, tx, scope))
				}))
			})
		}
		writers.Wait()
		scope, _, err := control.GetScope(ctx, replicas[0].Direct(), ada)
		require.NoError(t, err)
		assert.EqualValues(t, 40, scope.LastID)
	})
}
