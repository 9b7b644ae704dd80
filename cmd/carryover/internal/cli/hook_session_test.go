package cli

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/testbin"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

type fields = map[string]any

// editorSession writes a transcript and runs hooks as Claude Code does.
type editorSession struct {
	tb            testing.TB
	env           testbin.Env
	flags         []string
	id, path, cwd string
	entries       int
}

func newEditorSession(tb testing.TB, env testbin.Env, id string, flags ...string) *editorSession {
	tb.Helper()
	cwd := tb.TempDir()
	return &editorSession{tb: tb, env: env.With("CLAUDE_PROJECT_DIR="), flags: words("hook --user ana --timeout 5m", flags...), id: id, path: filepath.Join(cwd, id+".jsonl"), cwd: cwd}
}

func (s *editorSession) entry(role string, content any, more fields) string {
	s.entries++
	entry := fields{
		"type": role, "uuid": fmt.Sprintf("%s-%d", s.id, s.entries), "parentUuid": fmt.Sprintf("%s-%d", s.id, s.entries-1), "sessionId": s.id,
		"isSidechain": false, "timestamp": time.Now().UTC().Format(time.RFC3339Nano), "message": fields{"role": role, "content": content},
	}
	maps.Copy(entry, more)
	line, err := json.Marshal(entry)
	require.NoError(s.tb, err)
	return string(line) + "\n"
}

func (s *editorSession) write(lines ...string) {
	file, err := os.OpenFile(s.path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	require.NoError(s.tb, err)
	defer file.Close()
	_, err = file.WriteString(strings.Join(lines, ""))
	require.NoError(s.tb, err)
}

func (s *editorSession) say(text string) { s.write(s.entry("user", text, nil)) }

func (s *editorSession) run(event string, more fields) testbin.Result {
	input := fields{"session_id": s.id, "transcript_path": s.path, "cwd": s.cwd, "permission_mode": "default", "hook_event_name": event}
	maps.Copy(input, more)
	text, err := json.Marshal(input)
	require.NoError(s.tb, err)
	return s.env.Pipe(s.tb, string(text), s.flags...)
}

func (s *editorSession) stop() {
	s.tb.Helper()
	assert.Equal(s.tb, testbin.Result{}, s.run("Stop", fields{"stop_hook_active": false}))
}

// start returns the context that the model would get.
func (s *editorSession) start(source string) string {
	s.tb.Helper()
	result := s.run("SessionStart", fields{"source": source, "model": "claude"})
	require.Equal(s.tb, testbin.Result{Stdout: result.Stdout}, result)
	if result.Stdout == "" {
		return ""
	}
	var output map[string]map[string]string
	require.NoError(s.tb, json.Unmarshal([]byte(result.Stdout), &output))
	assert.Equal(s.tb, "SessionStart", output["hookSpecificOutput"]["hookEventName"])
	return output["hookSpecificOutput"]["additionalContext"]
}

func storedTurns(t *testing.T, env testbin.Env, session string) (texts []string) {
	t.Helper()
	for _, event := range answer(t, env, &pb.ListEventsResponse{}, words("events --user ana --conversation", session)...).GetEvents() {
		texts = append(texts, event.GetText())
	}
	return texts
}

// awaitFinisher returns once the process that a hook left behind has done its work.
func awaitFinisher(tb testing.TB, data string) {
	tb.Helper()
	turn := flock.New(filepath.Join(data, hooksFolder, "finish.lock"))
	require.Eventually(tb, func() bool { return exists(turn.Path()) }, time.Minute, 20*time.Millisecond)
	time.Sleep(250 * time.Millisecond) // the file is made just before it is locked
	require.NoError(tb, turn.Lock())
	require.NoError(tb, turn.Close())
}

// BenchmarkHook times the real binary, with no server, on a 40 MB transcript of 500 exchanges.
func BenchmarkHook(b *testing.B) {
	testbin.Path(b)
	data := b.TempDir()
	s := newEditorSession(b, testbin.NewEnv(b), "long", "--data", data)
	for i := range 500 {
		s.write(s.entry("user", fmt.Sprintf("Please look at the handler of route %d.", i), nil),
			s.entry("user", []fields{{"type": "tool_result", "tool_use_id": "c", "content": strings.Repeat("a line of a file\n", 4500)}}, nil),
			s.entry("assistant", []fields{{"type": "text", "text": fmt.Sprintf("Route %d drops its error, which I have mended.", i)}}, nil))
	}
	began := time.Now()
	s.stop()
	b.Logf("the first Stop, which reads it all: %s", time.Since(began))
	awaitFinisher(b, data)
	b.Run("Stop with nothing new", func(b *testing.B) {
		for b.Loop() {
			s.stop()
		}
	})
	b.Run("Stop with a new turn", func(b *testing.B) {
		for b.Loop() {
			s.say("Now run the tests.")
			s.stop()
		}
	})
	b.Run("SessionStart", func(b *testing.B) {
		for b.Loop() {
			s.start("startup")
		}
	})
}
