// Package telemetry is one process's metrics and traces. Nothing here is global, and no label
// or attribute holds content, a name or an error's text: each is a word from a fixed set, or a number.
package telemetry

import (
	"net/http"
	"runtime"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.opentelemetry.io/otel/trace"

	"github.com/carryover-memory/carryover/internal/release"
	"github.com/carryover-memory/carryover/memory"
)

const (
	prefix     = "carryover_"
	maxScrapes = 8
)

// latencyBuckets are finest around a recall, and reach to an LLM's slow answer.
var latencyBuckets = []float64{.001, .0025, .005, .0075, .01, .025, .05, .1, .25, .5, 1, 2.5, 10, 30, 120}

// Telemetry records what a process does.
type Telemetry struct {
	registry *prometheus.Registry
	tracer   trace.Tracer // nil if tracing is off

	calls, requests, decisions, digestFailures *prometheus.CounterVec
	indexUses, llmTokens, modelTexts           *prometheus.CounterVec
	callTime, workTime, modelTime              *prometheus.HistogramVec
}

// New starts from zero. With a nil provider there are no traces.
func New(traces trace.TracerProvider) *Telemetry {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return add.NewCounterVec(prometheus.CounterOpts{Name: prefix + name, Help: help}, labels)
	}
	latency := func(name, help string, labels ...string) *prometheus.HistogramVec {
		return add.NewHistogramVec(prometheus.HistogramOpts{Name: prefix + name, Help: help, Buckets: latencyBuckets}, labels)
	}
	add.NewGaugeVec(prometheus.GaugeOpts{Name: prefix + "build_info", Help: "Always 1."}, []string{"version", "go_version"}).
		WithLabelValues(release.Version(), runtime.Version()).Set(1)

	t := &Telemetry{
		registry:       registry,
		calls:          counter("calls_total", "Calls that have ended, over any transport.", "method", "code", "reason"),
		callTime:       latency("call_duration_seconds", "How long calls took.", "method", "outcome"),
		requests:       counter("http_requests_total", "HTTP requests, including those refused before they became calls.", "route", "status"),
		workTime:       latency("work_duration_seconds", "How long each piece of background work took.", "work", "outcome"),
		digestFailures: counter("digest_failures_total", "Attempts at a digest that failed in this process.", "extractor"),
		decisions:      counter("decisions_total", "Decisions about facts that this process committed.", "outcome", "origin"),
		indexUses:      counter("index_uses_total", "Uses of a scope's resident index, by what it took to bring it up to date.", "result"),
		modelTime:      latency("model_duration_seconds", "How long calls to models took.", "model", "outcome"),
		modelTexts:     counter("model_texts_total", "Texts given to models.", "model"),
		llmTokens:      counter("llm_tokens_total", "Tokens that the LLM reported.", "direction"),
	}
	// A series that first appears at 1 shows no increase, so an alert would miss the first failure.
	t.digestFailures.WithLabelValues(string(memory.OriginBuiltin))
	t.digestFailures.WithLabelValues(string(memory.OriginLLM))
	t.LLMUsed(0, 0)
	if traces != nil {
		t.tracer = tracerOf(traces)
	}
	return t
}

// Handler serves the metrics to Prometheus.
func (t *Telemetry) Handler() http.Handler {
	return promhttp.HandlerFor(t.registry, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError, MaxRequestsInFlight: maxScrapes})
}

// CallEnded counts a call. Its reason is that of the error's ErrorInfo, if it has one.
func (t *Telemetry) CallEnded(method, code, reason string, took time.Duration) {
	t.calls.WithLabelValues(method, code, reason).Inc()
	t.callTime.WithLabelValues(method, outcome(code == "OK")).Observe(took.Seconds())
}

// RequestEnded counts an HTTP request.
func (t *Telemetry) RequestEnded(route string, status int) {
	t.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
}

// Decided counts decisions that have been committed.
func (t *Telemetry) Decided(decisions []memory.Decision) {
	for _, d := range decisions {
		t.decisions.WithLabelValues(string(d.Outcome), string(d.Origin)).Inc()
	}
}

// DigestFailed counts a failed attempt.
func (t *Telemetry) DigestFailed(extractor memory.Origin) {
	t.digestFailures.WithLabelValues(string(extractor)).Inc()
}

// LLMUsed counts the tokens of a call.
func (t *Telemetry) LLMUsed(inputTokens, outputTokens int64) {
	t.llmTokens.WithLabelValues("input").Add(float64(max(inputTokens, 0))) // an endpoint may report anything
	t.llmTokens.WithLabelValues("output").Add(float64(max(outputTokens, 0)))
}

// IndexUse is what it took to bring a resident index up to date.
type IndexUse string

// The uses of an index.
const (
	IndexHit      IndexUse = "hit"
	IndexCaughtUp IndexUse = "catch_up"
	IndexLoaded   IndexUse = "load"
	IndexStreamed IndexUse = "stream" // the scope is too large for the cache
)

// IndexUsed counts a use of a resident index.
func (t *Telemetry) IndexUsed(how IndexUse) { t.indexUses.WithLabelValues(string(how)).Inc() }

func outcome(ok bool) string {
	if ok {
		return "ok"
	}
	return "error"
}
