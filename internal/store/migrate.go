package store

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"strings"
	"text/template"
	"time"
)

// Migrations are numbered by their place in name order, from 1. A released one never changes.
//
//go:embed migrations/*.sql
var migrations embed.FS

// Migrate brings the schema up to date, or refuses one that a newer release made.
// It is one transaction under one lock, so replicas can start together, a crash
// leaves no half-made schema, and it needs no session state.
func (db *DB) Migrate(ctx context.Context) error {
	files, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	return db.Write(ctx, func(tx Tx) error {
		if err := db.dialect.BeforeMigrate(ctx, tx); err != nil {
			return err
		}
		version, err := schemaVersion(ctx, tx)
		if err != nil {
			return fmt.Errorf("reading the schema's version: %w", err)
		}
		if version > len(files) {
			return fmt.Errorf("the database has schema version %d and this release knows only up to %d: run a newer release of Carryover", version, len(files))
		}
		for ; version < len(files); version++ {
			if err := applyMigration(ctx, tx, files[version], version+1); err != nil {
				return fmt.Errorf("applying %s: %w", files[version], err)
			}
		}
		return nil
	})
}

func schemaVersion(ctx context.Context, tx Tx) (version int, err error) {
	if err := tx.Exec(ctx, "CREATE TABLE IF NOT EXISTS schema_versions (version INTEGER PRIMARY KEY, applied_at BIGINT NOT NULL)"); err != nil {
		return 0, err
	}
	_, err = tx.Row(ctx, []any{&version}, "SELECT COALESCE(MAX(version), 0) FROM schema_versions")
	return version, err
}

func applyMigration(ctx context.Context, tx Tx, file string, version int) error {
	script, err := template.ParseFS(migrations, file)
	if err != nil {
		return err
	}
	var statements strings.Builder
	if err := script.Execute(&statements, tx.dialect.Types); err != nil {
		return err
	}
	if err := tx.Exec(ctx, statements.String()); err != nil {
		return err
	}
	return tx.Exec(ctx, "INSERT INTO schema_versions (version, applied_at) VALUES (?, ?)", version, time.Now().UnixMicro())
}
