package server

import (
	"context"
	"sync"

	"github.com/carryover-memory/carryover/internal/app"
	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/probe"
)

// node is what a server and a worker have in common: the use cases, and what runs beside them.
type node struct {
	config    Config
	db        *store.DB
	app       *app.App
	readiness readiness
}

func newNode(config Config, parts app.Config) *node {
	parts.CacheBytes, parts.Log, parts.Traces = config.CacheBytes, config.Logger, config.TracerProvider
	n := &node{config: config, db: parts.DB, app: app.New(parts)}
	n.app.Telemetry().WatchDatabase(func() bool { return !n.readiness.get().databaseDown })
	return n
}

// start loads the model, follows the database's health and runs the jobs. They outlive
// ctx, since calls in progress may be using the model, and go on until stop is called.
func (n *node) start(ctx context.Context, l listeners, jobs ...func(context.Context)) (stop func() error) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var (
		running sync.WaitGroup
		encoder embedder
	)
	for _, job := range jobs {
		running.Go(func() { job(ctx) })
	}
	running.Go(func() { n.readiness.followDatabase(ctx, probe.New(n.db, n.config.DatabaseURL), n.config.Logger) })
	running.Go(func() { encoder = loadModel(ctx, n.config, n.app, sync.OnceFunc(func() { n.announce(ctx, l) })) })
	return func() error {
		cancel()
		if running.Wait(); encoder == nil {
			return nil
		}
		return encoder.Close()
	}
}

func (n *node) announce(ctx context.Context, l listeners) {
	n.readiness.change(func(s *readyState) { s.started = true })
	n.config.Logger.InfoContext(ctx, "ready", append(l.addresses(), "database", n.db.Name())...)
	if n.config.OnReady != nil {
		n.config.OnReady(Addrs{GRPC: addrOf(l.grpc), HTTP: addrOf(l.http), Monitor: addrOf(l.monitor)})
	}
}

func (n *node) beginShutdown(ctx context.Context) {
	n.config.Logger.InfoContext(ctx, "shutting down")
	n.readiness.change(func(s *readyState) { s.stopping = true })
	n.app.Drain()
}
