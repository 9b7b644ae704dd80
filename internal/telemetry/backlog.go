package telemetry

import (
	"context"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

const (
	// backlogLifetime is how long one reading serves, so that any number of scrapers cost the database as much as one.
	backlogLifetime = 2 * time.Second
	backlogTimeout  = 2 * time.Second
)

// Backlog is the work that waits in the database, for every process and tenant.
type Backlog struct {
	Waiting map[string]Waiting // by kind of work
	// Erasures counts the scopes that await a purge or a scrub.
	Erasures int64
	// Retrying counts the conversations whose latest attempt at a digest failed.
	Retrying int64
	// Failed and Cancelled count the ranges that are parked.
	Failed, Cancelled int64
}

// Waiting is the backlog of one kind of work.
type Waiting struct {
	Items  int64
	Oldest time.Time // zero if nothing waits
}

// WatchBacklog has scrapes call read. While it fails they leave the backlog out, since a zero would say that all is well.
func (t *Telemetry) WatchBacklog(read func(context.Context) (Backlog, error)) {
	const gauge = prometheus.GaugeValue
	var (
		g        gauges
		items    = g.add(gauge, "backlog", "Items that await background work.", "work")
		age      = g.add(gauge, "backlog_age_seconds", "How long ago the oldest of them arrived.", "work")
		erasures = g.add(gauge, "erasures_unfinished", "Scopes whose erased rows are hidden but not yet purged and scrubbed.")
		retrying = g.add(gauge, "digests_retrying", "Conversations whose latest attempt at a digest failed.")
		parked   = g.add(gauge, "digests_parked", "Ranges that are not tried again until they are replayed.", "status")
		cache    = backlogCache{read: read}
	)
	g.collect = func(out chan<- prometheus.Metric) {
		backlog, err := cache.get()
		if err != nil {
			return
		}
		for work, waiting := range backlog.Waiting {
			items(out, float64(waiting.Items), work)
			age(out, waiting.age().Seconds(), work)
		}
		erasures(out, float64(backlog.Erasures))
		retrying(out, float64(backlog.Retrying))
		parked(out, float64(backlog.Failed), "failed")
		parked(out, float64(backlog.Cancelled), "cancelled")
	}
	t.registry.MustRegister(&g)
}

func (w Waiting) age() time.Duration {
	if w.Oldest.IsZero() {
		return 0
	}
	return max(time.Since(w.Oldest), 0)
}

type backlogCache struct {
	read func(context.Context) (Backlog, error)

	mu      sync.Mutex
	backlog Backlog
	err     error
	readAt  time.Time
}

func (c *backlogCache) get() (Backlog, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.readAt) >= backlogLifetime {
		ctx, cancel := context.WithTimeout(context.Background(), backlogTimeout)
		defer cancel()
		c.backlog, c.err = c.read(ctx)
		c.readAt = time.Now()
	}
	return c.backlog, c.err
}
