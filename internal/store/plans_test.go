package store_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/pgtest"
	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/control"
	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/internal/store/semantic"
	"github.com/carryover-memory/carryover/memory"
)

// rowsFetched counts what PostgreSQL reads of a table for a look-up, under the plan that it makes for any arguments.
func rowsFetched(t *testing.T, url string, table store.Table, fill, lookUp func(store.Tx) error) (fetched int) {
	t.Helper()
	ctx := t.Context()
	require.NoError(t, oneConnection(t, url).Write(ctx, func(tx store.Tx) error {
		count := func() int {
			return must(store.Column[int](ctx, tx, "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relid = to_regclass(?)", table.Name))[0]
		}
		require.NoError(t, fill(tx))
		require.NoError(t, tx.Exec(ctx, "ANALYZE "+table.Name+"; SET LOCAL plan_cache_mode = force_generic_plan"))
		before := count()
		err := lookUp(tx)
		fetched = count() - before
		return err
	}))
	return fetched
}

func TestFindingAnEventDoesNotReadItsLongConversation(t *testing.T) {
	t.Parallel()
	var events []episodic.Event
	for n := range int64(3000) {
		long := episodic.Event{ConversationID: 1, OriginID: 1, Standing: episodic.Live, Event: memory.Event{Seq: n + 1, ID: fmt.Sprint(n), Time: noon, Received: noon}}
		short := long
		short.ConversationID = n + 2
		events = append(events, long, short)
	}
	fill := func(tx store.Tx) error {
		return errors.Join(episodic.SaveConversation(t.Context(), tx, ada, head(1, noon)), episodic.InsertEvents(t.Context(), tx, ada, events))
	}
	assert.Equal(t, 1, rowsFetched(t, pgtest.DirectURL(t), store.Events, fill, func(tx store.Tx) error {
		_, err := episodic.SeqsByID(t.Context(), tx, ada, 1, []string{"7"})
		return err
	}), "by its id")
	assert.Equal(t, 2, rowsFetched(t, pgtest.DirectURL(t), store.Events, fill, func(tx store.Tx) error {
		_, err := episodic.EventsAt(t.Context(), tx, ada, []episodic.Position{{Conversation: 1, Seq: 7}, {Conversation: 9, Seq: 8}})
		return err
	}), "by its position")
}

// statedFacts stores 400 facts, each with a statement, in the scopes that owner gives for their numbers.
func statedFacts(t *testing.T, owner func(n int64) store.ScopeID) func(store.Tx) error {
	t.Helper()
	return func(tx store.Tx) (err error) {
		for n := int64(1); n <= 400 && err == nil; n++ {
			id := fmt.Sprint(n)
			err = errors.Join(
				semantic.InsertFact(t.Context(), tx, owner(n), semantic.Indexed{Fact: memory.Fact{ID: id, StatedAt: noon, RecordedAt: noon, ChangedAt: noon}}),
				semantic.InsertStatement(t.Context(), tx, owner(n), memory.Statement{
					FactID: id, ID: n, StatedAt: noon, RecordedAt: noon, Evidence: memory.Evidence{Conversation: "monday", Seq: n},
				}))
		}
		return err
	}
}

func TestReadingAFactDoesNotReadAllOfItsScope(t *testing.T) {
	t.Parallel()
	fill := statedFacts(t, func(int64) store.ScopeID { return ada })
	for _, table := range []store.Table{store.Facts, store.Statements} {
		assert.Equal(t, 1, rowsFetched(t, pgtest.DirectURL(t), table, fill, func(tx store.Tx) error {
			_, err := semantic.GetFacts(t.Context(), tx, ada, "7", "7")
			return err
		}), table.Name)
	}
}

func TestReadingAScopeDoesNotReadAllTheOthers(t *testing.T) {
	t.Parallel()
	owner := func(n int64) store.ScopeID { return control.ScopeName{Name: fmt.Sprint(n)}.ID() }
	for way, url := range map[string]string{"direct": pgtest.DirectURL(t), "pooled": pgtest.PooledURL(t)} {
		assert.Equal(t, 1, rowsFetched(t, url, store.Statements, statedFacts(t, owner), func(tx store.Tx) error {
			_, err := store.Column[int64](t.Context(), tx, "SELECT stated_at FROM statements WHERE scope_id = ?", owner(7))
			return err
		}), way)
	}
}

func TestListingAUsersDigestsDoesNotReadEveryUser(t *testing.T) {
	t.Parallel()
	fill := func(tx store.Tx) (err error) {
		for n := 0; n < 1000 && err == nil; n++ {
			user := control.ScopeName{Tenant: "shop", Kind: control.UserScope, Name: fmt.Sprint(n)}
			err = errors.Join(control.List(t.Context(), tx, user), episodic.SaveConversation(t.Context(), tx, user.ID(), head(1, noon)),
				episodic.InsertDigest(t.Context(), tx, user.ID(), episodic.Digest{Conversation: 1, EndedAt: noon}))
		}
		return err
	}
	assert.Equal(t, 1, rowsFetched(t, pgtest.DirectURL(t), store.Table{Name: "scope_directory"}, fill, func(tx store.Tx) error {
		listed, err := episodic.ListDigests(t.Context(), tx, episodic.Selection{Tenants: []string{"shop"}, User: "7"}, "", episodic.Ref{}, 0, 10)
		assert.Len(t, listed, 1)
		return err
	}))
}
