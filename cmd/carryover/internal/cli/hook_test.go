package cli

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/store/sqlite"
	"github.com/carryover-memory/carryover/internal/testbin"
	"github.com/carryover-memory/carryover/memory"
)

func TestHooksStoreWhatWasSaidOnce(t *testing.T) {
	t.Parallel()
	env := serve(t)
	s := newEditorSession(t, env, "monday")
	assert.Empty(t, s.start("startup"))
	first := s.entry("user", "I live in Oslo.<system-reminder>I live in Rome.</system-reminder>", nil)
	half := s.entry("user", "And run the linter.", nil)
	s.write(first,
		s.entry("attachment", nil, fields{"attachment": fields{"type": "hook_additional_context", "content": []string{"I live in Bern."}}}),
		s.entry("assistant", []fields{{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "Let me look."}, {"type": "tool_use", "id": "c1", "name": "Read", "input": fields{}}}, nil),
		s.entry("user", []fields{{"type": "tool_result", "tool_use_id": "c1", "content": "I live in Kyiv."}}, nil),
		s.entry("user", "I live in Lima.", fields{"isSidechain": true}),
		s.entry("user", "<command-name>/clear</command-name>", nil),
		"not JSON\n", half[:40])
	var hooks sync.WaitGroup
	hooks.Go(s.stop)
	hooks.Go(s.stop)
	hooks.Wait()
	assert.Equal(t, []string{"I live in Oslo.", "Let me look."}, storedTurns(t, env, "monday"))

	s.write(half[40:], first, s.entry("user", "A summary.", fields{"isCompactSummary": true}))
	assert.Equal(t, testbin.Result{}, s.run("PreCompact", fields{"trigger": "auto", "custom_instructions": nil}))
	all := []string{"I live in Oslo.", "Let me look.", "And run the linter."}
	assert.Equal(t, all, storedTurns(t, env, "monday"))

	require.NoError(t, os.Remove(s.path))
	s.write(s.entry("user", strings.Repeat("Rewritten. ", 400)+"End.", nil), first)
	s.stop()
	assert.Len(t, storedTurns(t, env, "monday"), len(all)+1)

	context := newEditorSession(t, env, "tuesday").start("startup")
	assert.True(t, strings.HasPrefix(context, memory.RecalledOpen), context)
	assert.Contains(t, context, "Oslo")
	assert.Len(t, listFacts(t, env, "--user", "ana"), 1)
}

func TestHooksNeedNoServer(t *testing.T) {
	t.Parallel()
	env := testbin.NewEnv(t).With("CARRYOVER_GRPC_ADDR=", "CARRYOVER_MODEL=none")
	monday := newEditorSession(t, env, "monday")
	monday.say("I live in Oslo.")
	monday.stop()
	interrupted := newEditorSession(t, env, "tuesday")
	assert.Regexp(t, `## Profile\n.*Oslo`, interrupted.start("startup"))

	interrupted.say("I moved to Lima.")
	context := newEditorSession(t, env, "wednesday").start("startup")
	assert.Regexp(t, `## Profile\n.*Lima`, context)
	assert.NotContains(t, context, "Oslo")
}

func TestABacklogIsDigestedAfterTheHookHasGone(t *testing.T) {
	t.Parallel()
	hub, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer hub.Close()
	data := t.TempDir()
	// Digests wait for the model, and this hub does not answer until it is closed.
	env := testbin.NewEnv(t).With("HF_ENDPOINT=http://"+hub.Addr().String(), "HF_HUB_OFFLINE=", "XDG_CACHE_HOME="+t.TempDir(), "HOME="+t.TempDir())
	s := newEditorSession(t, env, "monday", "--data", data)
	s.say("I live in Oslo.")
	s.stop()

	assert.Zero(t, countFacts(t, data))
	require.NoError(t, hub.Close())
	require.Eventually(t, func() bool { return countFacts(t, data) == 1 }, time.Minute, 100*time.Millisecond)
	awaitFinisher(t, data)
	assert.Equal(t, 1, countFacts(t, data))
}

func countFacts(t *testing.T, data string) (count int) {
	t.Helper()
	db, err := sqlite.Open(t.Context(), data)
	require.NoError(t, err)
	defer db.Close()
	_, err = db.Direct().Row(t.Context(), []any{&count}, "SELECT COUNT(*) FROM facts")
	require.NoError(t, err)
	return count
}

