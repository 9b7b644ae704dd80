// Package pgtest gives each test a database of its own on a real PostgreSQL.
//
// The server is the one that CARRYOVER_TEST_DATABASE_URL names, as a superuser.
// Without that variable it is a throwaway one, started from the programs that
// [Find] finds, which lasts as long as the test binary. With CARRYOVER_TEST_POOLER
// set, the tests reach it through PgBouncer.
package pgtest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/testenv"
)

const (
	urlVariable    = "CARRYOVER_TEST_DATABASE_URL"
	poolerVariable = "CARRYOVER_TEST_POOLER"
	patience       = 2 * time.Minute // a busy machine is slow, not broken
)

// URL returns the address of an empty database, dropped when the test ends.
// Its user is a superuser, and pgvector is available there but not yet created.
// On Citus it is a schema instead, with our tables in it, distributed.
func URL(tb testing.TB) string {
	tb.Helper()
	switch {
	case OnCitus(tb):
		return distributedURL(tb)
	case os.Getenv(poolerVariable) != "":
		return PooledURL(tb)
	}
	return DirectURL(tb)
}

// DirectURL is like [URL], but always a plain database with no pooler in the way.
func DirectURL(tb testing.TB) string {
	tb.Helper()
	_, database := createDatabase(tb)
	return database.String()
}

// WithPoolSize returns the URL with a limit on the connections that a store opens.
func WithPoolSize(databaseURL string, size int) string {
	separator := "?"
	if strings.Contains(databaseURL, "?") {
		separator = "&"
	}
	return fmt.Sprintf("%s%spool_max_conns=%d", databaseURL, separator, size)
}

// URLWithoutVector is like [URL], on a server that seems never to have had
// pgvector installed.
func URLWithoutVector(tb testing.TB) string {
	tb.Helper()
	name, database := createDatabase(tb)
	if err := execute(database, "SHOW extension_control_path"); err != nil {
		testenv.Missing(tb, "PostgreSQL 18, which can hide an extension", err)
	}
	administer(tb, "ALTER DATABASE "+name+" SET extension_control_path = '/nonexistent'")
	return database.String()
}

// URLUnprivileged is like [URL], but the user merely owns the database, and so
// may create tables but not the pgvector extension.
func URLUnprivileged(tb testing.TB) string {
	tb.Helper()
	owner := createRole(tb)
	name, database := createDatabase(tb)
	administer(tb, "ALTER DATABASE "+name+" OWNER TO "+owner.Username())
	database.User = owner
	return database.String()
}

func createDatabase(tb testing.TB) (name string, address url.URL) {
	tb.Helper()
	name = uniqueName()
	administer(tb, "CREATE DATABASE "+name+" TEMPLATE template0")
	tb.Cleanup(func() { administer(tb, "DROP DATABASE "+name+" WITH (FORCE)") })

	address = server(tb)
	address.Path = "/" + name
	return name, address
}

func uniqueName() string {
	return "carryover_test_" + strings.ToLower(rand.Text())
}

func administer(tb testing.TB, statement string) {
	tb.Helper()
	require.NoError(tb, execute(server(tb), statement))
}

func execute(database url.URL, statement string) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	config, err := pgxpool.ParseConfig(database.String()) // which knows the pool's parameters
	if err != nil {
		return err
	}
	conn, err := pgx.ConnectConfig(ctx, config.ConnConfig)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	return err
}

func server(tb testing.TB) url.URL {
	tb.Helper()
	address, err := sharedServer()
	if errors.Is(err, errNotInstalled) {
		testenv.Missing(tb, "PostgreSQL with pgvector", err)
	}
	require.NoError(tb, err)
	return address
}

var sharedServer = sync.OnceValues(func() (url.URL, error) {
	if given := os.Getenv(urlVariable); given != "" {
		address, err := url.Parse(given)
		if err != nil || !strings.HasPrefix(address.Scheme, "postgres") {
			return url.URL{}, fmt.Errorf("%s must look like postgres://user:password@host/database", urlVariable)
		}
		return *address, nil
	}
	programs, err := Find()
	if err != nil {
		return url.URL{}, err
	}
	return start(programs)
})
