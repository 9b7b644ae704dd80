package pgtest

import (
	"context"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func connect(t *testing.T, address string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), address)
	require.NoError(t, err)
	t.Cleanup(func() { conn.Close(context.Background()) })
	return conn
}

// sqlState runs a statement and returns its error code, or "" if it succeeds.
func sqlState(t *testing.T, conn *pgx.Conn, statement string) string {
	t.Helper()
	_, err := conn.Exec(t.Context(), statement)
	if err == nil {
		return ""
	}
	var refusal *pgconn.PgError
	require.ErrorAs(t, err, &refusal)
	return refusal.Code
}

func TestEachDatabaseIsEmptyAndCanHavePgvector(t *testing.T) {
	for range 2 {
		conn := connect(t, URL(t))
		assert.Empty(t, sqlState(t, conn, "CREATE EXTENSION vector"))
		assert.Empty(t, sqlState(t, conn, "CREATE TABLE points AS SELECT '[1,2]'::vector"))
	}
}

func TestDatabaseIsDroppedThoughStillInUse(t *testing.T) {
	URL(t) // leaves the whole test out where there is no server
	var address string
	outer := t
	t.Run("user", func(t *testing.T) {
		address = URL(t)
		connect(outer, address)
	})

	_, err := pgx.Connect(t.Context(), address)
	assert.ErrorContains(t, err, "SQLSTATE 3D000", "invalid_catalog_name")
}

func TestURLWithoutVector(t *testing.T) {
	conn := connect(t, URLWithoutVector(t))

	assert.Equal(t, "0A000", sqlState(t, conn, "CREATE EXTENSION vector"), "feature_not_supported")
	var listed bool
	err := conn.QueryRow(t.Context(), "SELECT EXISTS (SELECT FROM pg_available_extensions WHERE name = 'vector')").Scan(&listed)
	require.NoError(t, err)
	assert.False(t, listed)
}

func TestURLUnprivileged(t *testing.T) {
	conn := connect(t, URLUnprivileged(t))

	assert.Equal(t, "42501", sqlState(t, conn, "CREATE EXTENSION vector"), "insufficient_privilege")
	assert.Empty(t, sqlState(t, conn, "CREATE TABLE notes (text text)"))
}

func TestAWrongOverrideIsAnErrorAndNotASkip(t *testing.T) {
	t.Setenv(programsVariable, t.TempDir())

	_, err := Find()
	require.ErrorContains(t, err, programsVariable)
	assert.NotErrorIs(t, err, errNotInstalled)
}
