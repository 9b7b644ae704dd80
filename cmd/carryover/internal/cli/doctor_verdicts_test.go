package cli

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/certtest"
	"github.com/carryover-memory/carryover/internal/pgtest"
	"github.com/carryover-memory/carryover/internal/store/sqlite"
	"github.com/carryover-memory/carryover/internal/testbin"
)

func TestDoctorFailsTheFilesThatAServerRefuses(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	server := testbin.Start(t, "--model", "none", "--data", dir)
	server.Kill()
	env, path := server.With("CARRYOVER_DATA="+dir, "CARRYOVER_MODEL=none"), filepath.Join(dir, sqlite.FileName)
	log, err := os.ReadFile(path + "-wal")
	require.NoError(t, err)
	assertFinding(t, examine(t, env), "integrity", "ok", "passes")
	after, err := os.ReadFile(path + "-wal")
	require.NoError(t, err)
	assert.True(t, slices.Equal(log, after), "what a crash left is for the server to recover")

	log[17] ^= 1
	require.NoError(t, os.WriteFile(path+"-wal", log, 0o600))
	assertFinding(t, examine(t, env), "integrity", "failure", "bad checksum")
	require.NoError(t, os.Truncate(path, 0))
	assertFinding(t, examine(t, env), "integrity", "failure", "is empty")
	require.NoError(t, os.Remove(path))
	assertFinding(t, examine(t, env), "integrity", "failure", "is missing")
}

func TestDoctorFailsARoleThatCannotMakeTheSchema(t *testing.T) {
	t.Parallel()
	_, guest := pgtest.Guest(t, pgtest.DirectURL(t))
	found := examine(t, testbin.NewEnv(t), "--model", "none", "--database-url", guest)
	assertFinding(t, found, "rights", "failure", "may not create tables")
}

func TestDoctorDoesNotFailASoundServerForWantOfAClientsFlags(t *testing.T) {
	t.Parallel()
	authority := certtest.NewAuthority(t)
	served, ours := authority.Issue(t, certtest.Year), authority.Issue(t, certtest.Year)
	flags := words("--model none --tls-cert", served.CertFile, "--tls-key", served.KeyFile, "--tls-client-ca", authority.CertFile)
	env := testbin.Start(t, flags...).Env
	assertFinding(t, examine(t, env, flags...), "server", "warning", "x509")
	env = env.With("CARRYOVER_TLS_CA=" + authority.CertFile)
	assertFinding(t, examine(t, env, flags...), "server", "warning", "not called")
	env = env.With("CARRYOVER_TLS_CLIENT_CERT="+ours.CertFile, "CARRYOVER_TLS_CLIENT_KEY="+ours.KeyFile)
	assertFinding(t, examine(t, env, flags...), "server", "ok", "accepts the key")
}
