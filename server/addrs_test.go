package server_test

import (
	"context"
	"log/slog"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/servertest"
	"github.com/carryover-memory/carryover/server"
)

func TestOnReadyTellsThePortsThatWerePicked(t *testing.T) {
	t.Parallel()
	for name, run := range map[string]func(context.Context, server.Config) error{"server": server.Run, "worker": server.RunWorker} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			var at server.Addrs
			config := servertest.SQLite(t)
			config.MonitorAddr, config.Logger = "127.0.0.1:0", slog.New(slog.DiscardHandler)
			config.OnReady = func(addrs server.Addrs) {
				defer stop()
				at = addrs
				request, _ := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+at.Monitor.String()+"/healthz", nil)
				if response, err := http.DefaultClient.Do(request); assert.NoError(t, err) {
					defer response.Body.Close()
					assert.Equal(t, http.StatusOK, response.StatusCode)
				}
			}
			require.NoError(t, run(ctx, config))
			assert.NotNil(t, at.Monitor)
			assert.Equal(t, name == "server", at.GRPC != nil)
			assert.Equal(t, name == "server", at.HTTP != nil)
		})
	}
}

func TestValidateRefusesABadMonitorAddr(t *testing.T) {
	t.Parallel()
	config := servertest.SQLite(t)
	require.NoError(t, config.Validate())
	config.MonitorAddr = "7413"
	assert.ErrorContains(t, config.Validate(), "--monitor-addr must be a host and a port")
}
