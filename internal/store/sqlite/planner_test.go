package sqlite

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/store"
)

func TestThePlannerSeeksWithinAScope(t *testing.T) {
	db, err := Open(t.Context(), t.TempDir())
	require.NoError(t, err)
	defer db.Close()
	const in = " IN (SELECT value FROM json_each('[]'))"
	for query, index := range map[string]string{
		"SELECT * FROM facts WHERE scope_id = 1 AND lineage" + in + " ORDER BY id":                         "facts_by_lineage",
		"SELECT * FROM facts WHERE scope_id = 1 AND status <> 'current'":                                   "facts_not_current",
		"SELECT * FROM facts WHERE scope_id = 1 AND manifest <> '{}' ORDER BY id":                          "facts_with_manifest",
		"SELECT * FROM facts WHERE scope_id = 1 AND model = '' LIMIT 5":                                    "facts_unembedded",
		"SELECT * FROM statements WHERE scope_id = 1 AND conversation = 'c' AND seq = 1":                   "statements_by_event",
		"SELECT * FROM decisions WHERE scope_id = 1 AND fact_id" + in + " ORDER BY id DESC LIMIT 5":        "decisions_by_fact",
		"SELECT SUM(last_seq) FROM conversations WHERE scope_id = 1 AND digested_seq < last_seq":           "conversations_undigested",
		"SELECT seq FROM events WHERE scope_id = 1 AND conversation = 1 AND standing = 'live' AND id" + in: "events_by_id",
	} {
		var unused int
		steps, err := store.Query(t.Context(), db.Direct(), func(step *string) []any { return []any{&unused, &unused, &unused, step} }, "EXPLAIN QUERY PLAN "+query)
		require.NoError(t, err)
		assert.Contains(t, steps[0], index, query)
	}
}
