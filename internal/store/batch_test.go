package store_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/pgtest"
	"github.com/carryover-memory/carryover/internal/store"
)

// queueNames collects the names of the settings among some, and stops after so many.
func queueNames(b *store.Batch, most int, among ...string) *[]string {
	var (
		name  string
		names []string
	)
	b.Scan([]any{&name}, func() error {
		if names = append(names, name); len(names) == most {
			return store.ErrStop
		}
		return nil
	}, "SELECT name FROM settings WHERE name IN ? ORDER BY name", among)
	return &names
}

func TestEachQueryOfABatchGetsItsOwnRows(t *testing.T) {
	conform(t, func(t *testing.T, tx store.Tx) {
		for _, name := range []string{"a", "b", "c"} {
			require.NoError(t, tx.Exec(t.Context(), insertSetting, name, ""))
		}
		var b store.Batch
		none, stopped, whole, noneAgain := queueNames(&b, 9), queueNames(&b, 1, "a", "b"), queueNames(&b, 9, "b", "c"), queueNames(&b, 9, "z")
		for range 2 { // the second finds it empty
			require.NoError(t, tx.Run(t.Context(), &b))
			assert.Equal(t, [][]string{nil, {"a"}, {"b", "c"}, nil}, [][]string{*none, *stopped, *whole, *noneAgain})
		}
		assert.Len(t, settingNames(t, tx), 3)
	})
}

func TestAQueryThatFailsFailsItsBatchWhereverItStands(t *testing.T) {
	t.Parallel()
	ctx, db := t.Context(), oneConnection(t, pgtest.URL(t))
	for broken := range 3 {
		err := db.Read(ctx, func(tx store.Tx) error {
			var b store.Batch
			for i := range 3 {
				b.Scan([]any{new(int)}, func() error { return nil }, "SELECT 1 / ?", i-broken)
			}
			return tx.Run(ctx, &b)
		})
		require.ErrorContains(t, err, "division by zero", "query %d", broken)
		require.Empty(t, settingNames(t, db.Direct()))
	}
}

func TestASnapshotHasEndedWhenItsConnectionIsNextUsed(t *testing.T) {
	t.Parallel()
	db := oneConnection(t, pgtest.DirectURL(t))
	backends := map[int]bool{}
	for range 50 {
		ctx, cancel := context.WithCancel(t.Context())
		require.NoError(t, db.Read(ctx, func(tx store.Tx) error {
			backends[must(store.Column[int](ctx, tx, "SELECT pg_backend_pid()"))[0]] = true
			return nil
		}))
		cancel()
		require.NoError(t, db.Direct().Exec(t.Context(), "DELETE FROM settings WHERE name = ?", "which a snapshot would refuse"))
	}
	assert.Len(t, backends, 1, "the connection is kept")
}
