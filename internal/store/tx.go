package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"
)

// ErrStop is what a callback returns to end an iteration early and without error.
var ErrStop = errors.New("stop iterating")

// Tx runs statements. They mark parameters with ?, and a []string or []int64
// parameter is tested as "column IN ?", or else needs HasArrays.
//
// A subquery or an outer join says "scope_id = :scope", which repeats the statement's first ScopeID.
// Were it to compare with the outer row's scope_id instead, Citus would ask every shard.
type Tx struct {
	conn interface {
		ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
		QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	}
	dialect *Dialect
	writes  bool
}

// HasArrays reports whether a list may stand elsewhere than after IN.
func (tx Tx) HasArrays() bool { return tx.dialect.Arrays }

// ForUpdate ends a SELECT so that, in a write transaction, it locks its rows.
func (tx Tx) ForUpdate() string {
	if tx.writes {
		return tx.dialect.ForUpdate
	}
	return ""
}

// Vector encodes v as a parameter.
func (tx Tx) Vector(v []float32) any { return tx.dialect.Vector(v) }

// Exec runs a statement. Within a transaction it may wait to be sent with the next
// query or the commit, which then gives its error. Either way the transaction fails.
func (tx Tx) Exec(ctx context.Context, query string, args ...any) error {
	query, args = tx.bind(query, args)
	_, err := tx.conn.ExecContext(ctx, query, args...)
	return tx.dialect.explain(err)
}

// Script runs statements that each end a line with a semicolon. They are sent one at a time,
// because Citus passes a change of schema on to the shards together with all that it was sent with.
func (tx Tx) Script(ctx context.Context, script string) error {
	for statement := range strings.SplitSeq(strings.ReplaceAll(script, "\r\n", "\n"), ";\n") {
		if strings.TrimSpace(statement) == "" {
			continue
		}
		if err := tx.Exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// Affect runs a statement and counts the rows that it changed.
func (tx Tx) Affect(ctx context.Context, query string, args ...any) (int64, error) {
	query, args = tx.bind(query, args)
	result, err := tx.conn.ExecContext(ctx, query, args...)
	if err != nil {
		return 0, tx.dialect.explain(err)
	}
	count, err := result.RowsAffected()
	return count, tx.dialect.explain(err)
}

// Scan reads each row of a query into dest and then calls fn, which must not use tx.
func (tx Tx) Scan(ctx context.Context, dest []any, fn func() error, query string, args ...any) error {
	query, args = tx.bind(query, args)
	rows, err := tx.conn.QueryContext(ctx, query, args...)
	if err != nil {
		return tx.dialect.explain(err)
	}
	defer rows.Close()
	return tx.readRows(rows, dest, fn)
}

func (tx Tx) readRows(rows *sql.Rows, dest []any, fn func() error) error {
	for rows.Next() {
		if err := rows.Scan(dest...); err != nil {
			return err
		}
		if err := fn(); errors.Is(err, ErrStop) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return tx.dialect.explain(rows.Err())
}

// Row reads a query's only row into dest, and reports whether there was one.
func (tx Tx) Row(ctx context.Context, dest []any, query string, args ...any) (found bool, err error) {
	err = tx.Scan(ctx, dest, func() error { found = true; return nil }, query, args...)
	return found, err
}

// Query collects a query's rows. fields lists where each column goes.
func Query[T any](ctx context.Context, tx Tx, fields func(*T) []any, query string, args ...any) ([]T, error) {
	var (
		row  T
		rows []T
	)
	err := tx.Scan(ctx, fields(&row), func() error { rows = append(rows, row); return nil }, query, args...)
	return rows, err
}

// Column collects the values of a query with one column.
func Column[T any](ctx context.Context, tx Tx, query string, args ...any) ([]T, error) {
	return Query(ctx, tx, func(value *T) []any { return []any{value} }, query, args...)
}

// bind rewrites the parameters of query for the dialect.
func (tx Tx) bind(query string, args []any) (string, []any) {
	query, args = repeatScope(query, args)
	var out strings.Builder
	bound := make([]any, len(args))
	for i, arg := range args {
		var before string
		before, query, _ = strings.Cut(query, "?")
		placeholder := tx.dialect.Placeholder(i + 1)
		if list, ok := asList(arg); ok {
			arg = list
			if subject, member := strings.CutSuffix(before, "IN "); member {
				before = subject
				placeholder, arg = tx.dialect.In(placeholder, list)
			}
		}
		out.WriteString(before)
		out.WriteString(placeholder)
		bound[i] = arg
	}
	out.WriteString(query)
	return out.String(), bound
}

// repeatScope turns each :scope into a parameter.
func repeatScope(query string, args []any) (string, []any) {
	for {
		before, after, found := strings.Cut(query, ":scope")
		if !found {
			return query, args
		}
		first := slices.IndexFunc(args, func(arg any) bool { _, is := arg.(ScopeID); return is })
		query, args = before+"?"+after, slices.Insert(slices.Clone(args), strings.Count(before, "?"), args[first])
	}
}

// asList never returns a nil slice, which would be sent as NULL.
func asList(arg any) (any, bool) {
	switch list := arg.(type) {
	case []string:
		return append([]string{}, list...), true
	case []int64:
		return append([]int64{}, list...), true
	}
	return nil, false
}
