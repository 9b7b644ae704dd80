package cli

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/embed/embedtest"
	"github.com/carryover-memory/carryover/internal/eval"
	"github.com/carryover-memory/carryover/internal/testbin"
)

const sampleSuite = "../../../../internal/eval/testdata/sample.jsonl"

// tidyEnv fails the test if a command leaves anything in the temporary folder.
func tidyEnv(t *testing.T) testbin.Env {
	t.Helper()
	dir := t.TempDir()
	t.Cleanup(func() {
		left, err := os.ReadDir(dir)
		require.NoError(t, err)
		assert.Empty(t, left)
	})
	return testbin.NewEnv(t).With("TMPDIR="+dir, "CARRYOVER_DATABASE_URL=must not be used")
}

func TestDemo(t *testing.T) {
	t.Parallel()
	embedtest.Encoder(t)
	env := tidyEnv(t)
	story := env.Output(t, "demo")
	assert.Regexp(t, `(?s)kill -9 \d+.*fact,unverified.*Oslo.*superseded.*Lima.*outdated.*Every check passed`, story)
	assertLeavesSample(t, story)
	assertFails(t, env.Run(t, "demo", "--model", t.TempDir()), exitFailed, "model")
}

func TestEval(t *testing.T) {
	t.Parallel()
	embedtest.Encoder(t)
	var report eval.Report
	require.NoError(t, json.Unmarshal([]byte(tidyEnv(t).Output(t, "eval", sampleSuite, "--json")), &report))
	assert.Equal(t, eval.Mean{At10: 1, Questions: 3}, report.Recall.Mean)
	assert.Equal(t, 4, report.Keep.Right, "the first home counts as kept, though a later conversation ends it")
	assert.Equal(t, &eval.Share{Total: 1}, report.Stale)
	assert.Equal(t, &eval.Share{Rate: 1, Count: 2, Total: 2}, report.Standing)
	assert.Empty(t, report.Misses)
}

func TestEvalExplainsMisses(t *testing.T) {
	t.Parallel()
	out := tidyEnv(t).Output(t, words("eval --model none --max-users 1 --misses 1 --policy", tempFile(t, "kinds: [decision]"), sampleSuite)...)
	assert.Regexp(t, `^1 user and`, out)
	assert.Regexp(t, `keep recall +0\.000 +0 kept of 3 wanted`, out)
	assert.Regexp(t, `should have given a fact\n\nuser +ana\nturn +a1: I live in Oslo\.\n +reject +\S+: \S+`, out)
}

func TestEvalRefusesFiguresThatWouldMislead(t *testing.T) {
	t.Parallel()
	env := tidyEnv(t).With("CARRYOVER_MODEL=none", "HF_HUB_OFFLINE=1")
	llm := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }))
	defer llm.Close()
	for says, args := range map[string][]string{
		"did not load":          {"--model", "nobody/no-such-model", sampleSuite},
		"never be called":       {"--llm-model", "small", "--llm-url", llm.URL, sampleSuite},
		"no usable answer":      {"--llm-model", "small", "--llm-url", llm.URL, "--policy", tempFile(t, "extractor: llm"), sampleSuite},
		"outside summarizer":    {"--policy", tempFile(t, "extractor: summarizer"), sampleSuite},
		"--llm-model":           {"--policy", tempFile(t, "extractor: llm"), sampleSuite},
		"line 2: want one user": {tempFile(t, "\nnot JSON")},
		"nothing to measure":    {tempFile(t, `{"user":"u","events":[{"conversation":"c","id":"1","role":"user","text":"Hi","time":"2026-01-01T00:00:00Z"}]}`)},
	} {
		result := env.Run(t, words("eval", args...)...)
		assertFails(t, result, exitFailed, says)
		assert.Empty(t, result.Stdout)
	}
}
