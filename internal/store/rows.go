package store

import (
	"context"
	"slices"
	"strings"
)

const rowsPerInsert = 32

// Rows maps the rows of a per-scope table to values of T. Every statement that it
// makes names one scope. A clause continues "WHERE scope_id = ?".
type Rows[T any] struct {
	Table   Table
	Columns string         // comma-separated, without scope_id
	Fields  func(*T) []any // where each column goes
}

// Select returns the rows that match clause.
func (r Rows[T]) Select(ctx context.Context, tx Tx, scope ScopeID, clause string, args ...any) ([]T, error) {
	return Query(ctx, tx, r.Fields, r.query(clause), append([]any{scope}, args...)...)
}

// Each streams the rows that match clause. fn must not use tx.
func (r Rows[T]) Each(ctx context.Context, tx Tx, scope ScopeID, fn func(T) error, clause string, args ...any) error {
	var row T
	return tx.Scan(ctx, r.Fields(&row), func() error { return fn(row) }, r.query(clause), append([]any{scope}, args...)...)
}

// Queue is Each for when a batch is run.
func (r Rows[T]) Queue(b *Batch, scope ScopeID, fn func(T), clause string, args ...any) {
	var row T
	b.Scan(r.Fields(&row), func() error { fn(row); return nil }, r.query(clause), append([]any{scope}, args...)...)
}

// Find returns the one row that matches clause, if there is one.
func (r Rows[T]) Find(ctx context.Context, tx Tx, scope ScopeID, clause string, args ...any) (row T, found bool, err error) {
	found, err = tx.Row(ctx, r.Fields(&row), r.query(clause), append([]any{scope}, args...)...)
	return row, found, err
}

func (r Rows[T]) query(clause string) string {
	return "SELECT " + r.Columns + " FROM " + r.Table.Name + " WHERE scope_id = ? " + clause
}

// Insert adds rows.
func (r Rows[T]) Insert(ctx context.Context, tx Tx, scope ScopeID, rows ...T) error {
	return r.insert(ctx, tx, scope, rows, "")
}

// InsertAbsent adds those rows whose keys are free.
func (r Rows[T]) InsertAbsent(ctx context.Context, tx Tx, scope ScopeID, rows ...T) error {
	return r.insert(ctx, tx, scope, rows, " ON CONFLICT DO NOTHING")
}

// Save adds rows, or overwrites those with the same keys.
func (r Rows[T]) Save(ctx context.Context, tx Tx, scope ScopeID, rows ...T) error {
	var updates []string
	for column := range strings.SplitSeq(r.Columns, ",") {
		if column = strings.TrimSpace(column); !slices.Contains(r.Table.Key, column) {
			updates = append(updates, column+" = excluded."+column)
		}
	}
	action := "NOTHING"
	if len(updates) > 0 {
		action = "UPDATE SET " + strings.Join(updates, ", ")
	}
	return r.insert(ctx, tx, scope, rows, " ON CONFLICT (scope_id, "+r.Table.keyList()+") DO "+action)
}

func (r Rows[T]) insert(ctx context.Context, tx Tx, scope ScopeID, rows []T, suffix string) error {
	tuple := "(?" + strings.Repeat(", ?", strings.Count(r.Columns, ",")+1) + ")"
	for batch := range slices.Chunk(rows, rowsPerInsert) {
		var args []any
		for i := range batch {
			args = append(append(args, scope), r.Fields(&batch[i])...)
		}
		values := strings.Repeat(tuple+", ", len(batch)-1) + tuple
		if err := tx.Exec(ctx, "INSERT INTO "+r.Table.Name+" (scope_id, "+r.Columns+") VALUES "+values+suffix, args...); err != nil {
			return err
		}
	}
	return nil
}

// Filter builds a clause from conditions that may or may not apply.
type Filter struct {
	Clause string
	Args   []any
}

// And adds a condition if it applies.
func (f *Filter) And(applies bool, condition string, args ...any) {
	if applies {
		f.Then("AND "+condition, args...)
	}
}

// Then adds any other SQL, such as an order.
func (f *Filter) Then(sql string, args ...any) {
	f.Clause += " " + sql
	f.Args = append(f.Args, args...)
}
