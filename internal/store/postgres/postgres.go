// Package postgres opens the stores on PostgreSQL with pgvector.
package postgres

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pgvector/pgvector-go"

	"github.com/carryover-memory/carryover/internal/store"
)

const (
	defaultPoolSize = 16
	connectTimeout  = 10 * time.Second
)

// Open connects to the database at url and migrates it. The URL's pool_max_conns sets the pool's size.
func Open(ctx context.Context, url string) (*store.DB, error) {
	return open(ctx, url, (*store.DB).Migrate)
}

// OpenCurrent is Open, but refuses a schema that is not current instead of migrating it.
func OpenCurrent(ctx context.Context, url string) (*store.DB, error) {
	return open(ctx, url, (*store.DB).CheckSchema)
}

func open(ctx context.Context, url string, ready func(*store.DB, context.Context) error) (*store.DB, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		// pgx quotes the URL, and cannot always find the password in a malformed one to hide it.
		return nil, errors.New("the database URL is malformed: it should look like postgres://user:password@host:5432/database")
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = defaultPoolSize
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTimeout
	}
	var direct bool
	if !strings.Contains(url, "default_query_exec_mode") {
		if direct, err = prepareIfDirect(ctx, config.ConnConfig); err != nil {
			return nil, fmt.Errorf("opening PostgreSQL: %w", err)
		}
	}

	pool := sql.OpenDB(connector{stdlib.GetConnector(*config.ConnConfig), direct})
	pool.SetMaxOpenConns(int(config.MaxConns))
	pool.SetMaxIdleConns(int(config.MaxConns))
	pool.SetConnMaxIdleTime(config.MaxConnIdleTime)
	pool.SetConnMaxLifetime(config.MaxConnLifetime)

	db := store.NewDB(pool, pool, dialect)
	if err = ready(db, ctx); err == nil {
		err = checkRights(ctx, db.Direct())
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("opening PostgreSQL: %w", err), db.Close())
	}
	return db, nil
}

// prepareIfDirect has connections keep statements prepared, which about halves a small query's time, unless a pooler is
// in the way: they are session state, which it may not keep. A pooler gives its clients a process id of its own making.
func prepareIfDirect(ctx context.Context, config *pgx.ConnConfig) (direct bool, err error) {
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return false, err
	}
	defer conn.Close(ctx)
	var backend uint32
	if err := conn.QueryRow(ctx, "SELECT pg_backend_pid()", pgx.QueryExecModeExec).Scan(&backend); err != nil {
		return false, err
	}
	if backend != conn.PgConn().PID() {
		config.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
		config.DialFunc = withoutCancelRequests(config.DialFunc)
		return false, nil
	}
	config.DefaultQueryExecMode = pgx.QueryExecModeCacheStatement
	config.RuntimeParams["enable_seqscan"], config.RuntimeParams["jit"] = "off", "off"
	return true, nil
}

// steerPlanner gives a transaction the settings that a direct session has from its start. The planner takes a scope for
// a large part of a table (see planForLargeScopes), so it would scan the table to read a few rows. And a plan that is made
// while a table is small would go on scanning it as it grows. That estimate, or before version 18 a scan that
// cannot be avoided, makes a query look costly enough to compile.
const steerPlanner = "SELECT set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true)"

var dialect = store.Dialect{
	Name:        "postgres",
	Types:       store.Types{ID: `TEXT COLLATE "C"`, Bytes: "BYTEA", Vector: "vector"},
	Placeholder: func(n int) string { return "$" + strconv.Itoa(n) },
	In:          func(placeholder string, list any) (string, any) { return "= ANY(" + placeholder + ")", list },
	Vector:      func(v []float32) any { return pgvector.NewVector(v) },
	// The search path may lead on, for pgvector's sake, to a schema that has our tables too.
	OwnVersions:   "WHERE to_regclass(quote_ident(current_schema()) || '.schema_versions') IS NOT NULL",
	Batches:       true,
	Arrays:        true,
	ForUpdate:     " FOR UPDATE",
	BeforeMigrate: beforeMigrate,
	AfterMigrate:  afterMigrate,
	Scrub:         func(context.Context) error { return nil }, // dead rows are autovacuum's to remove
	Outage:        isOutage,
	Fault:         faultOf,
}

// outageClasses are the SQLSTATE classes for a lost connection, a rolled-back
// transaction, a lack of resources and a shutdown, and the code for a transaction left idle.
var outageClasses = []string{"08", "40", "53", "57", "25P03"}

func isOutage(err error) bool {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return slices.ContainsFunc(outageClasses, func(class string) bool { return strings.HasPrefix(refusal.Code, class) })
	}
	_, network := errors.AsType[net.Error](err)
	return network || errors.Is(err, driver.ErrBadConn) || errors.Is(err, pgconn.ErrConnClosed) || errors.Is(err, io.ErrUnexpectedEOF)
}
