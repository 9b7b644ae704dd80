package llm

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/llm/llmtest"
)

var retryAtOnce = http.Header{"Retry-After-Ms": {"1"}}

// requireSafeError checks that an error names its cause and nothing private.
func requireSafeError(t *testing.T, err error, cause string) {
	t.Helper()
	require.ErrorContains(t, err, cause)
	assert.NotContains(t, err.Error(), "Tartu")
	assert.NotContains(t, err.Error(), testKey)
}

func TestAFailedCall(t *testing.T) {
	t.Parallel()
	const attempts = 1 + maxRetries
	for name, tc := range map[string]struct {
		reply     llmtest.Reply
		says      string
		transient bool
		calls     int
	}{
		"400": {llmtest.Reply{Status: 400}, "400 Bad Request (scripted_error", false, 1},
		"401": {llmtest.Reply{Status: 401}, "check --llm-api-key", false, 1},
		"408": {llmtest.Reply{Status: 408, Header: retryAtOnce}, "408", true, attempts},
		"429": {llmtest.Reply{Status: 429, Header: retryAtOnce}, "429 Too Many Requests (scripted_error", true, attempts},
		"500": {llmtest.Reply{Status: 500, Header: retryAtOnce}, "500", true, attempts},
		"529": {llmtest.Reply{Status: 529, Header: retryAtOnce}, "529 (scripted_error", true, attempts},

		"a wait of an hour":  {llmtest.Reply{Status: 429, Header: http.Header{"Retry-After": {"3600"}}}, "429", true, 1},
		"a wait until later": {llmtest.Reply{Status: 503, Header: http.Header{"Retry-After": {"Fri, 01 Jan 2100 00:00:00 GMT"}}}, "503", true, 1},
		"a proxy's page":     {llmtest.Reply{Status: 502, Body: "<p>Tartu</p>", Header: retryAtOnce}, "502 Bad Gateway", true, attempts},
		"a numeric code":     {llmtest.Reply{Status: 400, Body: `{"error": {"code": 400, "type": "too_long"}}`}, "(too_long)", false, 1},
		"private labels":     {llmtest.Reply{Status: 403, Body: `{"error": {"code": "` + testKey + `", "type": "in Tartu"}}`}, "403", false, 1},
		"a redirect":         {llmtest.Reply{Status: 307, Header: http.Header{"Location": {"/v1/messages"}}}, "307", false, 1},
		"another protocol":   {llmtest.Reply{Body: "<p>Tartu</p>"}, "check --llm-provider", false, 1},
		"a null response":    {llmtest.Reply{Body: "null"}, "no JSON object", false, 1},
		"an empty response":  {llmtest.Reply{Body: "{}"}, "no JSON object", false, 1},
		"a huge response":    {llmtest.Reply{Summary: strings.Repeat("Tartu", maxResponseBytes/4)}, "larger than", false, 1},
		"a lost connection":  {llmtest.Reply{Disconnect: true}, "connection", true, attempts},
	} {
		t.Run(name, func(t *testing.T) {
			withEachProvider(t, always(tc.reply), func(t *testing.T, m model) {
				_, err := m.extract(t, said(testFact))
				requireSafeError(t, err, tc.says)
				assert.Equal(t, tc.transient, Transient(err))
				assert.Len(t, m.Calls(), tc.calls)
			})
		})
	}
}

func TestAnEndpointThatIsDownIsTransient(t *testing.T) {
	withEachProvider(t, nil, func(t *testing.T, m model) {
		// The port stays ours, so no other test's server can be called by mistake.
		down := httptest.NewUnstartedServer(nil)
		down.Config.ConnState = func(conn net.Conn, _ http.ConnState) {
			_ = conn.(*net.TCPConn).SetLinger(0)
			conn.Close()
		}
		down.Start()
		defer down.Close()
		m.config.URL = down.URL

		_, err := m.extract(t, said(testFact))
		requireSafeError(t, err, "connect")
		assert.True(t, Transient(err))
	})
}

func TestAHungCallTimesOut(t *testing.T) {
	withEachProvider(t, always(llmtest.Reply{Hang: true}), func(t *testing.T, m model) {
		m.config.Timeout = 50 * time.Millisecond
		_, err := m.extract(t, said(testFact))
		requireSafeError(t, err, "timeout of 50ms")
		assert.True(t, Transient(err))
		assert.LessOrEqual(t, len(m.Calls()), 1, "a timeout is not retried")
	})
}

func TestCancellingEndsAHungCall(t *testing.T) {
	withEachProvider(t, always(llmtest.Reply{Hang: true}), func(t *testing.T, m model) {
		extractor, err := New(m.config)
		require.NoError(t, err)
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			assert.Eventually(t, func() bool { return len(m.Calls()) == 1 }, time.Minute, time.Millisecond)
			cancel()
		}()

		_, err = extractor.Extract(ctx, m.policy, said(testFact))
		require.ErrorIs(t, err, context.Canceled)
		assert.False(t, Transient(err))
	})
}

func busyAtFirst(header http.Header) script {
	return func(r llmtest.Request) llmtest.Reply {
		if r.Number == 1 {
			return llmtest.Reply{Status: http.StatusTooManyRequests, Header: header}
		}
		return llmtest.Reply{Facts: []llmtest.Fact{r.Cite(testFact)}}
	}
}

func TestRetryAfterIsHonoured(t *testing.T) {
	withEachProvider(t, busyAtFirst(http.Header{"Retry-After": {"1"}}), func(t *testing.T, m model) {
		result, err := m.extract(t, said(testFact))
		require.NoError(t, err)
		assert.Len(t, result.Proposals, 1)

		calls := m.Calls()
		require.Len(t, calls, 2)
		assert.GreaterOrEqual(t, calls[1].Received.Sub(calls[0].Received), time.Second)
	})
}

func TestTheBudgetPacesRetriesAndLaterBatches(t *testing.T) {
	withEachProvider(t, busyAtFirst(retryAtOnce), func(t *testing.T, m model) {
		m.config.CallsPerMinute = 120
		extractor, err := New(m.config)
		require.NoError(t, err)

		start := time.Now()
		for range 2 {
			_, err = extractor.Extract(t.Context(), m.policy, said(testFact))
			require.NoError(t, err)
		}
		require.Len(t, m.Calls(), 3)
		assert.GreaterOrEqual(t, time.Since(start), time.Second)
	})
}

func TestASpentBudgetIsTransient(t *testing.T) {
	withEachProvider(t, busyAtFirst(retryAtOnce), func(t *testing.T, m model) {
		m.config.CallsPerMinute = 1
		extractor, err := New(m.config)
		require.NoError(t, err)
		ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
		defer cancel()

		_, err = extractor.Extract(ctx, m.policy, said(testFact))
		requireSafeError(t, err, "--llm-calls-per-minute")
		assert.True(t, Transient(err))
		assert.Len(t, m.Calls(), 1)
	})
}
