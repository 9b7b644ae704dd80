package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/carryover-memory/carryover/internal/testbin"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func TestMain(m *testing.M) { testbin.Main(m) }

// serve starts a server with no model, and returns its operator's environment.
func serve(t *testing.T) testbin.Env {
	t.Helper()
	return testbin.Start(t, "--model", "none").Env
}

// words splits a command line at spaces, and adds arguments that have some.
func words(line string, more ...string) []string { return append(strings.Fields(line), more...) }

// answer runs a command with --json and parses what it prints.
func answer[M proto.Message](t *testing.T, env testbin.Env, message M, args ...string) M {
	t.Helper()
	require.NoError(t, protojson.Unmarshal([]byte(env.Output(t, append(args, "--json")...)), message))
	return message
}

func addFact(t *testing.T, env testbin.Env, args ...string) string {
	t.Helper()
	return answer(t, env, &pb.AddFactResponse{}, words("facts add", args...)...).GetFact().GetId()
}

func listFacts(t *testing.T, env testbin.Env, args ...string) (texts []string) {
	t.Helper()
	for _, fact := range answer(t, env, &pb.ListFactsResponse{}, words("facts list", args...)...).GetFacts() {
		texts = append(texts, fact.GetText())
	}
	return texts
}

func withKey(t *testing.T, env testbin.Env, flags string) testbin.Env {
	t.Helper()
	return env.With("CARRYOVER_API_KEY=" + strings.TrimSpace(env.Output(t, words("keys create "+flags)...)))
}

func assertFails(t *testing.T, result testbin.Result, code int, says ...string) {
	t.Helper()
	assert.Equal(t, code, result.Code, result.Stderr)
	for _, text := range says {
		assert.Contains(t, result.Stderr, text)
	}
}

func assertEmpty(t *testing.T, result testbin.Result, says string) {
	t.Helper()
	assertFails(t, result, 0, says)
	assert.Empty(t, result.Stdout)
}

func tempFile(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}
