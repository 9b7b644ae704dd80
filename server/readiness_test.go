package server_test

import (
	"net/http"
	"net/url"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"

	"github.com/carryover-memory/carryover/internal/pgtest"
	"github.com/carryover-memory/carryover/internal/robustness/proxy"
	"github.com/carryover-memory/carryover/internal/servertest"
)

func assertReadiness(t *testing.T, s *servertest.Server, code int, serving healthpb.HealthCheckResponse_ServingStatus) {
	t.Helper()
	got, _ := metricsOf(s).Get(t, "/readyz")
	assert.Equal(t, code, got)
	assert.Equal(t, serving, must(healthpb.NewHealthClient(plainConn(t, s)).Check(t.Context(), &healthpb.HealthCheckRequest{})).Status)
	got, _ = metricsOf(s).Get(t, "/healthz")
	assert.Equal(t, http.StatusOK, got)
}

// relay returns a database's address by way of a proxy, and where the proxy leads.
func relay(t *testing.T, direct string) (address *url.URL, link *proxy.Proxy, target string) {
	t.Helper()
	address, link = must(url.Parse(direct)), proxy.New(t)
	target, address.Host = address.Host, link.Addr
	link.Target(target)
	return address, link, target
}

func TestReadinessFollowsTheDatabase(t *testing.T) {
	t.Parallel()
	for name, cut := range map[string]func(link *proxy.Proxy, target string) (mend func()){
		"refused": func(link *proxy.Proxy, target string) func() {
			link.Target("")
			link.Drop()
			return func() { link.Target(target) }
		},
		"silent": func(link *proxy.Proxy, _ string) func() { return link.Stall(proxy.Replies) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			config := servertest.SQLite(t)
			address, link, target := relay(t, pgtest.URL(t))
			config.DatabaseURL = address.String()
			s := servertest.Start(t, config)

			mend := sync.OnceFunc(cut(link, target))
			defer mend()
			metricsOf(s).Await(t, "carryover_database_up", 0)
			assertReadiness(t, s, http.StatusServiceUnavailable, healthpb.HealthCheckResponse_NOT_SERVING)

			mend()
			metricsOf(s).Await(t, "carryover_database_up", 1)
			assertReadiness(t, s, http.StatusOK, healthpb.HealthCheckResponse_SERVING)
			metricsOf(s).Await(t, `carryover_backlog{work="digest"}`, 0)
		})
	}
}

func TestABusyPoolIsNotAnOutage(t *testing.T) {
	t.Parallel()
	config, direct := servertest.SQLite(t), pgtest.URL(t)
	address, _, _ := relay(t, direct)
	config.DatabaseURL = pgtest.WithPoolSize(address.String(), 1)
	s := servertest.Start(t, config)

	// The background work's next poll takes the one connection, and waits for this lock.
	conn := must(pgx.Connect(t.Context(), direct))
	defer conn.Close(t.Context())
	must(conn.Exec(t.Context(), "BEGIN; LOCK TABLE conversations"))
	time.Sleep(7 * time.Second) // longer than a probe waits

	values := metricsOf(s).Read(t)
	require.InDelta(t, 1, values[`carryover_database_connections{pool="shared",state="busy"}`], 0)
	assert.NotContains(t, values, `carryover_backlog{work="digest"}`, "what cannot be read is left out")
	assertReadiness(t, s, http.StatusOK, healthpb.HealthCheckResponse_SERVING)
	assert.NotContains(t, s.Logs(), "unreachable")
}
