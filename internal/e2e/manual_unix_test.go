//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/embed/embedtest"
	"github.com/carryover-memory/carryover/internal/testbin"
	"github.com/carryover-memory/carryover/internal/testenv"
)

const root = "../.."

// snippets returns the lines of a page's code blocks in one language.
func snippets(t *testing.T, page, language string) (blocks []string) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(root, page))
	require.NoError(t, err)
	for _, block := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```$").FindAllSubmatch(text, -1) {
		blocks = append(blocks, string(block[1]))
	}
	require.NotEmpty(t, blocks, "%s has no %s", page, language)
	return blocks
}

func TestTheManualsGoIsTakenFromExamplesThatRun(t *testing.T) {
	examples, err := os.ReadFile(filepath.Join(root, "client/example_test.go"))
	require.NoError(t, err)
	squeezed := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	for _, block := range snippets(t, "docs/clients.md", "go") {
		assert.Contains(t, squeezed(string(examples)), squeezed(block))
	}
}

// The Python package's tests run its snippets and its installation. "make test" is what runs this.
var runElsewhere = regexp.MustCompile(`(?m)^(make run|make test|pip install) .*$`)

func TestTheManualsShellRunsAsWritten(t *testing.T) {
	embedtest.Encoder(t)
	for _, program := range []string{"make", "curl", "grpcurl"} {
		if _, err := exec.LookPath(program); err != nil {
			testenv.Missing(t, program, err)
		}
	}
	grpcAddr, httpAddr := testenv.ReserveAddr(t), testenv.ReserveAddr(t)
	env := testbin.NewEnv(t).With("CARRYOVER_GRPC_ADDR="+grpcAddr, "CARRYOVER_HTTP_ADDR="+httpAddr).With(goSettings(t)...)
	shell := func(script string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), "bash", "-euo", "pipefail", "-c", script)
		cmd.Dir, cmd.Env, cmd.SysProcAttr = root, env, &syscall.SysProcAttr{Setpgid: true}
		cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
		return cmd
	}
	server := shell(regexp.MustCompile(`(?m)^make run .*$`).FindString(snippets(t, "README.md", "sh")[0]))
	require.NoError(t, server.Start())
	t.Cleanup(func() { assert.Error(t, server.Wait(), "it runs until it is killed") })
	require.Eventually(t, func() bool { return isReady(t, httpAddr) }, 5*time.Minute, 100*time.Millisecond)

	here := strings.NewReplacer("localhost:7411", grpcAddr, "localhost:7412", httpAddr, "curl -s ", "curl -s --fail-with-body ")
	for page, wants := range map[string][]string{
		"README.md":       {`<recalled-memory trust=\"unverified\">`, "I am vegetarian"},
		"docs/clients.md": {"carryover.v1.RecallService", "int32 token_budget", "TRUST_UNVERIFIED", "Prefers aisle seats"},
	} {
		script := runElsewhere.ReplaceAllString(strings.Join(snippets(t, page, "sh"), "\n"), "")
		output, err := shell(here.Replace(script)).CombinedOutput()
		require.NoError(t, err, "%s:\n%s", page, output)
		for _, want := range wants {
			assert.Contains(t, string(output), want, page)
		}
	}
}

// goSettings lets a build in an empty home use this one's caches and module proxy.
func goSettings(t *testing.T) (settings []string) {
	t.Helper()
	names := []string{"GOCACHE", "GOMODCACHE", "GOENV", "GOPATH"}
	values, err := exec.CommandContext(t.Context(), "go", append([]string{"env"}, names...)...).Output()
	require.NoError(t, err)
	for i, value := range strings.Split(strings.TrimSpace(string(values)), "\n") {
		settings = append(settings, fmt.Sprintf("%s=%s", names[i], value))
	}
	return settings
}

func isReady(t *testing.T, addr string) bool {
	t.Helper()
	req, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+addr+"/readyz", nil) // the URL is well formed
	response, err := http.DefaultClient.Do(req)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}
