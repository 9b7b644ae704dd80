package doctor

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/postgres"
	"github.com/carryover-memory/carryover/server"
)

const (
	oldestSupportedPostgres = 15
	// Leases last a few seconds, so a replica whose clock is that far ahead takes work from the others.
	tolerableSkew = time.Second
)

// cluster is what a PostgreSQL says of itself.
type cluster struct {
	major                       int
	version, encoding           string
	vector                      string // the version that is installed in this database
	vectorAvailable, superuser  bool
	readOnly, durable, migrated bool
	pooled, mayCreate           bool
	skew                        time.Duration // of its clock from ours, less what the round trip may account for
}

func checkPostgres(ctx context.Context, config server.Config) (findings []Finding, model string) {
	const check = "postgres"
	settings, err := pgxpool.ParseConfig(config.DatabaseURL)
	if err != nil { // which may quote the password
		return []Finding{Fail(check, "the database URL is malformed", "Write it as postgres://user:password@host:5432/database.")}, ""
	}
	settings.ConnConfig.DefaultQueryExecMode = pgx.QueryExecModeExec
	conn, err := pgx.ConnectConfig(ctx, settings.ConnConfig)
	if err != nil {
		return []Finding{Fail(check, err.Error(), "Check that PostgreSQL runs, and the host, port, user, password and database in --database-url.")}, ""
	}
	defer conn.Close(ctx)
	c, err := describe(ctx, conn)
	var version int
	if err == nil && c.migrated {
		err = conn.QueryRow(ctx, "SELECT COALESCE(MAX(version), 0) FROM schema_versions").Scan(&version)
	}
	if err != nil {
		return []Finding{Fail(check, err.Error(), grantRemedy)}, ""
	}
	findings = []Finding{c.checkServer(), c.checkVector(), c.checkPooler(), c.checkClock(), checkSchema(version, config)}
	if version < store.SchemaVersion() && !config.NoMigrate && !c.mayCreate {
		findings = append(findings, Fail("rights", "this user may not create tables, so a start cannot migrate the schema",
			"Make it the database's owner, or have the owner run 'carryover migrate --grant ROLE'."))
	}
	if version != store.SchemaVersion() || c.readOnly {
		return findings, ""
	}
	db, err := postgres.OpenCurrent(ctx, config.DatabaseURL)
	if err != nil {
		return append(findings, Fail("rights", err.Error(), grantRemedy)), ""
	}
	defer db.Close()
	contents, model := checkContents(ctx, db, config)
	return append(findings, contents...), model
}

const grantRemedy = "If this user lacks rights, have the tables' owner run 'carryover migrate --grant ROLE'."

func describe(ctx context.Context, conn *pgx.Conn) (c cluster, err error) {
	var (
		backend uint32
		clock   time.Time
	)
	asked := time.Now()
	err = conn.QueryRow(ctx, `SELECT current_setting('server_version_num')::int / 10000, current_setting('server_version'), current_setting('server_encoding'),
		COALESCE((SELECT extversion FROM pg_extension WHERE extname = 'vector'), ''), EXISTS (SELECT FROM pg_available_extensions WHERE name = 'vector'),
		current_setting('is_superuser')::bool, current_setting('transaction_read_only')::bool,
		current_setting('fsync')::bool AND current_setting('synchronous_commit') <> 'off',
		COALESCE(has_schema_privilege(current_schema(), 'CREATE'), FALSE), to_regclass('schema_versions') IS NOT NULL, pg_backend_pid(), clock_timestamp()`,
	).Scan(&c.major, &c.version, &c.encoding, &c.vector, &c.vectorAvailable, &c.superuser, &c.readOnly, &c.durable, &c.mayCreate, &c.migrated, &backend, &clock)
	c.skew = max(asked.Sub(clock), time.Until(clock), 0)
	c.pooled = backend != conn.PgConn().PID() // a pooler gives its clients a process id of its own making
	return c, err
}

func (c cluster) checkServer() Finding {
	const check = "postgres"
	switch {
	case c.readOnly:
		return Fail(check, "the database is read-only", "Point --database-url at the primary, and check default_transaction_read_only.")
	case c.encoding != "UTF8" && c.encoding != "SQL_ASCII":
		return Fail(check, "the encoding is "+c.encoding+", which cannot hold all text", "Create a database with ENCODING 'UTF8'.")
	case c.major < oldestSupportedPostgres:
		return Warn(check, "version "+c.version+" gets no more fixes", "Upgrade PostgreSQL.")
	case !c.durable:
		return Warn(check, "version "+c.version+" has fsync or synchronous_commit off, so a crash can lose acknowledged writes", "Turn both on.")
	}
	return Good(check, "version %s", c.version)
}

func (c cluster) checkVector() Finding {
	const check = "pgvector"
	switch {
	case c.vector != "":
		return Good(check, "version %s", c.vector)
	case !c.vectorAvailable:
		return Fail(check, "it is not installed on the database server", "Install it there; on Debian, apt install postgresql-"+fmt.Sprint(c.major)+"-pgvector.")
	case !c.superuser:
		return Warn(check, "it is not enabled in this database, and this user is no superuser", `Unless your provider lets this user do it, have a superuser run "CREATE EXTENSION vector" there.`)
	}
	return Good(check, "available; the first start enables it")
}

func (c cluster) checkPooler() Finding {
	if c.pooled {
		return Good("pooler", "one is in the way, so statements are not kept prepared")
	}
	return Good("pooler", "none, so statements are kept prepared")
}

func (c cluster) checkClock() Finding {
	if c.skew > tolerableSkew {
		return Warn("clock", fmt.Sprintf("this machine's is %s from the database's", c.skew.Round(100*time.Millisecond)), "Run NTP on every machine: clocks time leases, and order statements.")
	}
	return Good("clock", "within %s of the database's", tolerableSkew)
}
