package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
)

var errBatchCutShort = errors.New("the answer to a batch of queries ended early")

// Batch is queries that need no answer from each other, so that they can share a round trip. The zero value is empty.
type Batch struct{ scans []scan }

// A Statement is SQL with its arguments. The driver of a dialect that Batches takes
// a slice of them for a query's only argument, and answers with a result set for each.
type Statement struct {
	SQL  string
	Args []any
}

type scan struct {
	Statement
	dest []any
	fn   func() error
}

// Scan is Tx.Scan for when the batch is run. Its queries are read in order.
func (b *Batch) Scan(dest []any, fn func() error, query string, args ...any) {
	b.scans = append(b.scans, scan{Statement{query, args}, dest, fn})
}

// Run runs a batch, and empties it.
func (tx Tx) Run(ctx context.Context, b *Batch) error {
	scans := b.scans
	b.scans = nil
	if _, begun := tx.conn.(*sql.Tx); begun && tx.dialect.Batches && len(scans) > 1 {
		return tx.scanTogether(ctx, scans)
	}
	for _, s := range scans {
		if err := tx.Scan(ctx, s.dest, s.fn, s.SQL, s.Args...); err != nil {
			return err
		}
	}
	return nil
}

func (tx Tx) scanTogether(ctx context.Context, scans []scan) error {
	statements := make([]Statement, len(scans))
	for i, s := range scans {
		statements[i].SQL, statements[i].Args = tx.bind(s.SQL, s.Args)
	}
	rows, err := tx.conn.QueryContext(ctx, "", statements)
	if err != nil {
		return tx.dialect.explain(err)
	}
	defer rows.Close()
	for i, s := range scans {
		if i > 0 && !rows.NextResultSet() {
			return tx.dialect.explain(cmp.Or(rows.Err(), errBatchCutShort))
		}
		if err := tx.readRows(rows, s.dest, s.fn); err != nil {
			return err
		}
	}
	return nil
}
