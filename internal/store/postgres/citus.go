package postgres

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/carryover-memory/carryover/internal/store"
)

// Distribute has Citus spread each scope's tables over its workers, all of a scope's rows on one, and returns how many tables
// it had yet to place. Each is placed in a transaction of its own, so a run that is cut short is finished by the next.
// A shard count of 0 is Citus's default, and only the first run's counts.
func Distribute(ctx context.Context, db *store.DB, shards int) (count int, err error) {
	if installed, err := hasCitus(ctx, db.Direct()); err != nil {
		return 0, err
	} else if !installed {
		return 0, errors.New(`this database does not have Citus: run "CREATE EXTENSION citus" there and add its workers (see https://docs.citusdata.com)`)
	}
	for _, table := range slices.Concat([]store.Table{store.ScopeRows}, store.Inventory) { // the others follow it
		if err := db.Write(ctx, func(tx store.Tx) error {
			if err := lockSchema(ctx, tx); err != nil {
				return err
			}
			if placed, err := placedTables(ctx, tx); err != nil || slices.Contains(placed, table.Name) {
				return err
			}
			count++
			return tx.Exec(ctx, placement(table, shards))
		}); err != nil {
			return 0, fmt.Errorf("distributing the table %s: %w", table.Name, err)
		}
	}
	return count, planShards(ctx, db.Direct())
}

// placement is the script that hands a table to Citus. It empties the coordinator's own copy, which no erasure would reach.
func placement(table store.Table, shards int) string {
	const emptyCopy = "SELECT truncate_local_data_after_distributing_table('%[1]s');"
	script := "SELECT create_distributed_table('%[1]s', 'scope_id', colocate_with => '" + store.ScopeRows.Name + "');" + emptyCopy
	switch {
	case table.Name == store.ScopeRows.Name:
		script = "SELECT create_distributed_table('%[1]s', 'scope_id', colocate_with => 'none');" + emptyCopy
		if shards > 0 {
			script = fmt.Sprintf("SET LOCAL citus.shard_count = %d;", shards) + script
		}
	case table.Name == store.Policies.Name: // it is read with a scope's row, so each worker has a copy
		script = "SELECT create_reference_table('%[1]s');" + emptyCopy
	case table.Erasure == store.Global: // it stays on the coordinator, and once Citus knows of it, commits together with the workers
		script = "SELECT citus_add_local_table_to_metadata('%[1]s');"
	}
	return fmt.Sprintf(script, table.Name)
}

// planShards is planForLargeScopes for the shards, to which Citus does not pass that setting on.
func planShards(ctx context.Context, tx store.Tx) error {
	for _, table := range store.Inventory {
		if plan := planForLargeScopes(table, true); plan != "" {
			var problem string
			failed, err := tx.Row(ctx, []any{&problem}, "SELECT result FROM run_command_on_shards(to_regclass(?), ?) WHERE NOT success", table.Name, plan)
			if failed {
				err = errors.New(problem)
			}
			if err != nil {
				return fmt.Errorf("tuning the shards of %s: %w", table.Name, err)
			}
		}
	}
	return nil
}

func hasCitus(ctx context.Context, tx store.Tx) (bool, error) {
	return tx.Row(ctx, []any{new(int)}, "SELECT 1 FROM pg_extension WHERE extname = 'citus'")
}

// placedTables lists our tables that Citus has been given.
func placedTables(ctx context.Context, tx store.Tx) ([]string, error) {
	if installed, err := hasCitus(ctx, tx); !installed {
		return nil, err
	}
	return store.Column[string](ctx, tx, `SELECT relname FROM pg_dist_partition JOIN pg_class c ON c.oid = logicalrelid
		WHERE relname IN ? AND pg_table_is_visible(c.oid)`, append(writtenTables(), store.SchemaVersions.Name))
}
