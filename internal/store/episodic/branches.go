package episodic

import (
	"context"
	"strings"

	"github.com/carryover-memory/carryover/internal/store"
)

// Cut records that the events from FromSeq on were taken out of a history.
type Cut struct {
	Position
	FromSeq int64
}

var cuts = store.Rows[Cut]{
	Table:   store.Cuts,
	Columns: "conversation, seq, from_seq",
	Fields:  func(c *Cut) []any { return []any{&c.Conversation, &c.Seq, &c.FromSeq} },
}

// HideSuffix takes the events from a position on out of the history, and counts them.
func HideSuffix(ctx context.Context, tx store.Tx, scope store.ScopeID, from Position) (int64, error) {
	return tx.Affect(ctx, "UPDATE events SET standing = ? WHERE scope_id = ? AND conversation = ? AND seq >= ? AND "+live,
		Hidden, scope, from.Conversation, from.Seq)
}

// DiscardSuffix takes the hidden events from a position on out of memory too, and counts them.
func DiscardSuffix(ctx context.Context, tx store.Tx, scope store.ScopeID, from Position) (int64, error) {
	if err := store.Passages.Delete(ctx, tx, scope, "AND conversation = ? AND seq >= ?", from.Conversation, from.Seq); err != nil {
		return 0, err
	}
	return tx.Affect(ctx, "UPDATE events SET standing = ? WHERE scope_id = ? AND conversation = ? AND seq >= ? AND standing = ?",
		Discarded, scope, from.Conversation, from.Seq, Hidden)
}

// LastForked returns the last of a conversation's events that a fork took, or 0.
func LastForked(ctx context.Context, tx store.Tx, scope store.ScopeID, name string) (seq int64, err error) {
	_, err = tx.Row(ctx, []any{&seq}, "SELECT COALESCE(MAX(forked_at_seq), 0) FROM conversations WHERE scope_id = ? AND forked_from = ?", scope, name)
	return seq, err
}

// InsertCut records a cut.
func InsertCut(ctx context.Context, tx store.Tx, scope store.ScopeID, cut Cut) error {
	return cuts.Insert(ctx, tx, scope, cut)
}

// CutsBetween reads the cuts after one sequence and up to another, in order.
func CutsBetween(ctx context.Context, tx store.Tx, scope store.ScopeID, conversation, after, through int64) ([]Cut, error) {
	return cuts.Select(ctx, tx, scope, "AND conversation = ? AND seq > ? AND seq <= ? ORDER BY seq", conversation, after, through)
}

// AnyCut reports whether any event of a range, inclusive, is out of the history.
func AnyCut(ctx context.Context, tx store.Tx, scope store.ScopeID, conversation, from, to int64) (bool, error) {
	_, found, err := eventSizes.Find(ctx, tx, scope, "AND conversation = ? AND seq BETWEEN ? AND ? AND NOT "+live+" LIMIT 1", conversation, from, to)
	return found, err
}

// CopyHistory gives a fork the events and summaries up to a position. The events keep their sequences and their origin, and get no passages.
func CopyHistory(ctx context.Context, tx store.Tx, scope store.ScopeID, through Position, fork int64) error {
	copyRows := func(table store.Table, columns, condition string) error {
		return tx.Exec(ctx, "INSERT INTO "+table.Name+" (scope_id, conversation, "+columns+") SELECT scope_id, CAST(? AS BIGINT), "+columns+
			" FROM "+table.Name+" WHERE scope_id = ? AND conversation = ? AND "+condition, fork, scope, through.Conversation, through.Seq)
	}
	if err := copyRows(store.Events, eventColumns+", payload", "seq <= ? AND "+live); err != nil {
		return err
	}
	return copyRows(store.Summaries, strings.TrimPrefix(summaries.Columns, "conversation, "), "to_seq <= ?")
}
