package server

import (
	"cmp"
	"log/slog"
	"net"
	"net/http"
	"runtime"
	"time"

	"golang.org/x/net/netutil"
	"google.golang.org/grpc"
	"google.golang.org/grpc/keepalive"

	"github.com/carryover-memory/carryover/internal/app"
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/server/internal/gateway"
	"github.com/carryover-memory/carryover/server/internal/intercept"
)

const (
	// maxMessageBytes bounds a reply, which may hold all that a request did and a little more.
	maxMessageBytes = memory.MaxRequestBytes + 16<<20
	maxConnections  = 8192      // on each port
	maxHTTPStreams  = 256       // on each connection
	maxHeaderBytes  = 256 << 10 // enough for the longest query, escaped, in a URL
	greetingTime    = 10 * time.Second
)

// Limits bounds what a server takes on. A field that is zero or less has its default.
type Limits struct {
	// Calls is how many reads, and how many writes, run at once. The default is 8 for each core and
	// at least 16, or eight times that with a model behind an endpoint.
	Calls int
	// QueuedCalls is how many more of each may wait their turn. The rest are told to retry. The default is 512.
	QueuedCalls int
	// RequestBytes bounds the total size of the large requests in progress. The default is 128 MiB.
	RequestBytes int64
}

// guard is what stands between callers and the services. All of a server's transports share one.
type guard struct {
	admission *intercept.Admission
	log       *slog.Logger
}

func newGuard(config Config, a *app.App) *guard {
	calls := max(16, 8*runtime.GOMAXPROCS(0))
	if config.EmbeddingEndpoint.URL != "" || config.RerankEndpoint.URL != "" {
		calls *= 8 // they spend most of their time waiting for it
	}
	return &guard{log: config.Logger, admission: intercept.NewAdmission(a, config.Logger, intercept.Limits{
		Calls:        cmp.Or(max(config.Limits.Calls, 0), calls),
		Queued:       cmp.Or(max(config.Limits.QueuedCalls, 0), 512),
		RequestBytes: cmp.Or(max(config.Limits.RequestBytes, 0), 2*memory.MaxRequestBytes),
	})}
}

func (g *guard) serverOptions() []grpc.ServerOption {
	return append(intercept.Chain(g.admission),
		grpc.MaxRecvMsgSize(1<<20), // for health and reflection, which strangers may call: the interceptors read the rest
		grpc.MaxHeaderListSize(maxHeaderBytes),
		grpc.MaxConcurrentStreams(2*intercept.MaxOpenCalls), // so that a caller is refused, not kept waiting
		// A window that adapts would let each call that waits for room send megabytes meanwhile.
		grpc.StaticStreamWindowSize(intercept.SmallRequestBytes),
		grpc.StaticConnWindowSize(16<<20),
		grpc.ConnectionTimeout(greetingTime),
		grpc.KeepaliveParams(keepalive.ServerParameters{MaxConnectionIdle: 15 * time.Minute, Time: time.Minute}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: 10 * time.Second, PermitWithoutStream: true}),
		grpc.WaitForHandlers(true),
		grpc.NumStreamWorkers(uint32(runtime.GOMAXPROCS(0))), // a new goroutine would grow its stack again for each call
	)
}

// services is where a server's services are to be registered.
func (g *guard) services(server *grpc.Server) grpc.ServiceRegistrar {
	return intercept.Unread{ServiceRegistrar: server}
}

func (g *guard) httpServer(routes http.Handler) *http.Server {
	return &http.Server{
		Handler: gateway.Guard(g.admission.AdmitBody, routes), ReadHeaderTimeout: greetingTime, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: maxHeaderBytes,
		// Bodies that wait for room must not fill their connection's window, or those that have room could not arrive.
		HTTP2: &http.HTTP2Config{
			MaxConcurrentStreams: maxHTTPStreams, MaxReceiveBufferPerStream: intercept.SmallRequestBytes,
			MaxReceiveBufferPerConnection: maxHTTPStreams * intercept.SmallRequestBytes,
		},
		ErrorLog: slog.NewLogLogger(g.log.Handler(), slog.LevelWarn),
	}
}

// listener leaves connections beyond the limit in the system's backlog.
func (g *guard) listener(l net.Listener) net.Listener {
	return netutil.LimitListener(l, maxConnections)
}
