package cli

import (
	"database/sql"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/store/sqlite"
	"github.com/carryover-memory/carryover/internal/testbin"
)

func databaseIn(t *testing.T, folder string) *sql.DB {
	t.Helper()
	db, err := sql.Open("sqlite", filepath.Join(folder, sqlite.FileName)+"?_pragma=busy_timeout(30000)")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	return db
}

func TestArchivesGoThroughFilesAndPipes(t *testing.T) {
	t.Parallel()
	env, folder := serve(t), t.TempDir()
	addFact(t, env, "--user", "ana", "Keeps bees")
	path := filepath.Join(folder, "ana.jsonl.gz")
	assert.Contains(t, env.Output(t, words("export --user ana --output", path)...), `Exported the user "ana"`)
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.Equal(t, fs.FileMode(0o600), info.Mode())
	zipped, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "\x1f\x8b", string(zipped[:2]))

	assertFails(t, withKey(t, env, "--role agent").Run(t, "export", "--output", path), exitFailed, "may not")
	kept, _ := os.ReadFile(path)
	assert.Equal(t, zipped, kept, "a failed export leaves the earlier file")
	files, _ := os.ReadDir(folder)
	assert.Len(t, files, 1)
	assertFails(t, env.Run(t, "export", "--user", "", "--output", path), exitUsage, "empty")
	assertFails(t, env.Run(t, "restore", path), exitFailed, `other memory is there: user "ana"`)

	other := withKey(t, env, "--role admin --tenant other")
	assertFails(t, other.Pipe(t, string(zipped[:len(zipped)-1]), "restore", "-"), exitFailed, "line ", "cut short")
	assert.Empty(t, listFacts(t, other, "--user", "ana"))
	assert.Contains(t, other.Output(t, "restore", tempFile(t, string(zipped))), `Restored user "ana".`)
	assert.Contains(t, other.Output(t, "restore", path), "Already restored")
	assert.Equal(t, []string{"Keeps bees"}, listFacts(t, other, "--user", "ana"))

	third := withKey(t, env, "--role admin --tenant third")
	assertFails(t, third.Pipe(t, env.Output(t, words("export --output -")...), "restore", "-"), 0)
	assert.Equal(t, []string{"Keeps bees"}, listFacts(t, third, "--user", "ana"))

	asBo := env.With("CARRYOVER_USER=bo")
	assertFails(t, asBo.Run(t, words("export --output -")...), exitUsage, "does not read CARRYOVER_USER")
	assert.NotContains(t, asBo.Output(t, words("export --ledger --output -")...), "bees")
}

func TestARestoreRunsAgainAfterTheServerIsKilled(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	s := testbin.Start(t, "--model", "none", "--data", folder)
	source := withKey(t, s.Env, "--role admin --tenant source")
	addFact(t, source, "--user", "ana", "Keeps bees")
	addFact(t, source, "--user", "bob", "Plays the oboe")
	file := source.Output(t, words("export --output -")...)

	restore := exec.CommandContext(t.Context(), testbin.Path(t), "restore", "-")
	restore.Env = s.Env
	stdin, err := restore.StdinPipe()
	require.NoError(t, err)
	require.NoError(t, restore.Start())
	_, err = stdin.Write([]byte(file[:strings.LastIndex(file, `{"type":"trailer"`)]))
	require.NoError(t, err)
	db := databaseIn(t, folder)
	require.Eventually(t, func() bool {
		var hidden int
		err := db.QueryRowContext(t.Context(), "SELECT COUNT(*) FROM facts JOIN scopes USING (scope_id) WHERE restoring <> ''").Scan(&hidden)
		return err == nil && hidden > 0
	}, time.Minute, 20*time.Millisecond)
	s.Restart()
	require.NoError(t, stdin.Close())
	require.Error(t, restore.Wait())

	assert.Empty(t, listFacts(t, s.Env, "--user", "ana"))
	assert.Contains(t, s.Output(t, "restore", tempFile(t, file)), `Restored user "ana", user "bob".`)
	assert.Equal(t, []string{"Keeps bees"}, listFacts(t, s.Env, "--user", "ana"))
}

func TestADrillsExitCodeSaysWhetherItPassed(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	s := testbin.Start(t, "--model", "none", "--data", folder)
	assertFails(t, s.Run(t, "drill"), exitFailed, "nothing to compare")
	addFact(t, s.Env, "--user", "ana", "Keeps bees")
	assert.Contains(t, s.Output(t, "drill"), "1 the same")

	_, err := databaseIn(t, folder).ExecContext(t.Context(), "UPDATE facts SET terms = NULL; UPDATE scopes SET epoch = epoch + 1")
	require.NoError(t, err)
	failed := s.Run(t, "drill", "--user", "ana")
	assertFails(t, failed, exitFailed, "differs")
	assert.Contains(t, failed.Stdout, "recall")
}