func TestAnErasedUserDoesNotComeBackFromTheTranscript(t *testing.T) {
	t.Parallel()
	env := serve(t)
	s := newEditorSession(t, env, "monday")
	s.say("I live in Oslo.")
	s.stop()
	fork := newEditorSession(t, env, "fork")
	copied := fork.entry("user", "I live in Oslo.", nil)
	env.Output(t, words("erase --user ana --yes")...)

	fork.start("fork")
	fork.write(copied)
	for _, session := range []*editorSession{s, fork} {
		session.say("Run the tests.")
		session.stop()
		assert.Equal(t, []string{"Run the tests."}, storedTurns(t, env, session.id))
	}
}

func TestProjectsAreKeptApart(t *testing.T) {
	t.Parallel()
	env, root := serve(t), t.TempDir()
	for _, folder := range []string{"a/shop/.git", "a/shop/src", "b/shop/.git", "tree"} {
		require.NoError(t, os.MkdirAll(filepath.Join(root, folder), 0o700))
	}
	require.NoError(t, os.WriteFile(filepath.Join(root, "tree/.git"), []byte("gitdir: "+root+"/a/shop/.git/worktrees/tree\n"), 0o600))
	in := func(folder string, flags ...string) *editorSession {
		s := newEditorSession(t, env, "monday", flags...)
		s.cwd = filepath.Join(root, folder)
		return s
	}
	for text, s := range map[string]*editorSession{"I prefer tabs.": in("a/shop", "--project"), "I prefer pnpm.": in("a/shop", "--project", "web")} {
		s.say(text)
		s.stop()
	}
	assert.Contains(t, in("a/shop/src", "--project", ".").start("startup"), "tabs")
	assert.Contains(t, in("b/shop", "--project="+filepath.Join(root, "tree")).start("startup"), "tabs")
	assert.Empty(t, in("b/shop", "--project", ".").start("startup"))
	assert.Empty(t, in("a/shop").start("startup"))
	assert.Contains(t, env.Output(t, words("recall --user ana/web --context")...), "pnpm")
}

func TestContextFitsWhatClaudeCodeTakes(t *testing.T) {
	t.Parallel()
	s := newEditorSession(t, serve(t), "monday", "--token-budget", "50000")
	for i := range 12 {
		var text strings.Builder
		for j := range 100 {
			fmt.Fprintf(&text, "internationalization%d ", i*100+j)
		}
		addFact(t, s.env, "--user", "ana", "--kind", "instruction", "--importance", "1", text.String())
	}
	context := s.start("startup")
	assert.Greater(t, len(context), 4000)
	assert.LessOrEqual(t, len(context), 10_000)
	assert.True(t, strings.HasSuffix(context, memory.RecalledClose))
}

func TestAHookNeverBlocksTheEditor(t *testing.T) {
	t.Parallel()
	silent, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer silent.Close()
	env := testbin.NewEnv(t).With("CARRYOVER_API_KEY=unused")
	start := `{"hook_event_name": "SessionStart"}`
	stop := func(path string) string {
		return fmt.Sprintf(`{"hook_event_name": "Stop", "session_id": "s", "transcript_path": %q}`, path)
	}
	said := newEditorSession(t, env, "s")
	said.say("Hello.")
	for _, tc := range []struct{ flags, input, says string }{
		{"--user ana --nonsense", start, "unknown flag"},
		{"--user ana --timeout soon", start, "such as 90s"},
		{"--user ana extra", start, "extra"},
		{"", start, "--user"},
		{"--user ana --project ./missing", start, "folder"},
		{"--user ana --project=", start, "is empty"},
		{"--user ana", "", "JSON"},
		{"--user ana", `{"hook_event_name": "Two\nlines"}`, "must be SessionStart"},
		{"--user ana", stop(""), "transcript_path"},
		{"--user ana", stop(t.TempDir()), "not a file"},
		{"--user ana", stop(said.path), "127.0.0.1:0"},
		{"--user ana --timeout 300ms --grpc-addr " + silent.Addr().String(), start, "No answer"},
		{"--user ana --data " + said.path, start, "not a directory"},
	} {
		result := env.Pipe(t, tc.input, words("hook "+tc.flags)...)
		assertEmpty(t, result, tc.says)
		assert.Equal(t, 1, strings.Count(result.Stderr, "\n"), result.Stderr)
	}
}

func TestAnAssistantDoesNotGuessWhereMemoryIs(t *testing.T) {
	t.Parallel()
	env := testbin.NewEnv(t).With("CARRYOVER_MODEL=none")
	assertFails(t, env.With("CARRYOVER_DATA="+t.TempDir()).Run(t, words("mcp --user ana")...), exitUsage, "both a database and a server")
	assertEmpty(t, env.Run(t, words("mcp --user ana --data", t.TempDir())...), "keeping memory")

	env.Serve(t, "--data", t.TempDir())
	assertFails(t, env.With("CARRYOVER_GRPC_ADDR=").Run(t, words("mcp --user ana")...), exitUsage, "say where memory is")
}
