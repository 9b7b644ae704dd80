package working

import (
	"context"
	"time"

	"github.com/carryover-memory/carryover/internal/document"
	"github.com/carryover-memory/carryover/internal/store"
)

var documentHeads = store.Rows[document.Document]{
	Table:   store.Documents,
	Columns: "revision, created_at, updated_at, expires_at, sliding_ttl, namespace, name",
	Fields: func(d *document.Document) []any {
		return []any{
			&d.Revision, store.Time(&d.CreatedAt), store.Time(&d.UpdatedAt), store.Time(&d.ExpiresAt), (*int64)(&d.SlidingTTL),
			namespaceField(&d.Namespace), &d.Key,
		}
	},
}

var documents = store.Rows[document.Document]{
	Table:   store.Documents,
	Columns: documentHeads.Columns + ", value",
	Fields:  func(d *document.Document) []any { return append(documentHeads.Fields(d), store.Bytes(&d.Value)) },
}

func namespaceField(n *document.Namespace) store.Field { return store.Bytes((*string)(n)) }

const unexpired = "(expires_at IS NULL OR expires_at > ?)"

// GetDocument reads a document that has not expired.
func GetDocument(ctx context.Context, tx store.Tx, scope store.ScopeID, namespace document.Namespace, key string, now time.Time) (document.Document, bool, error) {
	return documents.Find(ctx, tx, scope, "AND namespace = ? AND name = ? AND "+unexpired, namespaceField(&namespace), key, store.Time(&now))
}

// DocumentHeads reads some documents of a namespace, expired or not, without their values.
func DocumentHeads(ctx context.Context, tx store.Tx, scope store.ScopeID, namespace document.Namespace, keys []string) ([]document.Document, error) {
	return documentHeads.Select(ctx, tx, scope, "AND namespace = ? AND name IN ?", namespaceField(&namespace), keys)
}

// DocumentsAt reads documents by revision.
func DocumentsAt(ctx context.Context, tx store.Tx, scope store.ScopeID, revisions []int64) (map[int64]document.Document, error) {
	found := map[int64]document.Document{}
	err := documents.Each(ctx, tx, scope, func(d document.Document) error { found[d.Revision] = d; return nil }, "AND revision IN ?", revisions)
	return found, err
}

// InsertDocuments adds documents whose keys are free.
func InsertDocuments(ctx context.Context, tx store.Tx, scope store.ScopeID, added []document.Document) error {
	return documents.Insert(ctx, tx, scope, added...)
}

// DeleteDocuments removes documents by revision, with their passages.
func DeleteDocuments(ctx context.Context, tx store.Tx, scope store.ScopeID, revisions []int64) error {
	if len(revisions) == 0 {
		return nil
	}
	if err := store.DocumentPassages.Delete(ctx, tx, scope, "AND revision IN ?", revisions); err != nil {
		return err
	}
	return store.Documents.Delete(ctx, tx, scope, "AND revision IN ?", revisions)
}

// DeleteExpiredDocuments removes up to limit documents whose time has run out.
func DeleteExpiredDocuments(ctx context.Context, tx store.Tx, scope store.ScopeID, now time.Time, limit int) error {
	expired, err := store.Column[int64](ctx, tx, "SELECT revision FROM documents WHERE scope_id = ? AND expires_at <= ? LIMIT ?", scope, store.Time(&now), limit)
	if err != nil {
		return err
	}
	return DeleteDocuments(ctx, tx, scope, expired)
}

// RenewDocuments starts sliding lifetimes again from a moment when the documents were alive.
func RenewDocuments(ctx context.Context, tx store.Tx, scope store.ScopeID, revisions []int64, from time.Time) error {
	return tx.Exec(ctx, "UPDATE documents SET expires_at = sliding_ttl / 1000 + ? WHERE scope_id = ? AND revision IN ? AND expires_at < sliding_ttl / 1000 + ?",
		store.Time(&from), scope, revisions, store.Time(&from))
}

// Shelf is the documents of a scope that are under a namespace, and alive at some moment.
type Shelf struct {
	Scope store.ScopeID
	Root  document.Namespace
	Now   time.Time
}

// after completes a SELECT from the shelf's documents, which it calls d.
func (s Shelf) after(selection string, args ...any) *store.Filter {
	query := &store.Filter{Clause: selection, Args: args}
	query.Then("FROM documents d WHERE d.scope_id = ? AND "+unexpired, s.Scope, store.Time(&s.Now))
	query.And(s.Root != "", "namespace >= ? AND namespace < ?", namespaceField(&s.Root), namespaceField(new(s.Root.End())))
	return query
}

// EachNamespace streams the namespaces that hold the shelf's documents, in order.
func (s Shelf) EachNamespace(ctx context.Context, tx store.Tx, fn func(document.Namespace) error) error {
	var namespace document.Namespace
	query := s.after("SELECT DISTINCT namespace")
	return tx.Scan(ctx, []any{namespaceField(&namespace)}, func() error { return fn(namespace) }, query.Clause+" ORDER BY namespace", query.Args...)
}
