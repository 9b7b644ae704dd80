package semantic

import (
	"context"
	"time"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/memory"
)

const evidenceColumns = "conversation, event_id, seq, span_start, span_end"

func evidenceFields(e *memory.Evidence) []any {
	return []any{&e.Conversation, &e.EventID, &e.Seq, &e.Span.Start, &e.Span.End}
}

var statements = store.Rows[memory.Statement]{
	Table:   store.Statements,
	Columns: "fact_id, id, ends, source, stated_at, recorded_at, " + evidenceColumns,
	Fields: func(s *memory.Statement) []any {
		return append([]any{&s.FactID, &s.ID, &s.Ends, &s.Source, store.Time(&s.StatedAt), store.Time(&s.RecordedAt)}, evidenceFields(&s.Evidence)...)
	},
}

// InsertStatement adds to a fact's history.
func InsertStatement(ctx context.Context, tx store.Tx, scope store.ScopeID, statement memory.Statement) error {
	return statements.Insert(ctx, tx, scope, statement)
}

// Statements reads the statements about some facts, in no order.
func Statements(ctx context.Context, tx store.Tx, scope store.ScopeID, factIDs []string) ([]memory.Statement, error) {
	return statements.Select(ctx, tx, scope, "AND fact_id IN ?", factIDs)
}

// Admit makes a held fact's statements count from now, as statements of the fact
// intoID, which is either itself or one that it repeats.
func Admit(ctx context.Context, tx store.Tx, scope store.ScopeID, heldID, intoID string, now time.Time) error {
	if err := tx.Exec(ctx, "UPDATE statements SET fact_id = ?, recorded_at = ? WHERE scope_id = ? AND fact_id = ?",
		intoID, store.Time(&now), scope, heldID); err != nil {
		return err
	}
	return tx.Exec(ctx, "UPDATE decisions SET fact_id = ? WHERE scope_id = ? AND fact_id = ?", intoID, scope, heldID)
}

// MoveSpans keeps statements and decisions pointing at the same words after one
// span of an event's text was replaced by length bytes.
func MoveSpans(ctx context.Context, tx store.Tx, scope store.ScopeID, replaced memory.Evidence, length int) error {
	start, end := replaced.Span.Start, replaced.Span.End
	shift := length - (end - start)
	for _, table := range []store.Table{store.Statements, store.Decisions} {
		if err := tx.Exec(ctx, "UPDATE "+table.Name+` SET
			span_start = CASE WHEN span_start >= ? THEN span_start + ? WHEN span_start > ? THEN ? ELSE span_start END,
			span_end = CASE WHEN span_end >= ? THEN span_end + ? ELSE ? END
			WHERE scope_id = ? AND conversation = ? AND seq = ? AND span_end > ?`,
			end, shift, start, start, end, shift, start+length, scope, replaced.Conversation, replaced.Seq, start); err != nil {
			return err
		}
	}
	return nil
}

// Citation is a span of an event that states a fact, with the fact's status.
type Citation struct {
	FactID string
	Span   memory.Span
	Status memory.Status
}

// Citations finds the facts that one event states.
func Citations(ctx context.Context, tx store.Tx, scope store.ScopeID, conversation string, seq int64) ([]Citation, error) {
	return store.Query(ctx, tx, func(c *Citation) []any { return []any{&c.FactID, &c.Span.Start, &c.Span.End, &c.Status} },
		`SELECT fact_id, span_start, span_end, status FROM statements s JOIN facts f ON f.scope_id = s.scope_id AND f.id = s.fact_id
		WHERE s.scope_id = ? AND conversation = ? AND seq = ?`, scope, conversation, seq)
}
