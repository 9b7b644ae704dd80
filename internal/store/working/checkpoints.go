package working

import (
	"bytes"
	"context"
	"database/sql/driver"
	"time"

	"github.com/carryover-memory/carryover/internal/checkpoint"
	"github.com/carryover-memory/carryover/internal/store"
)

const linkColumns = "namespace, id, parent, hidden, run_id, versions, inlined, delta_channels"

func linkFields(l *checkpoint.Link) []any {
	return []any{&l.Namespace, &l.ID, &l.Parent, &l.Hidden, &l.RunID, store.JSON(&l.Versions), inlineField{&l.Inline}, store.JSON(&l.DeltaChannels)}
}

type inlineField struct{ values *checkpoint.Inline }

func (f inlineField) Value() (driver.Value, error) { return f.values.Encode(), nil }

func (f inlineField) Scan(src any) (err error) {
	encoded, _ := src.([]byte) // NULL is none
	*f.values, err = checkpoint.DecodeInline(bytes.Clone(encoded))
	return err
}

var links = store.Rows[checkpoint.Link]{Table: store.Checkpoints, Columns: linkColumns, Fields: linkFields}

// CheckpointRow is a checkpoint as far as it has been read.
type CheckpointRow struct {
	checkpoint.Checkpoint
	ThreadID int64
	Size     int // in bytes, of the parts that have been measured
}

var checkpoints = store.Rows[CheckpointRow]{
	Table:   store.Checkpoints,
	Columns: "thread, " + linkColumns + ", metadata, body_type, body",
	Fields: func(r *CheckpointRow) []any {
		return append(append([]any{&r.ThreadID}, linkFields(&r.Link)...), store.Bytes(&r.Metadata), &r.Body.Type, &r.Body.Data)
	},
}

// Checkpoint reads a checkpoint without its values and writes: the latest, if the id is empty.
func (t Thread) Checkpoint(ctx context.Context, tx store.Tx, ref checkpoint.Ref) (checkpoint.Checkpoint, bool, error) {
	var query store.Filter
	query.Then("AND thread = ? AND namespace = ? AND NOT hidden", t.ID, ref.Namespace)
	query.And(ref.ID != "", "id = ?", ref.ID)
	row, found, err := checkpoints.Find(ctx, tx, t.Scope, query.Clause+" ORDER BY id DESC LIMIT 1", query.Args...)
	row.Thread = t.Name
	return row.Checkpoint, found, err
}

// Bodies reads the bodies of some checkpoints.
func (t Thread) Bodies(ctx context.Context, tx store.Tx, refs []checkpoint.Ref) (map[checkpoint.Ref]checkpoint.Value, error) {
	var (
		ref    checkpoint.Ref
		body   checkpoint.Value
		bodies = map[checkpoint.Ref]checkpoint.Value{}
	)
	namespaces, ids := partsOf(refs)
	err := tx.Scan(ctx, []any{&ref.Namespace, &ref.ID, &body.Type, &body.Data}, func() error { bodies[ref] = body; return nil },
		"SELECT namespace, id, body_type, body FROM checkpoints WHERE scope_id = ? AND thread = ? AND namespace IN ? AND id IN ?", t.Scope, t.ID, namespaces, ids)
	return bodies, err
}

// partsOf gives two lists to test a key against. They match more than the refs only if namespaces share an id.
func partsOf(refs []checkpoint.Ref) (namespaces, ids []string) {
	for i, ref := range refs {
		if i == 0 || ref.Namespace != refs[i-1].Namespace {
			namespaces = append(namespaces, ref.Namespace)
		}
		ids = append(ids, ref.ID)
	}
	return namespaces, ids
}

// CheckpointQuery selects checkpoints. Fields left empty select all.
type CheckpointQuery struct {
	Thread     string
	Namespace  *string
	ID, Before string
}

// CheckpointPosition is a place in the order of EachCheckpoint. The zero value is the start.
type CheckpointPosition struct {
	checkpoint.Ref
	ThreadID int64
}

// EachCheckpoint streams checkpoints, the greatest id first, without their bodies, values and writes. The size counts the body.
func EachCheckpoint(ctx context.Context, tx store.Tx, scope store.ScopeID, q CheckpointQuery, now time.Time, after CheckpointPosition, limit int, fn func(CheckpointRow) error) error {
	var query store.Filter
	query.Then("SELECT (SELECT name FROM threads t WHERE t.scope_id = :scope AND t.id = c.thread), thread, metadata,")
	query.Then("LENGTH(versions) + COALESCE(LENGTH(inlined), 0) + LENGTH(delta_channels) + COALESCE(LENGTH(metadata), 0) + COALESCE(LENGTH(body), 0), " + linkColumns)
	query.Then("FROM checkpoints c WHERE scope_id = ? AND NOT hidden", scope)
	query.And(q.Thread != "", "thread = (SELECT id FROM threads WHERE scope_id = ? AND name = ? AND "+unexpired+")", scope, q.Thread, store.Time(&now))
	query.And(q.Thread == "", "thread IN (SELECT id FROM threads WHERE scope_id = ? AND "+unexpired+")", scope, store.Time(&now))
	query.And(q.Namespace != nil, "namespace = ?", q.Namespace)
	query.And(q.ID != "", "id = ?", q.ID)
	query.And(q.Before != "", "id < ?", q.Before)
	query.And(after.ID != "", "id <= ? AND (id, thread, namespace) < (?, ?, ?)", after.ID, after.ID, after.ThreadID, after.Namespace)
	query.Then("ORDER BY id DESC, thread DESC, namespace DESC LIMIT ?", limit)
	var row CheckpointRow
	fields := append([]any{&row.Thread, &row.ThreadID, store.Bytes(&row.Metadata), &row.Size}, linkFields(&row.Link)...)
	return tx.Scan(ctx, fields, func() error { return fn(row) }, query.Clause, query.Args...)
}

// LinksFrom reads a checkpoint's link and those with the next lesser ids, which its ancestors are likely to be among.
func (t Thread) LinksFrom(ctx context.Context, tx store.Tx, ref checkpoint.Ref, limit int) ([]checkpoint.Link, error) {
	return links.Select(ctx, tx, t.Scope, "AND thread = ? AND namespace = ? AND id <= ? ORDER BY id DESC LIMIT ?", t.ID, ref.Namespace, ref.ID, limit)
}

// Tree reads all the thread's links, and which values it has.
func (t Thread) Tree(ctx context.Context, tx store.Tx) (tree checkpoint.Tree, err error) {
	if tree.Sizes, err = t.valueSizes(ctx, tx, ""); err != nil {
		return tree, err
	}
	tree.Links = map[checkpoint.Ref]checkpoint.Link{}
	err = links.Each(ctx, tx, t.Scope, func(l checkpoint.Link) error { tree.Links[l.Ref] = l; return nil }, "AND thread = ?", t.ID)
	return tree, err
}
