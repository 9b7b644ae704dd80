package server

import (
	"context"
	"errors"
	"net"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/reflection"
	"google.golang.org/grpc/test/bufconn"

	"github.com/carryover-memory/carryover/internal/assistant"
	"github.com/carryover-memory/carryover/server/internal/console"
	"github.com/carryover-memory/carryover/server/internal/gateway"
	"github.com/carryover-memory/carryover/server/internal/observe"
	"github.com/carryover-memory/carryover/server/internal/openapi"
	"github.com/carryover-memory/carryover/server/internal/rpc"
)

const (
	shutdownGrace = 15 * time.Second
	pipeBytes     = 256 << 10
)

// front is the servers that take calls. HTTP reaches the services through a pipe to a gRPC server of its own, which needs no TLS.
type front struct {
	guard             *guard
	public, inProcess *grpc.Server
	pipe              *bufconn.Listener
	pipeConn          *grpc.ClientConn
	http              *http.Server
	health            *health.Server
}

func newFront(ctx context.Context, n *node, certificates *tlsFiles) (*front, error) {
	config, a := n.config, n.app
	guard := newGuard(config, a)
	newServer := func(transport credentials.TransportCredentials) *grpc.Server {
		server := grpc.NewServer(append(guard.serverOptions(), grpc.Creds(transport), observe.Calls(a.Telemetry()))...)
		rpc.Register(guard.services(server), a, config.Model)
		return server
	}
	transport := insecure.NewCredentials()
	if certificates != nil {
		transport = credentials.NewTLS(certificates.offering("h2"))
	}
	f := &front{guard: guard, public: newServer(transport), inProcess: newServer(insecure.NewCredentials()), pipe: bufconn.Listen(pipeBytes), health: health.NewServer()}
	f.setHealth(false)
	n.readiness.onChange = f.setHealth
	healthpb.RegisterHealthServer(f.public, f.health)
	reflection.Register(f.public)

	var err error
	if f.pipeConn, err = grpc.NewClient("passthrough:///in-process",
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return f.pipe.DialContext(ctx) }),
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxMessageBytes)),
		grpc.WithStaticStreamWindowSize(pipeBytes), // a window that adapts would ping the pipe after each reply
		grpc.WithStaticConnWindowSize(16<<20),
		observe.Propagate(a.Telemetry()),
	); err != nil {
		return nil, err
	}
	api, err := gateway.New(ctx, f.pipeConn)
	if err != nil {
		return nil, errors.Join(err, f.pipeConn.Close())
	}
	routes := http.NewServeMux()
	routes.Handle("/v1/", api)
	routes.Handle(console.Path, console.Handler(f.pipeConn, config.Logger))
	routes.Handle("GET /{$}", http.RedirectHandler(console.Path, http.StatusFound))
	routes.Handle("/mcp", assistant.Identify(boundUser(guard.admission), assistant.Handler(f.pipeConn, config.Logger)))
	routes.HandleFunc("GET /openapi.json", openapi.Serve)
	n.addMonitorRoutes(routes, operatorOnly(config.AdminKey, a.Telemetry().Handler()))
	f.http = guard.httpServer(routes)
	f.http.Handler = observe.Requests(a.Telemetry(), routes, f.http.Handler)
	if certificates != nil {
		f.http.TLSConfig = certificates.offering("h2", "http/1.1")
	}
	return f, nil
}

func (f *front) serve(group *errgroup.Group, l listeners) {
	unlessStopped := func(err error) error {
		if errors.Is(err, http.ErrServerClosed) || errors.Is(err, grpc.ErrServerStopped) {
			return nil
		}
		return err
	}
	group.Go(func() error { return unlessStopped(f.public.Serve(f.guard.listener(l.grpc))) })
	group.Go(func() error { return unlessStopped(f.inProcess.Serve(f.pipe)) })
	group.Go(func() error {
		if l.tls != nil {
			return unlessStopped(f.http.ServeTLS(f.guard.listener(l.http), "", ""))
		}
		return unlessStopped(f.http.Serve(f.guard.listener(l.http)))
	})
}

func (f *front) setHealth(ready bool) {
	status := healthpb.HealthCheckResponse_NOT_SERVING
	if ready {
		status = healthpb.HealthCheckResponse_SERVING
	}
	f.health.SetServingStatus("", status)
	for service := range f.inProcess.GetServiceInfo() {
		f.health.SetServingStatus(service, status)
	}
}

// shutDown refuses new calls, and gives those in progress a while to finish.
func (f *front) shutDown(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, shutdownGrace)
	defer cancel()
	defer context.AfterFunc(ctx, f.public.Stop)()

	var stopping sync.WaitGroup
	stopping.Go(f.public.GracefulStop)
	if f.http.Shutdown(ctx) != nil {
		_ = f.http.Close()
	}
	_ = f.pipeConn.Close()
	f.inProcess.Stop()
	stopping.Wait()
}
