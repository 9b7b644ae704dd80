package cli

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/certtest"
	"github.com/carryover-memory/carryover/internal/llm/llmtest"
	"github.com/carryover-memory/carryover/internal/telemetry/scrape"
	"github.com/carryover-memory/carryover/internal/testbin"
)

func TestAFailingLLMShowsEverywhereAfterAKill(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, newDatabase func() []string) {
		var mended atomic.Bool
		fake := llmtest.New(t, func(r llmtest.Request) llmtest.Reply {
			if mended.Load() {
				return llmtest.Reply{Facts: []llmtest.Fact{r.Cite("I keep bees")}}
			}
			return llmtest.Reply{Status: http.StatusInternalServerError, Header: http.Header{"Retry-After-Ms": {"1"}}}
		})
		flags := append(newDatabase(), words("--model none --llm-model scripted --llm-url", fake.URL)...)
		server := testbin.Start(t, append(flags, "--monitor-addr", "127.0.0.1:0")...)
		assertFails(t, server.Pipe(t, "extractor: llm", words("policy set -")...), 0)
		server.Output(t, words("append --user ana --conversation c", "I keep bees.")...)
		const failures = `carryover_digest_failures_total{extractor="llm"}`
		scrape.Target{Addr: server.MonitorAddr}.Await(t, "carryover_digests_retrying", 1)
		scrape.Target{Addr: server.MonitorAddr}.AwaitAny(t, failures)

		server.Restart()
		metrics := scrape.Target{Addr: server.MonitorAddr}
		values := metrics.Await(t, "carryover_digests_retrying", 1)
		assert.InDelta(t, 1, values[`carryover_backlog{work="digest"}`], 0)
		assert.Positive(t, values[`carryover_backlog_age_seconds{work="digest"}`])
		// If the kill cut an attempt short, the cause is the lost lease until the next attempt has failed.
		metrics.AwaitAny(t, failures) // which is counted just before it is stored
		require.EventuallyWithT(t, func(c *assert.CollectT) {
			_, backlog := scrape.Target{Addr: server.HTTPAddr, Key: server.AdminKey}.Get(t, "/v1/backlog")
			assert.Regexp(c, `"error": ?"[^"]*500`, backlog)
		}, time.Minute, 50*time.Millisecond)
		assert.Regexp(t, `ana +c +1-1 .*500`, server.Output(t, "digests", "backlog"))
		found := examine(t, server.Env, flags...)
		assertFinding(t, found, "digests", "warning", "1 being retried")
		assertFinding(t, found, "LLM", "failure", "500")

		mended.Store(true)
		metrics.Await(t, `carryover_backlog{work="digest"}`, 0)
		values = metrics.Read(t) // one scrape is not one instant
		assert.Zero(t, values["carryover_digests_retrying"])
		assert.InDelta(t, llmtest.InputTokens, values[`carryover_llm_tokens_total{direction="input"}`], 0)
		assert.InDelta(t, llmtest.OutputTokens, values[`carryover_llm_tokens_total{direction="output"}`], 0)
		assert.Equal(t, []string{"I keep bees"}, listFacts(t, server.Env, "--user", "ana"))
	})
}

func TestAParkedDigestShowsInTheMetricsAndToTheDoctor(t *testing.T) {
	t.Parallel()
	fake := llmtest.New(t, func(llmtest.Request) llmtest.Reply { return llmtest.Reply{Text: "no JSON"} })
	server := testbin.Start(t, words("--model none --monitor-addr 127.0.0.1:0 --llm-model scripted --llm-url", fake.URL)...)
	assertFails(t, server.Pipe(t, "extractor: llm", words("policy set -")...), 0)
	server.Output(t, words("append --user ana --conversation c", "I keep bees.")...)
	scrape.Target{Addr: server.MonitorAddr}.Await(t, `carryover_digests_parked{status="failed"}`, 1)
	assertFinding(t, examine(t, server.Env, "--model", "none"), "digests", "warning", "1 parked")
}

func TestClientsAndProbesUnderMutualTLS(t *testing.T) {
	t.Parallel()
	authority := certtest.NewAuthority(t)
	served, ours, strangers := authority.Issue(t, certtest.Year), authority.Issue(t, certtest.Year), certtest.NewAuthority(t).Issue(t, certtest.Year)
	server := testbin.Start(t, words("--model none --monitor-addr 127.0.0.1:0 --tls-cert", served.CertFile, "--tls-key", served.KeyFile, "--tls-client-ca", authority.CertFile)...)
	env := server.With("CARRYOVER_TLS_CA="+authority.CertFile, "CARRYOVER_HTTP_ADDR="+strings.TrimPrefix(server.HTTPAddr, "127.0.0.1"))
	showing := func(pair certtest.Pair) testbin.Env {
		return env.With("CARRYOVER_TLS_CLIENT_CERT="+pair.CertFile, "CARRYOVER_TLS_CLIENT_KEY="+pair.KeyFile)
	}

	assert.Contains(t, showing(ours).Output(t, "status"), "sqlite")
	assertFails(t, showing(ours).Run(t, words("status --api-key wrong")...), exitFailed, "does not accept the key")
	assertFails(t, env.Run(t, "status"), exitFailed, "--tls-client-cert")
	assertFails(t, showing(strangers).Run(t, "status"), exitFailed, "--tls-client-cert")

	require.Equal(t, "ready\n", showing(ours).Output(t, "health"))
	assertFails(t, env.Run(t, "health"), exitFailed)
	assert.Equal(t, "ok\n", env.With("CARRYOVER_MONITOR_ADDR="+server.MonitorAddr).Output(t, "health", "--live"))
	assertFails(t, env.Run(t, "serve", "--tls-client-ca", authority.CertFile), exitFailed, "needs --tls-cert")
}
