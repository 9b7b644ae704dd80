package postgres

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/carryover-memory/carryover/internal/store"
)

var rowRights = []string{"SELECT", "INSERT", "UPDATE", "DELETE"}

// writtenTables lists the tables whose rows a server changes.
func writtenTables() (names []string) {
	for _, table := range store.Inventory {
		if table.Name != store.SchemaVersions.Name {
			names = append(names, table.Name)
		}
	}
	return names
}

// Grant gives a role what a server needs, which is the use of the tables' rows.
func Grant(ctx context.Context, db *store.DB, role string) error {
	return db.Write(ctx, func(tx store.Tx) error {
		if err := lockSchema(ctx, tx); err != nil { // two grants at once would collide
			return err
		}
		var schema string
		found, err := tx.Row(ctx, []any{&schema}, "SELECT current_schema() FROM pg_roles WHERE rolname = ?", role)
		if err != nil {
			return err
		} else if !found {
			return fmt.Errorf("the database has no role %q: create it first, with CREATE ROLE", role)
		}
		to := " TO " + pgx.Identifier{role}.Sanitize() + ";"
		return tx.Exec(ctx, "GRANT USAGE ON SCHEMA "+pgx.Identifier{schema}.Sanitize()+to+
			"GRANT SELECT ON "+store.SchemaVersions.Name+to+
			"GRANT "+strings.Join(rowRights, ", ")+" ON "+strings.Join(writtenTables(), ", ")+to)
	})
}

// checkRights finds at the start what would otherwise fail some later call, such as an erasure.
func checkRights(ctx context.Context, tx store.Tx) error {
	var role, table, right string
	lacking, err := tx.Row(ctx, []any{&role, &table, &right}, `SELECT current_user, name, needed
		FROM unnest(string_to_array(?, ' ')) name, unnest(string_to_array(?, ' ')) needed
		WHERE NOT has_table_privilege(to_regclass(name), needed) LIMIT 1`, strings.Join(writtenTables(), " "), strings.Join(rowRights, " "))
	if lacking {
		return fmt.Errorf("the role %s lacks %s on the table %s: have the tables' owner run 'carryover migrate --grant %[1]s'", role, right, table)
	}
	return err
}
