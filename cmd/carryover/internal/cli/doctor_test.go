package cli

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/cmd/carryover/internal/doctor"
	"github.com/carryover-memory/carryover/internal/certtest"
	"github.com/carryover-memory/carryover/internal/embed/embedtest"
	"github.com/carryover-memory/carryover/internal/pgtest"
	"github.com/carryover-memory/carryover/internal/store/sqlite"
	"github.com/carryover-memory/carryover/internal/testbin"
)

// examine runs the doctor, and holds it to its exit code and to a remedy for all that it finds.
func examine(t *testing.T, env testbin.Env, args ...string) []doctor.Finding {
	t.Helper()
	result := env.Run(t, words("doctor --json", args...)...)
	var report struct {
		OK       bool
		Findings []doctor.Finding
	}
	require.NoError(t, json.Unmarshal([]byte(result.Stdout), &report), result.Stderr)
	failed := slices.ContainsFunc(report.Findings, func(f doctor.Finding) bool { return f.Status == doctor.Failure })
	assert.Equal(t, !failed, report.OK)
	assert.Equal(t, failed, result.Code == exitFailed)
	for _, finding := range report.Findings {
		assert.Equal(t, finding.Status != doctor.OK, finding.Remedy != "", finding)
	}
	return report.Findings
}

func assertFinding(t *testing.T, findings []doctor.Finding, check string, status doctor.Status, says string) {
	t.Helper()
	i := slices.IndexFunc(findings, func(f doctor.Finding) bool { return f.Check == check })
	require.GreaterOrEqual(t, i, 0, "no %q in %v", check, findings)
	assert.Equal(t, status, findings[i].Status, findings[i])
	assert.Contains(t, findings[i].Detail, says)
}

func filesIn(t *testing.T, dir string) map[string]time.Time {
	t.Helper()
	files := map[string]time.Time{}
	require.NoError(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			files[path] = info.ModTime()
		}
		return err
	}))
	return files
}

func TestDoctorOnANewMachineMakesAndFetchesNothing(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	before := filesIn(t, home)
	env := testbin.NewEnv(t).With("HOME="+home, "XDG_CACHE_HOME="+home, "XDG_CONFIG_HOME="+home, "XDG_DATA_HOME="+home, "HF_HOME=", "HF_HUB_CACHE=", "HF_HUB_OFFLINE=")
	assertFinding(t, examine(t, env.With("HF_HUB_OFFLINE=1")), "model", "failure", "forbids a download")
	found := examine(t, env)
	assertFinding(t, found, "data folder", "ok", "the first start makes it")
	assertFinding(t, found, "model", "warning", "not cached")
	assertFinding(t, found, "server", "warning", "no key")
	assert.Equal(t, before, filesIn(t, home))
}

func TestDoctorOnSQLite(t *testing.T) {
	t.Parallel()
	embedtest.Encoder(t)
	dir := t.TempDir()
	server := testbin.Start(t, "--data", dir)
	found := examine(t, server.Env, "--data", dir)
	assertFinding(t, found, "integrity", "ok", "passes")
	assertFinding(t, found, "model", "ok", "loads")
	assertFinding(t, found, "server", "ok", "accepts the key")
	env := server.With("CARRYOVER_DATA="+dir, "CARRYOVER_MODEL=none")
	assertFinding(t, examine(t, env, "--api-key", "wrong"), "server", "failure", "key")

	require.NoError(t, server.Stop())
	before := filesIn(t, dir)
	assertFinding(t, examine(t, env), "server", "warning", "not running")
	assert.Equal(t, before, filesIn(t, dir))

	path := filepath.Join(dir, sqlite.FileName)
	require.NoError(t, os.Chmod(dir, 0o755))
	require.NoError(t, os.Chmod(path, 0o644))
	database, err := os.ReadFile(path)
	require.NoError(t, err)
	copy(database[len(database)/2:], bytes.Repeat([]byte{0xff}, 32<<10))
	require.NoError(t, os.WriteFile(path, database, 0o600))
	found = examine(t, env)
	assertFinding(t, found, "data folder", "warning", "other users can read")
	assertFinding(t, found, "integrity", "failure", "")
	assertFinding(t, examine(t, env, "--data", path), "data folder", "failure", "not a folder")
}

func TestDoctorOnPostgreSQL(t *testing.T) {
	t.Parallel()
	env := testbin.NewEnv(t).With("CARRYOVER_MODEL=none", "CARRYOVER_DATABASE_URL="+pgtest.URL(t))
	found := examine(t, env)
	assertFinding(t, found, "pgvector", "ok", "the first start enables it")
	assertFinding(t, found, "clock", "ok", "within")
	assertFinding(t, examine(t, env, "--no-migrate"), "schema", "failure", "version 0")
	env.Output(t, "migrate")
	found = examine(t, env, "--no-migrate")
	assertFinding(t, found, "schema", "ok", "version")
	assertFinding(t, found, "backlog", "ok", "0 events")

	assertFinding(t, examine(t, env, "--database-url", pgtest.URLUnprivileged(t)), "pgvector", "warning", "no superuser")
	assertFinding(t, examine(t, env, "--database-url", pgtest.URLWithoutVector(t)), "pgvector", "failure", "not installed")
	for _, url := range []string{"postgres://me:hushhush@127.0.0.1:0/db", "postgres://me:hushhush@[/db"} {
		found = examine(t, env, "--database-url", url)
		assertFinding(t, found, "postgres", "failure", "")
		assert.NotContains(t, found[1].Detail, "hushhush")
	}
}

func TestDoctorOnFlagsAndCertificates(t *testing.T) {
	t.Parallel()
	env, authority := testbin.NewEnv(t).With("CARRYOVER_MODEL=none"), certtest.NewAuthority(t)
	assertFinding(t, examine(t, env, "--http-addr", ":0"), "flags", "failure", "in the clear")
	assertFinding(t, examine(t, env, "--model", t.TempDir()), "model", "failure", "copy it into the folder")
	for left, status := range map[time.Duration]doctor.Status{certtest.Year: "ok", time.Hour: "warning", -time.Hour: "failure"} {
		pair := authority.Issue(t, left)
		assertFinding(t, examine(t, env, "--tls-cert", pair.CertFile, "--tls-key", pair.KeyFile), "certificate", status, "")
	}
	pair := authority.Issue(t, certtest.Year)
	found := examine(t, env, "--tls-cert", pair.CertFile, "--tls-key", authority.KeyFile, "--tls-client-ca", pair.KeyFile)
	assertFinding(t, found, "certificate", "failure", "does not match")
	assertFinding(t, found, "client authority", "failure", "no PEM certificate")
}
