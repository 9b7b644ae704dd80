package working

import (
	"context"

	"github.com/carryover-memory/carryover/internal/store"
)

// DocumentPassage is a searchable part of a document's indexed text.
type DocumentPassage struct {
	Revision int64 // the document's
	Part     int
	Text     string
	Terms    []byte
	Model    string // empty while it has no vector
	Vector   []float32
}

// InsertDocumentPassages adds passages, with or without vectors.
func InsertDocumentPassages(ctx context.Context, tx store.Tx, scope store.ScopeID, passages []DocumentPassage) error {
	return store.Rows[DocumentPassage]{
		Table:   store.DocumentPassages,
		Columns: "revision, part, model, embedding, terms, text",
		Fields: func(p *DocumentPassage) []any {
			var embedding any
			if p.Model != "" {
				embedding = tx.Vector(p.Vector)
			}
			return []any{p.Revision, p.Part, p.Model, embedding, p.Terms, p.Text}
		},
	}.Insert(ctx, tx, scope, passages...)
}

// Candidate is a document that a search may return.
type Candidate struct {
	Revision int64
	Size     int
	Score    *float64
}

func candidateFields(c *Candidate) []any { return []any{&c.Revision, &c.Size, &c.Score} }

// Newest lists the shelf's documents, the last written first. A limit of 0 lists them all.
func (s Shelf) Newest(ctx context.Context, tx store.Tx, limit int) ([]Candidate, error) {
	query := s.after("SELECT revision, LENGTH(value), NULL")
	query.Then("ORDER BY revision DESC")
	if limit > 0 {
		query.Then("LIMIT ?", limit)
	}
	return store.Query(ctx, tx, candidateFields, query.Clause, query.Args...)
}

// Similar lists all the shelf's documents, each with the cosine of its best passage that has a vector from the model.
func (s Shelf) Similar(ctx context.Context, tx store.Tx, model string, vector []float32) ([]Candidate, error) {
	query := s.after(`SELECT revision, LENGTH(value), (SELECT MAX(inner_product(embedding, ?)) FROM document_passages p
		WHERE p.scope_id = :scope AND p.revision = d.revision AND model = ?)`, tx.Vector(vector), model)
	return store.Query(ctx, tx, candidateFields, query.Clause, query.Args...)
}

// EachPassageWithout streams the terms of the shelf's passages that have no vector from the model: all of them, if it is empty.
func (s Shelf) EachPassageWithout(ctx context.Context, tx store.Tx, model string, fn func(DocumentPassage)) error {
	var p DocumentPassage
	query := s.after("SELECT revision, part, terms FROM document_passages WHERE scope_id = ? AND revision IN (SELECT revision", s.Scope)
	query.Then(")")
	query.And(model != "", "model <> ?", model)
	return tx.Scan(ctx, []any{&p.Revision, &p.Part, &p.Terms}, func() error { fn(p); return nil }, query.Clause, query.Args...)
}

// UnembeddedDocumentPassages reads the text of some passages that have no vector.
func UnembeddedDocumentPassages(ctx context.Context, tx store.Tx, scope store.ScopeID, limit int) ([]DocumentPassage, error) {
	return store.Query(ctx, tx, func(p *DocumentPassage) []any { return []any{&p.Revision, &p.Part, &p.Text} },
		"SELECT revision, part, text FROM document_passages WHERE scope_id = ? AND model = '' LIMIT ?", scope, limit)
}

// ScopesWithUnembeddedDocuments finds scopes that have such passages.
func ScopesWithUnembeddedDocuments(ctx context.Context, tx store.Tx, limit int) ([]store.ScopeID, error) {
	return store.Column[store.ScopeID](ctx, tx, "SELECT DISTINCT scope_id FROM document_passages WHERE model = '' LIMIT ?", limit)
}

// SaveDocumentVector gives a passage its vector, unless its document has changed or gone.
func SaveDocumentVector(ctx context.Context, tx store.Tx, scope store.ScopeID, p DocumentPassage) error {
	return tx.Exec(ctx, "UPDATE document_passages SET model = ?, embedding = ? WHERE scope_id = ? AND revision = ? AND part = ?",
		p.Model, tx.Vector(p.Vector), scope, p.Revision, p.Part)
}

// ReembedDocuments makes every passage, in every scope, whose vector is not from the model wait for one.
func ReembedDocuments(ctx context.Context, tx store.Tx, model string) error {
	return tx.Exec(ctx, "UPDATE document_passages SET model = '', embedding = NULL WHERE model NOT IN ('', ?)", model)
}
