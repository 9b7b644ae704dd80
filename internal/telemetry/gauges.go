package telemetry

import (
	"database/sql"

	"github.com/prometheus/client_golang/prometheus"
)

// Vitals is how a process stands at one moment. Reading it asks nothing of the database.
type Vitals struct {
	ModelState                  string
	EmbeddedTokens              int64
	Indexes                     int
	IndexBytes, IndexLimitBytes int64
	IndexEvictions              int64
	Pools                       map[string]sql.DBStats
}

var modelStates = []string{"loading", "ready", "unavailable", "disabled"}

// gauges is a collector of values that are read at each scrape.
type gauges struct {
	described []*prometheus.Desc
	collect   func(chan<- prometheus.Metric)
}

func (g *gauges) Collect(out chan<- prometheus.Metric) { g.collect(out) }

func (g *gauges) Describe(out chan<- *prometheus.Desc) {
	for _, desc := range g.described {
		out <- desc
	}
}

type emitter func(out chan<- prometheus.Metric, value float64, labels ...string)

func (g *gauges) add(kind prometheus.ValueType, name, help string, labels ...string) emitter {
	desc := prometheus.NewDesc(prefix+name, help, labels, nil)
	g.described = append(g.described, desc)
	return func(out chan<- prometheus.Metric, value float64, labels ...string) {
		out <- prometheus.MustNewConstMetric(desc, kind, value, labels...)
	}
}

// WatchVitals has each scrape call read.
func (t *Telemetry) WatchVitals(read func() Vitals) {
	const gauge, counter = prometheus.GaugeValue, prometheus.CounterValue
	var (
		g           gauges
		model       = g.add(gauge, "model_state", "1 for the state that the embedding model is in.", "state")
		tokens      = g.add(counter, "embedding_tokens_total", "Tokens that the embedding model has read.")
		indexes     = g.add(gauge, "indexes", "Scopes with a resident index.")
		indexBytes  = g.add(gauge, "index_bytes", "Memory held by resident indexes.")
		indexLimit  = g.add(gauge, "index_limit_bytes", "The bound on that memory.")
		evictions   = g.add(counter, "index_evictions_total", "Resident indexes dropped to make room.")
		connections = g.add(gauge, "database_connections", "Open connections to the database.", "pool", "state")
		poolSize    = g.add(gauge, "database_connection_limit", "The most connections that a pool opens.", "pool")
		waits       = g.add(counter, "database_waits_total", "Times that a pool had no free connection.", "pool")
		waited      = g.add(counter, "database_wait_seconds_total", "Time spent waiting for a connection.", "pool")
	)
	g.collect = func(out chan<- prometheus.Metric) {
		v := read()
		for _, state := range modelStates {
			model(out, oneIf(state == v.ModelState), state)
		}
		tokens(out, float64(v.EmbeddedTokens))
		indexes(out, float64(v.Indexes))
		indexBytes(out, float64(v.IndexBytes))
		indexLimit(out, float64(v.IndexLimitBytes))
		evictions(out, float64(v.IndexEvictions))
		for name, pool := range v.Pools {
			connections(out, float64(pool.InUse), name, "busy")
			connections(out, float64(pool.Idle), name, "idle")
			poolSize(out, float64(pool.MaxOpenConnections), name)
			waits(out, float64(pool.WaitCount), name)
			waited(out, pool.WaitDuration.Seconds(), name)
		}
	}
	t.registry.MustRegister(&g)
}

// WatchDatabase has each scrape ask up whether the database answered its latest probe.
func (t *Telemetry) WatchDatabase(up func() bool) {
	t.registry.MustRegister(prometheus.NewGaugeFunc(
		prometheus.GaugeOpts{Name: prefix + "database_up", Help: "1 if the database answered its latest probe."},
		func() float64 { return oneIf(up()) }))
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
