// Package servertest runs real servers inside a test's process.
package servertest

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/internal/embed"
	"github.com/carryover-memory/carryover/internal/embed/embedtest"
	"github.com/carryover-memory/carryover/internal/pgtest"
	"github.com/carryover-memory/carryover/internal/store/postgres"
	"github.com/carryover-memory/carryover/internal/store/sqlite"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
	"github.com/carryover-memory/carryover/server"
)

// OperatorKey is the admin key of every server here.
const OperatorKey = "the-operator-key-of-a-test-server"

// SQLite returns the configuration of a server on a new SQLite database, with no model.
func SQLite(tb testing.TB) server.Config {
	tb.Helper()
	return server.Config{DataDir: tb.TempDir(), GRPCAddr: "127.0.0.1:0", HTTPAddr: "127.0.0.1:0", AdminKey: OperatorKey, Model: server.NoModel}
}

// EachDatabase runs a test on a new database of each kind, in parallel with other tests.
func EachDatabase(t *testing.T, test func(*testing.T, server.Config)) {
	t.Helper()
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) {
		t.Parallel()
		test(t, SQLite(t))
	})
	t.Run("postgres", func(t *testing.T) {
		t.Parallel()
		config := SQLite(t)
		config.DataDir, config.DatabaseURL = "", pgtest.URL(t)
		test(t, config)
	})
}

// WithModel returns the configuration with the default embedding model.
func WithModel(tb testing.TB, config server.Config) server.Config {
	tb.Helper()
	embedtest.Encoder(tb) // so that it is in the cache, or the test is left out
	config.Model = embed.DefaultModel
	return config
}

// Server is a running server. Its methods are those of the operator's client.
type Server struct {
	*client.Client
	Config             server.Config
	GRPCAddr, HTTPAddr string
	// Stop shuts the server down, as the end of the test does.
	Stop func()

	tb   testing.TB
	logs lockedBuffer
}

// Start runs a server and returns once it is ready. The errors in its log are shown if the test fails.
// On the tests' PostgreSQL it runs as a role that cannot change the schema, so every test shows that this is enough.
func Start(tb testing.TB, config server.Config) *Server {
	tb.Helper()
	s := &Server{Config: config, tb: tb}
	if config.DatabaseURL != "" && pgtest.IsDirect(config.DatabaseURL) {
		config.DatabaseURL, config.NoMigrate = leastRights(tb, config.DatabaseURL), true
	}
	ready, ended := make(chan struct{}), make(chan error, 1)
	config.Logger = slog.New(slog.NewTextHandler(&s.logs, &slog.HandlerOptions{Level: slog.LevelDebug}))
	config.OnReady = func(at server.Addrs) {
		s.GRPCAddr, s.HTTPAddr = at.GRPC.String(), at.HTTP.String()
		close(ready)
	}
	ctx, cancel := context.WithCancel(context.Background())
	go func() { ended <- server.Run(ctx, config) }()
	select {
	case <-ready:
	case err := <-ended:
		cancel()
		tb.Fatalf("starting the server: %v", err)
	}
	s.Stop = sync.OnceFunc(func() {
		cancel()
		if err := <-ended; err != nil {
			tb.Errorf("stopping the server: %v", err)
		}
		for line := range strings.Lines(s.Logs()) {
			if tb.Failed() && (strings.Contains(line, "level=ERROR") || strings.Contains(line, "error=")) {
				tb.Log(strings.TrimSpace(line))
			}
		}
	})
	tb.Cleanup(s.Stop)
	s.Client = s.WithSecret(OperatorKey)
	return s
}

// leastRights does what "carryover migrate --grant" does, for a new role.
func leastRights(tb testing.TB, owner string) string {
	tb.Helper()
	db, err := postgres.Open(tb.Context(), owner)
	require.NoError(tb, err)
	defer db.Close()
	role, address := pgtest.Guest(tb, owner)
	require.NoError(tb, postgres.Grant(tb.Context(), db, role))
	return address
}

// WithSecret returns a client that sends the given secret.
func (s *Server) WithSecret(secret string, options ...client.Option) *client.Client {
	s.tb.Helper()
	c, err := client.New(s.GRPCAddr, secret, options...)
	require.NoError(s.tb, err)
	s.tb.Cleanup(func() { assert.NoError(s.tb, c.Close()) })
	return c
}

// WithKey creates a key and returns a client that uses it.
func (s *Server) WithKey(key *pb.CreateKeyRequest) *client.Client {
	s.tb.Helper()
	created, err := s.CreateKey(s.tb.Context(), key)
	require.NoError(s.tb, err)
	return s.WithSecret(created.Secret)
}

// As returns a client with a new key of the given role.
func (s *Server) As(role string) *client.Client {
	s.tb.Helper()
	return s.WithKey(&pb.CreateKeyRequest{Role: role})
}

// Logs returns all that the server has logged, at every level.
func (s *Server) Logs() string { return s.logs.String() }

// open connects to the server's database, and returns the query that lists its tables.
func (s *Server) open() (_ *sql.DB, listTables string) {
	s.tb.Helper()
	if s.Config.DatabaseURL == "" {
		db, err := sql.Open("sqlite", filepath.Join(s.Config.DataDir, sqlite.FileName)+"?_pragma=busy_timeout(30000)")
		require.NoError(s.tb, err)
		return db, "SELECT name FROM sqlite_schema WHERE type = 'table'"
	}
	config, err := pgxpool.ParseConfig(s.Config.DatabaseURL)
	require.NoError(s.tb, err)
	config.ConnConfig.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe // a pooler may be in the way
	return stdlib.OpenDB(*config.ConnConfig), "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"
}

// WithoutTable runs fn while a table is missing, so that every statement on it fails.
func (s *Server) WithoutTable(table string, fn func()) {
	s.tb.Helper()
	db, _ := s.open()
	defer db.Close()
	_, err := db.ExecContext(s.tb.Context(), "ALTER TABLE "+table+" RENAME TO mislaid")
	require.NoError(s.tb, err)
	fn()
	_, err = db.ExecContext(s.tb.Context(), "ALTER TABLE mislaid RENAME TO "+table)
	require.NoError(s.tb, err)
}

// Dump returns every value in the database, by table, as text.
func (s *Server) Dump() map[string]string {
	s.tb.Helper()
	db, tables := s.open()
	defer db.Close()
	dump := map[string]string{}
	for table := range strings.FieldsSeq(s.valuesOf(db, tables)) {
		dump[table] = s.valuesOf(db, "SELECT * FROM "+table)
	}
	return dump
}

func (s *Server) valuesOf(db *sql.DB, query string) string {
	s.tb.Helper()
	rows, err := db.QueryContext(s.tb.Context(), query)
	require.NoError(s.tb, err)
	defer rows.Close()
	columns, err := rows.Columns()
	require.NoError(s.tb, err)
	values := make([]any, len(columns))
	for i := range values {
		values[i] = new(sql.RawBytes)
	}
	var text strings.Builder
	for rows.Next() {
		require.NoError(s.tb, rows.Scan(values...))
		for _, value := range values {
			fmt.Fprintf(&text, "%s\t", *value.(*sql.RawBytes))
		}
		text.WriteString("\n")
	}
	require.NoError(s.tb, rows.Err())
	return text.String()
}

type lockedBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}
