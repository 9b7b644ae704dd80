package store

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"text/template"
	"time"

	"github.com/carryover-memory/carryover/memory"
)

// A migration is a folder of scripts, numbered by its place in name order, from 1. A released one never changes.
// One script serves both databases: the dialect fills in the types. The schema keeps to these rules:
//
//   - The primary key of a scope's table leads with scope_id, and each unique index has it, so that Citus can distribute the table.
//   - Times are microseconds since the Unix epoch, and NULL where there is none. Durations are nanoseconds.
//   - A text that is absent is empty, not NULL. Names and ids compare byte by byte.
//   - A column called conversation or thread is a number where it is BIGINT, and otherwise the caller's name for it.
//   - A vector is quantized, and an embedding is in full.
//   - Whatever the background work looks for, among all scopes, has an index that leaves out the rest.
//
//go:embed migrations/*/*.sql
var migrations embed.FS

var migrationFolders, _ = fs.Glob(migrations, "migrations/*") // the pattern is well formed

// SchemaVersion is the version of the schema that this release works with.
func SchemaVersion() int { return len(migrationFolders) }

// Migrate brings the schema up to date, or refuses one that a newer release made. If it is current, no right to change it is needed.
// It is one transaction under one lock, so replicas can start together, a crash leaves no half-made schema, and it needs no session state.
func (db *DB) Migrate(ctx context.Context) error {
	if db.CheckSchema(ctx) == nil {
		return nil
	}
	return db.Write(ctx, func(tx Tx) error {
		if err := db.dialect.BeforeMigrate(ctx, tx); err != nil {
			return err
		}
		if err := tx.Exec(ctx, "CREATE TABLE IF NOT EXISTS schema_versions (version INTEGER PRIMARY KEY, applied_at BIGINT NOT NULL)"); err != nil {
			return fmt.Errorf("migrating the schema: %w", err)
		}
		// Not the statement of CheckSchema, which may have been prepared against another installation's table.
		version, err := storedVersion(ctx, tx, "")
		if err != nil {
			return fmt.Errorf("reading the schema's version: %w", err)
		}
		if version >= SchemaVersion() {
			return checkVersion(version)
		}
		for ; version < SchemaVersion(); version++ {
			if err := applyMigration(ctx, tx, migrationFolders[version], version+1); err != nil {
				return fmt.Errorf("applying %s: %w", migrationFolders[version], err)
			}
		}
		if db.dialect.AfterMigrate != nil {
			return db.dialect.AfterMigrate(ctx, tx)
		}
		return nil
	})
}

// CheckSchema refuses a schema that is not the one that this release works with. It changes nothing.
func (db *DB) CheckSchema(ctx context.Context) error {
	version, err := storedVersion(ctx, Tx{conn: db.writer, dialect: db.dialect}, db.dialect.OwnVersions)
	if _, explained := errors.AsType[*memory.Error](err); explained {
		return err
	} else if err != nil {
		return fmt.Errorf("the database has no schema that this user can read: run 'carryover migrate', with --grant if another owns the tables (%w)", err)
	}
	return checkVersion(version)
}

func checkVersion(version int) error {
	switch {
	case version > SchemaVersion():
		return fmt.Errorf("the database has schema version %d and this release knows only up to %d: run a newer release of Carryover", version, SchemaVersion())
	case version < SchemaVersion():
		return fmt.Errorf("the database has schema version %d and this release needs %d: run 'carryover migrate'", version, SchemaVersion())
	}
	return nil
}

func storedVersion(ctx context.Context, tx Tx, clause string) (version int, err error) {
	_, err = tx.Row(ctx, []any{&version}, "SELECT COALESCE(MAX(version), 0) FROM schema_versions "+clause)
	return version, err
}

func applyMigration(ctx context.Context, tx Tx, folder string, version int) error {
	scripts, err := fs.Glob(migrations, folder+"/*.sql")
	if err != nil {
		return err
	}
	var statements strings.Builder
	for _, name := range scripts {
		script, err := template.ParseFS(migrations, name)
		if err != nil {
			return err
		}
		if err := script.Execute(&statements, tx.dialect.Types); err != nil {
			return err
		}
	}
	if err := tx.Script(ctx, statements.String()); err != nil {
		return err
	}
	return tx.Exec(ctx, "INSERT INTO schema_versions (version, applied_at) VALUES (?, ?)", version, time.Now().UnixMicro())
}
