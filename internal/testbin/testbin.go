// Package testbin lets tests drive the real carryover binary. A package that
// uses it needs
//
//	func TestMain(m *testing.M) { testbin.Main(m) }
package testbin

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/demo/child"
)

// patience bounds a start or a command. It is long enough for the model's download.
const patience = 5 * time.Minute

const mainPackage = "github.com/carryover-memory/carryover/cmd/carryover"

var buildDir string

// Main runs the tests, then removes the binary.
func Main(m *testing.M) {
	var err error
	if buildDir, err = os.MkdirTemp("", "carryover-testbin-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(buildDir)
	m.Run()
}

var build = sync.OnceValues(func() (string, error) {
	if buildDir == "" {
		return "", errors.New("call testbin.Main from TestMain")
	}
	path := filepath.Join(buildDir, "carryover")
	cmd := exec.CommandContext(context.Background(), "go", "build", "-o", path, mainPackage)
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, output)
	}
	return path, visitSources()
})

// visitSources makes "go test" run again when the binary's code changes. Its
// cache knows which folders a test opened, but not what a child process read.
func visitSources() error {
	const ourFolders = "{{if and .Module .Module.Main}}{{.Dir}}\n{{.Module.GoMod}}{{end}}"
	paths, err := exec.CommandContext(context.Background(), "go", "list", "-deps", "-f", ourFolders, mainPackage).Output()
	if err != nil {
		return fmt.Errorf("go list: %w", err)
	}
	for path := range strings.Lines(string(paths)) {
		if err := filepath.WalkDir(strings.TrimSpace(path), func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
			return err
		}
	}
	return nil
}

// Path returns the binary, which is built on first use.
func Path(tb testing.TB) string {
	tb.Helper()
	path, err := build()
	require.NoError(tb, err)
	return path
}

// Env is an environment for the binary. A later entry overrides an earlier one.
type Env []string

// NewEnv returns an environment with an empty home and none of the user's Carryover
// variables. It keeps the user's cache folder, so the model is downloaded once.
func NewEnv(tb testing.TB) Env {
	tb.Helper()
	home := tb.TempDir()
	env := Env(child.Environ()).With("HOME="+home, "XDG_CONFIG_HOME="+filepath.Join(home, "config"), "XDG_DATA_HOME="+filepath.Join(home, "data"))
	// No test may reach, or take the ports of, a developer's own server.
	env = env.With("CARRYOVER_GRPC_ADDR=127.0.0.1:0", "CARRYOVER_HTTP_ADDR=127.0.0.1:0")
	if cache, err := os.UserCacheDir(); err == nil {
		env = env.With("XDG_CACHE_HOME=" + cache)
		// macOS has no variable for it.
		require.NoError(tb, os.Mkdir(filepath.Join(home, "Library"), 0o700))
		require.NoError(tb, os.Symlink(cache, filepath.Join(home, "Library", "Caches")))
	}
	return env
}

// With returns a copy that has more NAME=value entries. Carryover takes an empty value as unset.
func (e Env) With(entries ...string) Env {
	return append(slices.Clip(e), entries...)
}

// Result is how a command ended.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Run runs the binary to its end.
func (e Env) Run(tb testing.TB, args ...string) Result {
	tb.Helper()
	return e.Pipe(tb, "", args...)
}

// Pipe is Run with text on stdin.
func (e Env) Pipe(tb testing.TB, stdin string, args ...string) Result {
	tb.Helper()
	binary := Path(tb)
	ctx, cancel := context.WithTimeout(tb.Context(), patience)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, binary, args...)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = e, strings.NewReader(stdin), &stdout, &stderr
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		require.NoError(tb, err)
	}
	require.NoError(tb, ctx.Err(), "carryover %q: %s", args, &stderr)
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Output runs a command that must succeed, and returns its stdout.
func (e Env) Output(tb testing.TB, args ...string) string {
	tb.Helper()
	result := e.Run(tb, args...)
	require.Zero(tb, result.Code, "carryover %q: %s", args, result.Stderr)
	return result.Stdout
}
