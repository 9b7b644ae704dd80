package episodic

import (
	"context"
	"database/sql"
	"time"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/memory"
)

// Passage is a searchable part of an event.
type Passage struct {
	Position
	Part       int
	Span       memory.Span
	Role       memory.Role
	Speaker    string
	Time       time.Time
	Importance float64
	Tags       []string // of part 0 alone, like the metadata
	Metadata   string
	Revision   int64 // the scope's, when the row last changed
	Terms      []byte
	Model      string // empty until it is embedded
	Vector     []byte // quantized
}

var passages = store.Rows[Passage]{
	Table:   store.Passages,
	Columns: "conversation, seq, part, span_start, span_end, entry, revision, model, vector",
	Fields: func(p *Passage) []any {
		return []any{&p.Conversation, &p.Seq, &p.Part, &p.Span.Start, &p.Span.End, entryField{p}, &p.Revision, &p.Model, &p.Vector}
	},
}

// SavePassages adds or overwrites passages.
func SavePassages(ctx context.Context, tx store.Tx, scope store.ScopeID, rows []Passage) error {
	return passages.Save(ctx, tx, scope, rows...)
}

// EachPassageSince streams the passages that changed after a revision, with only the vectors of one model.
// fn must not use tx, nor keep the passage's slices.
func EachPassageSince(ctx context.Context, tx store.Tx, scope store.ScopeID, revision int64, model string, fn func(*Passage) error) error {
	var (
		p             Passage
		entry, vector sql.RawBytes
	)
	return tx.Scan(ctx, []any{&entry, &vector}, func() error {
		if err := p.unpack(entry); err != nil {
			return err
		}
		p.Vector = vector
		return fn(&p)
	}, "SELECT entry, CASE WHEN model = ? THEN vector END FROM passages WHERE scope_id = ? AND revision > ?", model, scope, revision)
}

// UnembeddedPassages returns the first passages after a position that lack a vector from the model.
func UnembeddedPassages(ctx context.Context, tx store.Tx, scope store.ScopeID, after Position, model string, limit int) ([]Passage, error) {
	return passages.Select(ctx, tx, scope, "AND conversation = ? AND seq > ? AND model <> ? ORDER BY seq, part LIMIT ?",
		after.Conversation, after.Seq, model, limit)
}

// ReembedAll makes every conversation, in every scope, wait for vectors again.
func ReembedAll(ctx context.Context, tx store.Tx) error {
	return tx.Exec(ctx, "UPDATE conversations SET embedded_seq = 0 WHERE embedded_seq > 0")
}

// ConversationsAmong returns the ids of the conversations that have one of the names and one of the agents. An empty list allows any.
func ConversationsAmong(ctx context.Context, tx store.Tx, scope store.ScopeID, names, agents []string) ([]int64, error) {
	var f store.Filter
	f.Then("SELECT id FROM conversations WHERE scope_id = ?", scope)
	f.And(len(names) > 0, "name IN ?", names)
	f.And(len(agents) > 0, "agent IN ?", agents)
	return store.Column[int64](ctx, tx, f.Clause, f.Args...)
}

// CountPassagesSince counts, up to a limit, the passages that changed after a revision.
func CountPassagesSince(ctx context.Context, tx store.Tx, scope store.ScopeID, revision, limit int64) (count int64, err error) {
	_, err = tx.Row(ctx, []any{&count}, "SELECT COUNT(*) FROM (SELECT 1 FROM passages WHERE scope_id = ? AND revision > ? LIMIT ?) changed", scope, revision, limit)
	return count, err
}
