// Package pending measures the work that waits, in every scope. Each query reads a partial index
// that holds only such work, and stops at RowLimit, so its cost does not grow with the database.
package pending

import (
	"context"
	"time"

	"github.com/carryover-memory/carryover/internal/store"
)

// RowLimit is how many rows a measure looks at. Beyond it, the measure is a lower bound.
const RowLimit = 10_000

// Measure is the backlog of one kind of work.
type Measure struct {
	Items  int64
	Oldest time.Time // zero if nothing waits
}

// Work is all that waits.
type Work struct {
	Embedding, Digestion, Facts, Documents Measure
	// Erasures counts the scopes that await a purge or a scrub.
	Erasures int64
	// Retrying counts the conversations whose latest attempt at a digest failed.
	Retrying int64
	// Failed and Cancelled count the ranges that are parked.
	Failed, Cancelled int64
}

// Read measures the work that waits.
func Read(ctx context.Context, tx store.Tx) (w Work, err error) {
	for measure, rows := range map[*Measure]string{
		&w.Embedding: eventsAfter("embedded_seq"),
		&w.Digestion: eventsAfter("digested_seq"),
		&w.Facts:     "SELECT 1 AS items, recorded_at AS since FROM facts WHERE model = ''",
		&w.Documents: "SELECT 1 AS items, updated_at AS since FROM document_passages LEFT JOIN documents USING (scope_id, revision) WHERE model = ''",
	} {
		if _, err := tx.Row(ctx, []any{&measure.Items, store.Time(&measure.Oldest)},
			"SELECT COALESCE(SUM(items), 0), MIN(since) FROM ("+rows+" LIMIT ?) waiting", RowLimit); err != nil {
			return w, err
		}
	}
	if _, err := tx.Row(ctx, []any{&w.Erasures}, "SELECT COUNT(*) FROM (SELECT scope_id FROM scopes WHERE unscrubbed LIMIT ?) waiting", RowLimit); err != nil {
		return w, err
	}
	if _, err := tx.Row(ctx, []any{&w.Retrying}, `SELECT COUNT(*) FILTER (WHERE last_error <> '')
		FROM (SELECT last_error FROM conversations WHERE digested_seq < last_seq LIMIT ?) waiting`, RowLimit); err != nil {
		return w, err
	}
	_, err = tx.Row(ctx, []any{&w.Failed, &w.Cancelled}, `SELECT COUNT(*) FILTER (WHERE status = 'failed'), COUNT(*) FILTER (WHERE status = 'cancelled')
		FROM (SELECT status FROM digests WHERE status IN ('failed', 'cancelled') LIMIT ?) parked`, RowLimit)
	return w, err
}

// eventsAfter dates a conversation's backlog by its first event, since each failed attempt moves the time that it is due.
func eventsAfter(mark string) string {
	return "SELECT c.last_seq - c." + mark + " AS items, COALESCE(e.received_at, c.active_at) AS since FROM conversations c" +
		" LEFT JOIN events e ON e.scope_id = c.scope_id AND e.conversation = c.id AND e.seq = c." + mark + " + 1 WHERE c." + mark + " < c.last_seq"
}
