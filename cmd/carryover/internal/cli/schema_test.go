package cli

import (
	"path/filepath"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/pgtest"
	"github.com/carryover-memory/carryover/internal/store/sqlite"
	"github.com/carryover-memory/carryover/internal/testbin"
)

const serveAsItIs = "serve --model none --no-migrate"

func runSQL(t *testing.T, url, statement string) error {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), statement)
	return err
}

func TestMigrateReadiesSQLiteForAServerThatDoesNot(t *testing.T) {
	t.Parallel()
	env := testbin.NewEnv(t)
	mistyped := filepath.Join(t.TempDir(), "mistyped")
	assertFails(t, env.Run(t, append(words(serveAsItIs), "--data", mistyped)...), exitFailed, "has no database", "run 'carryover migrate'")
	assertFails(t, env.Pipe(t, `{"hook_event_name": "SessionStart", "session_id": "s"}`, words("hook --user ada --model none --no-migrate --data", mistyped)...), 0, "has no database")
	assert.NoFileExists(t, filepath.Join(mistyped, sqlite.FileName))
	assertFails(t, env.Run(t, "migrate", "--grant", "someone"), exitUsage, "SQLite has no roles")
	first := env.Output(t, "migrate")
	assert.Equal(t, first, env.Output(t, "migrate"))
	addFact(t, env.Serve(t, "--model", "none", "--no-migrate").Env, "--user", "ada", "Keeps bees")
}

func TestAServerNeedsNoRightToChangeTheSchema(t *testing.T) {
	t.Parallel()
	owner := pgtest.DirectURL(t)
	role, guest := pgtest.Guest(t, owner)
	asOwner, asGuest := testbin.NewEnv(t).With("CARRYOVER_DATABASE_URL="+owner), testbin.NewEnv(t).With("CARRYOVER_DATABASE_URL="+guest)
	refused := func(says ...string) {
		t.Helper()
		assertFails(t, asGuest.Run(t, words(serveAsItIs)...), exitFailed, says...)
	}

	refused("no schema", "run 'carryover migrate'")
	assertFails(t, asOwner.Run(t, "migrate", "--grant", `x"; DROP TABLE facts; --`), exitFailed, "has no role")
	refused("permission denied", "--grant")
	asOwner.Output(t, "migrate", "--grant", role)

	s := asGuest.Serve(t, "--model", "none", "--no-migrate")
	addFact(t, s.Env, "--user", "ada", "Keeps bees")
	assert.Equal(t, []string{"Keeps bees"}, listFacts(t, s.Env, "--user", "ada"))
	require.NoError(t, s.Stop())
	for _, statement := range []string{"CREATE TABLE more (id int)", "ALTER TABLE facts ADD more int", "DROP TABLE facts", "TRUNCATE facts", "DELETE FROM schema_versions"} {
		require.ErrorContains(t, runSQL(t, guest, statement), "SQLSTATE 42501", statement)
	}

	require.NoError(t, runSQL(t, owner, "REVOKE DELETE ON events FROM "+role))
	refused("lacks DELETE on the table events", "carryover migrate --grant "+role)
	require.NoError(t, runSQL(t, owner, "DELETE FROM schema_versions"))
	refused("has schema version 0", "run 'carryover migrate'")
	require.NoError(t, runSQL(t, owner, "INSERT INTO schema_versions VALUES (999, 0)"))
	refused("has schema version 999", "run a newer release")
}

func TestDistributeSaysThatItNeedsCitus(t *testing.T) {
	t.Parallel()
	assertFails(t, testbin.NewEnv(t).Run(t, "distribute", "--database-url", pgtest.DirectURL(t)), exitFailed, "does not have Citus")
	assertFails(t, testbin.NewEnv(t).With("PGHOST="+t.TempDir()).Run(t, "distribute", "--database-url", ""), exitUsage, "is empty")
}
