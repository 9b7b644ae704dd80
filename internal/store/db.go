// Package store is what the stores share: transactions, the schema and its
// inventory, and the mapping of rows to values.
//
// The stores beneath it (episodic, semantic, working, control) hold SQL that is
// written once. They take a transaction and never call each other. The packages
// sqlite and postgres hold only what differs between the databases.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/carryover-memory/carryover/memory"
)

// Dialect is everything that differs between the databases.
type Dialect struct {
	Name  string
	Types Types

	// Placeholder spells the nth parameter, counting from 1.
	Placeholder func(n int) string
	// In spells a test for membership in a list parameter, and encodes the list.
	In func(placeholder string, list any) (clause string, arg any)
	// Vector encodes a parameter of type Types.Vector.
	Vector func([]float32) any
	// Batches says that a transaction can be sent several queries at once: see Statement.
	Batches bool
	// Arrays says that a list can be a parameter by itself, and be joined laterally.
	Arrays bool
	// ForUpdate ends a SELECT that locks its rows.
	ForUpdate string
	// OwnVersions ends a SELECT from schema_versions, so that it finds none in a table that belongs to another installation.
	OwnVersions string

	// BeforeMigrate shuts out other migrations until tx ends, and readies extensions.
	BeforeMigrate func(ctx context.Context, tx Tx) error
	// AfterMigrate, if set, follows any migration that was applied.
	AfterMigrate func(ctx context.Context, tx Tx) error
	// Scrub removes from disk what it can of deleted rows.
	Scrub func(ctx context.Context) error
	// Outage reports whether err means that the database cannot be used just now.
	Outage func(err error) bool
	// Fault, if set, returns the lasting fault that err shows, such as ErrFull, or nil.
	Fault func(err error) error
}

// Types fills in the schema's templates.
type Types struct {
	ID        string // text that compares and sorts byte by byte
	Bytes     string
	Vector    string
	Clustered string // ends a table whose small rows are best stored in key order
}

// DB is an open database.
type DB struct {
	reader, writer *sql.DB
	dialect        *Dialect
}

// NewDB wraps the connection pools, which may be one and the same. A read-only transaction of theirs must see one moment.
func NewDB(reader, writer *sql.DB, dialect Dialect) *DB {
	return &DB{reader: reader, writer: writer, dialect: &dialect}
}

// Name is "sqlite" or "postgres".
func (db *DB) Name() string { return db.dialect.Name }

// Close closes the pools.
func (db *DB) Close() error { return errors.Join(db.reader.Close(), db.writer.Close()) }

// Direct runs single reads that need no transaction.
func (db *DB) Direct() Tx { return Tx{conn: db.reader, dialect: db.dialect} }

// Read runs fn against one snapshot.
func (db *DB) Read(ctx context.Context, fn func(Tx) error) error {
	return transact(ctx, db.reader, &sql.TxOptions{ReadOnly: true}, Tx{dialect: db.dialect}, fn)
}

// Write runs fn in a transaction, which is durable once Write returns nil.
func (db *DB) Write(ctx context.Context, fn func(Tx) error) error {
	return transact(ctx, db.writer, nil, Tx{dialect: db.dialect, writes: true}, fn)
}

// Scrub removes from disk what the database can of deleted rows.
func (db *DB) Scrub(ctx context.Context) error { return db.dialect.explain(db.dialect.Scrub(ctx)) }

func transact(ctx context.Context, pool *sql.DB, options *sql.TxOptions, tx Tx, fn func(Tx) error) error {
	begun, err := pool.BeginTx(ctx, options)
	if err != nil {
		return tx.dialect.explain(err)
	}
	defer begun.Rollback() //nolint:errcheck // it does nothing after a commit, and otherwise fn's error is the one to report
	tx.conn = begun
	if err := fn(tx); err != nil {
		return err
	}
	return tx.dialect.explain(begun.Commit())
}

// explain names a fault, and marks an outage as one, so that callers know what to do.
func (d *Dialect) explain(err error) error {
	if err != nil && d.Fault != nil && d.Fault(err) != nil {
		return fmt.Errorf("%w (%w)", d.Fault(err), err)
	}
	if err == nil || !d.Outage(err) {
		return err
	}
	return fmt.Errorf("%w: %w", memory.Errorf(memory.ErrUnavailable, "DATABASE_UNAVAILABLE", "the database is unavailable"), err)
}
