package store_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/pgtest"
	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/postgres"
	"github.com/carryover-memory/carryover/memory"
)

const insertSetting = "INSERT INTO settings (name, value) VALUES (?, ?)"

func settingNames(t *testing.T, tx store.Tx) []string {
	t.Helper()
	return must(store.Column[string](t.Context(), tx, "SELECT name FROM settings ORDER BY name"))
}

// oneConnection makes every transaction meet what the one before left behind.
func oneConnection(t *testing.T, url string) *store.DB {
	t.Helper()
	return opener(func() (*store.DB, error) { return postgres.Open(t.Context(), pgtest.WithPoolSize(url, 1)) }).must(t)
}

func TestStatementsKeepTheirOrderAndTheValuesTheyWereGiven(t *testing.T) {
	conform(t, func(t *testing.T, tx store.Tx) {
		ctx, id, want := t.Context(), []byte{0}, [][]byte{}
		var generation int64
		for generation = range 200 {
			id[0] = byte(generation)
			want = append(want, []byte{byte(generation)})
			require.NoError(t, tx.Exec(ctx, "INSERT INTO scopes (scope_id, generation) VALUES (?, ?)", id, &generation))
		}
		assert.Equal(t, want, must(store.Column[[]byte](ctx, tx, "SELECT scope_id FROM scopes ORDER BY generation, scope_id DESC")))
		require.NoError(t, tx.Exec(ctx, "DELETE FROM scopes WHERE generation < ?", 150))
		assert.EqualValues(t, 50, must(tx.Affect(ctx, "DELETE FROM scopes WHERE generation >= ?", 0)))
	})
}

func TestAQueuedStatementThatFailsFailsItsTransaction(t *testing.T) {
	t.Parallel()
	ctx, db := t.Context(), oneConnection(t, pgtest.URL(t))
	faults := map[string]func(store.Tx) error{
		"a taken key":         func(tx store.Tx) error { return tx.Exec(ctx, insertSetting, "before", "") },
		"an unknown table":    func(tx store.Tx) error { return tx.Exec(ctx, "DELETE FROM nothing WHERE id = ?", 1) },
		"the wrong argument":  func(tx store.Tx) error { return tx.Exec(ctx, "DELETE FROM scopes WHERE listed = ?", []byte{7, 7}) },
		"a query that breaks": func(tx store.Tx) error { _, err := store.Column[int](ctx, tx, "SELECT 1 / ?", 0); return err },
	}
	sequels := map[string]func(store.Tx){
		"nothing":  func(store.Tx) {},
		"a query":  func(tx store.Tx) { _, _ = store.Column[string](ctx, tx, "SELECT name FROM settings") },
		"a count":  func(tx store.Tx) { _, _ = tx.Affect(ctx, insertSetting, "counted", "") },
		"a script": func(tx store.Tx) { _ = tx.Exec(ctx, "INSERT INTO settings VALUES ('scripted', '')") },
	}
	for fault, commit := range faults {
		for sequel, goOn := range sequels {
			err := db.Write(ctx, func(tx store.Tx) error { // as careless as can be
				_ = tx.Exec(ctx, insertSetting, "before", "")
				_ = commit(tx)
				goOn(tx)
				_ = tx.Exec(ctx, insertSetting, "after", "")
				return nil
			})
			require.Error(t, err, "%s, then %s", fault, sequel)
			require.NotErrorIs(t, err, memory.ErrUnavailable, "%s, then %s", fault, sequel)
			require.Empty(t, settingNames(t, db.Direct()), "%s, then %s", fault, sequel)
		}
	}
}

func TestAnAbandonedTransactionLeavesNothingForTheNext(t *testing.T) {
	t.Parallel()
	db := oneConnection(t, pgtest.URL(t))
	for i, sent := range []bool{false, true} {
		ctx, cancel := context.WithCancel(t.Context())
		require.Error(t, db.Write(ctx, func(tx store.Tx) error {
			require.NoError(t, tx.Exec(ctx, insertSetting, "lost", ""))
			if sent {
				assert.Contains(t, settingNames(t, tx), "lost")
			}
			cancel()
			return nil
		}))
		require.NoError(t, db.Write(t.Context(), func(tx store.Tx) error { return tx.Exec(t.Context(), insertSetting, fmt.Sprint(i), "") }))
	}
	assert.Equal(t, []string{"0", "1"}, settingNames(t, db.Direct()))
}

func TestAConnectionLostWithStatementsQueuedIsAnOutage(t *testing.T) {
	t.Parallel()
	ctx, url := t.Context(), pgtest.URL(t)
	db, other := oneConnection(t, url), oneConnection(t, url)
	err := db.Write(ctx, func(tx store.Tx) error {
		backend := must(store.Column[int](ctx, tx, "SELECT pg_backend_pid()"))[0]
		return errors.Join(tx.Exec(ctx, insertSetting, "lost", ""), other.Direct().Exec(ctx, "SELECT pg_terminate_backend(?::int, 60000)", backend))
	})
	require.ErrorIs(t, err, memory.ErrUnavailable)
	assert.Empty(t, settingNames(t, db.Direct()))
}
