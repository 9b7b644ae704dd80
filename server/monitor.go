package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

const monitorTimeout = 10 * time.Second

// addMonitorRoutes adds the routes of probes and scrapers. None of them needs the database to answer.
func (n *node) addMonitorRoutes(routes *http.ServeMux, metrics http.Handler) {
	routes.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	routes.Handle("GET /readyz", &n.readiness)
	routes.Handle("GET /metrics", metrics)
}

// serveMonitor serves those routes alone, with no key and no TLS, until stop is called.
func (n *node) serveMonitor(group *errgroup.Group, listener net.Listener) (stop func()) {
	if listener == nil {
		return func() {}
	}
	routes := http.NewServeMux()
	n.addMonitorRoutes(routes, n.app.Telemetry().Handler())
	monitor := &http.Server{
		Handler: routes, ReadTimeout: monitorTimeout, WriteTimeout: monitorTimeout, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 16 << 10,
		ErrorLog: slog.NewLogLogger(n.config.Logger.Handler(), slog.LevelWarn),
	}
	group.Go(func() error {
		if err := monitor.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	return func() { _ = monitor.Close() }
}

// operatorOnly guards what sums over every tenant, which no tenant's own admin should see.
func operatorOnly(operatorKey string, next http.Handler) http.Handler {
	want := sha256.Sum256([]byte(operatorKey))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, key, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		got := sha256.Sum256([]byte(strings.TrimSpace(key)))
		if !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare(got[:], want[:]) != 1 {
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "metrics need the operator's key here, and no key at --monitor-addr", http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}
