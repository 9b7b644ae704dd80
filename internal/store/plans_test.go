package store_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/pgtest"
	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/internal/store/semantic"
	"github.com/carryover-memory/carryover/memory"
)

// rowsFetched counts what PostgreSQL reads of a table for a look-up, under the plan that it makes for any arguments.
func rowsFetched(t *testing.T, table store.Table, fill, lookUp func(store.Tx) error) (fetched int) {
	t.Helper()
	ctx := t.Context()
	require.NoError(t, oneConnection(t, pgtest.DirectURL(t)).Write(ctx, func(tx store.Tx) error {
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
	assert.Equal(t, 1, rowsFetched(t, store.Events, fill, func(tx store.Tx) error {
		_, err := episodic.SeqsByID(t.Context(), tx, ada, 1, []string{"7"})
		return err
	}), "by its id")
	assert.Equal(t, 2, rowsFetched(t, store.Events, fill, func(tx store.Tx) error {
		_, err := episodic.EventsAt(t.Context(), tx, ada, []episodic.Position{{Conversation: 1, Seq: 7}, {Conversation: 9, Seq: 8}})
		return err
	}), "by its position")
}

func TestReadingAFactDoesNotReadAllOfItsScopesStatements(t *testing.T) {
	t.Parallel()
	assert.Equal(t, 1, rowsFetched(t, store.Statements,
		func(tx store.Tx) (err error) {
			for n := int64(1); n <= 400 && err == nil; n++ {
				err = semantic.InsertStatement(t.Context(), tx, ada, memory.Statement{
					FactID: fmt.Sprint(n), ID: n, StatedAt: noon, RecordedAt: noon, Evidence: memory.Evidence{Conversation: "monday", Seq: n},
				})
			}
			return err
		},
		func(tx store.Tx) error {
			_, err := semantic.GetFacts(t.Context(), tx, ada, "7")
			return err
		}))
}
