package observe

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"

	"github.com/carryover-memory/carryover/internal/telemetry"
)

// untraced routes are asked so often that they would crowd out the traces worth reading.
var untraced = []string{"/healthz", "/readyz", "/metrics"}

// Requests observes a handler, which leads to routes. A request is known by the pattern
// that it matches there, and never by its URL, which may name a user.
func Requests(t *telemetry.Telemetry, routes *http.ServeMux, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		route, reply := routeOf(routes, r), &statusWriter{ResponseWriter: w}
		defer func() { t.RequestEnded(route, reply.sent()) }()
		if tracer := t.Tracer(); tracer != nil && !slices.Contains(untraced, route) {
			ctx, span := tracer.Start(w3c.Extract(r.Context(), propagation.HeaderCarrier(r.Header)), "HTTP "+route,
				trace.WithSpanKind(trace.SpanKindServer), trace.WithAttributes(attribute.String("http.route", route)))
			defer func() {
				span.SetAttributes(attribute.Int("http.response.status_code", reply.sent()))
				if reply.sent() >= http.StatusInternalServerError {
					span.SetStatus(codes.Error, "")
				}
				span.End()
			}()
			r = r.WithContext(ctx)
		}
		next.ServeHTTP(reply, r)
	})
}

func routeOf(routes *http.ServeMux, r *http.Request) string {
	if r.Method == http.MethodConnect { // for which a redirect's "pattern" is the caller's own path
		return "other"
	}
	_, pattern := routes.Handler(r)
	return cmp.Or(strings.TrimSuffix(strings.TrimPrefix(pattern, "GET "), "{$}"), "other")
}

type statusWriter struct {
	http.ResponseWriter
	status int
}

func (w *statusWriter) sent() int { return cmp.Or(w.status, http.StatusOK) }

func (w *statusWriter) WriteHeader(status int) {
	w.status = cmp.Or(w.status, status)
	w.ResponseWriter.WriteHeader(status)
}

// Unwrap lets an http.ResponseController flush, and set deadlines.
func (w *statusWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
