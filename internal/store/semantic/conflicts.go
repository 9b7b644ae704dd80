package semantic

import (
	"context"

	"github.com/carryover-memory/carryover/internal/store"
)

type conflict struct{ fact, other string }

var conflicts = store.Rows[conflict]{
	Table:   store.Conflicts,
	Columns: "fact_id, other_id",
	Fields:  func(c *conflict) []any { return []any{&c.fact, &c.other} },
}

// LinkConflict records that two facts may contradict each other.
func LinkConflict(ctx context.Context, tx store.Tx, scope store.ScopeID, a, b string) error {
	return conflicts.Save(ctx, tx, scope, conflict{a, b}, conflict{b, a})
}

// ClearConflicts removes every link to or from some facts.
func ClearConflicts(ctx context.Context, tx store.Tx, scope store.ScopeID, ids ...string) error {
	return store.Conflicts.Delete(ctx, tx, scope, "AND (fact_id IN ? OR other_id IN ?)", ids, ids)
}
