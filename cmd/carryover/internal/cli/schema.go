package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/postgres"
	"github.com/carryover-memory/carryover/internal/store/sqlite"
)

// schemaCommands work on the database itself, not through a server.
func (a *app) schemaCommands() []*cobra.Command { return []*cobra.Command{a.migrate(), a.distribute()} }

func (a *app) migrate() *cobra.Command {
	var dataDir, url, role string
	cmd := &cobra.Command{
		Use: "migrate", Short: "Create the database's schema, or bring it up to date", Args: cobra.NoArgs,
		Long: `Create the database's schema, or bring it up to date. It is safe to repeat.

The server does this itself at start. Run it apart, as the tables' owner, so that
'carryover serve --no-migrate' can run as a role that cannot change the schema.`,
		Example: `  carryover migrate
  carryover migrate --database-url postgres://owner@db/carryover --grant carryover_server`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if role != "" && url == "" {
				return usagef("--grant needs --database-url: SQLite has no roles")
			}
			ctx := untilSignal(cmd.Context())
			db, err := openMigrated(ctx, dataDir, url)
			if err != nil {
				return err
			}
			defer db.Close()
			a.out.Linef("The schema is up to date, at version %d, on %s.", store.SchemaVersion(), db.Name())
			if role == "" {
				return nil
			}
			if err := postgres.Grant(ctx, db, role); err != nil {
				return err
			}
			a.out.Linef("The role %s may read and write the tables' rows.", role)
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&dataDir, "data", "", "the `folder` of the SQLite database (default: carryover in the user's data folder)")
	flags.StringVar(&url, "database-url", "", "use PostgreSQL with pgvector at this `URL` instead")
	flags.StringVar(&role, "grant", "", "give this PostgreSQL `role` the rights that a server needs")
	return cmd
}

func openMigrated(ctx context.Context, dataDir, url string) (*store.DB, error) {
	if url != "" {
		return postgres.Open(ctx, url)
	}
	return sqlite.Open(ctx, cmp.Or(dataDir, defaultDataDir()))
}

func (a *app) distribute() *cobra.Command {
	var (
		url    string
		shards int
	)
	cmd := &cobra.Command{
		Use: "distribute", Short: "Spread the tables over the workers of a Citus cluster", Args: cobra.NoArgs,
		Long: `Migrate the schema, then spread its tables over the workers of a Citus cluster,
with all of a user's rows on one. It is safe to repeat.

Stop the servers first: rows that are there already are moved.`,
		Example: "  carryover distribute --database-url postgres://owner@coordinator/carryover --shards 64",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if url == "" { // the driver would take that for whichever database is the default
				return usagef("--database-url is empty: give the coordinator's URL")
			}
			ctx := untilSignal(cmd.Context())
			db, err := postgres.Open(ctx, url)
			if err != nil {
				return err
			}
			defer db.Close()
			placed, err := postgres.Distribute(ctx, db, shards)
			if err != nil {
				return err
			}
			a.out.Linef("All %d tables are in place, %d of them by this run.", len(store.Inventory), placed)
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&url, "database-url", "", "the coordinator's `URL`")
	flags.Var(into(&shards, "int", parsePositive[int]), "shards", "how many shards each table gets, the first time (default: Citus's own, 32)")
	required(cmd, "database-url")
	return cmd
}
