package postgres

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/carryover-memory/carryover/internal/store"
)

const migrationLock = 0x6361727279 // "carry"

func lockSchema(ctx context.Context, tx store.Tx) error {
	return tx.Exec(ctx, "SELECT pg_advisory_xact_lock(?)", int64(migrationLock))
}

func beforeMigrate(ctx context.Context, tx store.Tx) error {
	if err := lockSchema(ctx, tx); err != nil {
		return err
	}
	var (
		available, installed bool
		encoding             string
	)
	if _, err := tx.Row(ctx, []any{&available, &installed, &encoding}, `SELECT
		EXISTS (SELECT FROM pg_available_extensions WHERE name = 'vector'),
		EXISTS (SELECT FROM pg_extension WHERE extname = 'vector'),
		current_setting('server_encoding')`); err != nil {
		return err
	}
	switch {
	case encoding != "UTF8" && encoding != "SQL_ASCII":
		return fmt.Errorf("the database's encoding is %s, which cannot hold all text: create one with ENCODING 'UTF8'", encoding)
	case installed:
		return nil
	case !available:
		return errors.New("this PostgreSQL lacks the pgvector extension: install it on the database server " +
			"(see https://github.com/pgvector/pgvector#installation; on Debian, apt install postgresql-VERSION-pgvector), " +
			"or leave out --database-url to use SQLite")
	}
	if err := tx.Exec(ctx, "CREATE EXTENSION vector"); err != nil {
		return fmt.Errorf(`pgvector is not enabled in this database: have a superuser run "CREATE EXTENSION vector" there: %w`, err)
	}
	return nil
}

// afterMigrate readies the tables for use. Where the others are distributed, so are those that the migration added.
func afterMigrate(ctx context.Context, tx store.Tx) error {
	placed, err := placedTables(ctx, tx)
	if err != nil {
		return err
	}
	var script strings.Builder
	for _, table := range store.Inventory {
		if slices.Contains(placed, table.Name) {
			continue
		}
		if plan := planForLargeScopes(table, false); plan != "" {
			fmt.Fprintf(&script, plan, table.Name)
		}
		if table.Name == store.IndexImages.Name { // a cold recall would wait for them to be decompressed
			fmt.Fprintf(&script, "ALTER TABLE %s ALTER COLUMN data SET STORAGE EXTERNAL;", table.Name)
		}
		if len(placed) > 0 {
			script.WriteString(placement(table, 0))
		}
	}
	return tx.Exec(ctx, script.String())
}

// planForLargeScopes has the planner take a scope for a large part of a table. Most scopes and conversations are tiny,
// and a plan that is made for the average one reads all of its rows to find a few. The %s is for the table's name, or a shard's.
func planForLargeScopes(table store.Table, shard bool) (statement string) {
	switch {
	case table.Name == store.Events.Name: // each append looks for its ids
		return "ALTER TABLE %s ALTER scope_id SET (n_distinct = 100), ALTER conversation SET (n_distinct = 1);"
	// Each recall reads a few, even while the table is small. A Citus worker is not steered, and would scan a shard for so large a part of it.
	case !shard && (table.Name == store.Facts.Name || table.Name == store.Statements.Name):
		return "ALTER TABLE %s ALTER scope_id SET (n_distinct = 4);"
	case table.Erasure == store.Purged || table.Erasure == store.Blanked:
		return "ALTER TABLE %s ALTER scope_id SET (n_distinct = 100);"
	}
	return ""
}
