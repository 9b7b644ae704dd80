package semantic

import (
	"context"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/memory"
)

// Labelled is what a current fact can be filtered by, together with one turn that stated it, if any did.
type Labelled struct {
	ID   string
	Kind memory.Kind
	Tags []string
	Data string

	Conversation int64 // 0 if no turn stated it
	TurnTags     []string
	TurnMetadata string
}

// EachLabelled streams the current facts, once for each statement of them. fn must not use tx.
func EachLabelled(ctx context.Context, tx store.Tx, scope store.ScopeID, fn func(Labelled)) error {
	var l Labelled
	return tx.Scan(ctx, []any{&l.ID, &l.Kind, store.JSON(&l.Tags), &l.Data, &l.Conversation, store.JSON(&l.TurnTags), &l.TurnMetadata},
		func() error { fn(l); return nil },
		`SELECT f.id, f.kind, f.tags, f.data, COALESCE(c.id, 0), COALESCE(e.tags, 'null'), COALESCE(e.metadata, '') FROM facts f
		LEFT JOIN statements s ON s.scope_id = :scope AND s.fact_id = f.id
		LEFT JOIN conversations c ON c.scope_id = :scope AND c.name = s.conversation
		LEFT JOIN events e ON e.scope_id = :scope AND e.conversation = c.id AND e.seq = s.seq
		WHERE f.scope_id = ? AND f.status = 'current'`, scope)
}
