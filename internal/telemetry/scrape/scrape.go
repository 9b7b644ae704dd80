// Package scrape lets tests read a process's metrics, as Prometheus would.
package scrape

import (
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const (
	patience = time.Minute
	glance   = 50 * time.Millisecond
)

// Target is a listener that serves /metrics. Key may be empty.
type Target struct{ Addr, Key string }

// Get returns the status and the body of a route.
func (t Target) Get(tb testing.TB, path string) (status int, body string) {
	tb.Helper()
	request, err := http.NewRequestWithContext(tb.Context(), http.MethodGet, "http://"+t.Addr+path, nil)
	require.NoError(tb, err)
	if t.Key != "" {
		request.Header.Set("Authorization", "Bearer "+t.Key)
	}
	response, err := http.DefaultClient.Do(request)
	require.NoError(tb, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(tb, err)
	return response.StatusCode, string(text)
}

// Read returns each series' value, by its name and labels as they are exposed.
func (t Target) Read(tb testing.TB) map[string]float64 {
	tb.Helper()
	status, body := t.Get(tb, "/metrics")
	require.Equal(tb, http.StatusOK, status, body)
	values := map[string]float64{}
	for line := range strings.Lines(body) {
		if end := strings.LastIndexByte(line, ' '); !strings.HasPrefix(line, "#") {
			value, err := strconv.ParseFloat(strings.TrimSpace(line[end:]), 64)
			require.NoError(tb, err)
			values[line[:end]] = value
		}
	}
	return values
}

// Await returns the first scrape in which a series has a value. A call is counted just after its reply, and the backlog is cached.
func (t Target) Await(tb testing.TB, series string, want float64) map[string]float64 {
	tb.Helper()
	return t.await(tb, series, func(got float64) bool { return got == want })
}

// AwaitAny returns the first scrape in which a series is above zero.
func (t Target) AwaitAny(tb testing.TB, series string) map[string]float64 {
	tb.Helper()
	return t.await(tb, series, func(got float64) bool { return got > 0 })
}

func (t Target) await(tb testing.TB, series string, wanted func(float64) bool) map[string]float64 {
	tb.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(glance) {
		values := t.Read(tb)
		got, found := values[series]
		if found && wanted(got) {
			return values
		}
		require.True(tb, time.Now().Before(deadline), "%s is still %v (exposed: %t)", series, got, found)
	}
}
