package load

import (
	"flag"
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/carryover-memory/carryover/internal/testbin"
)

var soakLength = flag.Duration("soak", 30*time.Second, "how long BenchmarkSoak runs")

const (
	soakRounds = 10
	warmRounds = 3 // in which caches and pools fill
	settleTime = 1500 * time.Millisecond
)

// vital is a metric that must not grow by more than its slack.
type vital struct {
	label, metric string
	unit, slack   float64
}

var vitals = []vital{
	{"goroutines", "go_goroutines", 1, 10},
	{"files and sockets", "process_open_fds", 1, 10},
	{"database connections in use", `carryover_database_connections{state="busy"}`, 1, 0},
	{"live heap, MiB", "go_memstats_next_gc_bytes", 2 << 20, 6}, // the collector aims at twice what was live
}

// read sums the series that have the metric's name and label.
func (v vital) read(metrics string) (sum float64, found bool) {
	name, label, _ := strings.Cut(strings.TrimSuffix(v.metric, "}"), "{")
	for line := range strings.Lines(metrics) {
		series, number, _ := strings.Cut(strings.TrimSpace(line), " ")
		if value, err := strconv.ParseFloat(number, 64); err == nil && strings.HasPrefix(series, name) && strings.Contains(series, label) {
			sum, found = sum+value/v.unit, true
		}
	}
	return sum, found
}

// floors scrapes a server until done, and returns the least that each vital was: the rest belonged to calls in progress.
func floors(b *testing.B, s *testbin.Server, done <-chan time.Time) []float64 {
	b.Helper()
	least := make([]float64, len(vitals))
	for i := range least {
		least[i] = math.Inf(1)
	}
	for {
		metrics, err := get(b.Context(), "http://"+s.HTTPAddr+"/metrics", s.AdminKey)
		assert.NoError(b, err) //nolint:testifylint // not the test's own goroutine
		for i, v := range vitals {
			value, found := v.read(metrics)
			assert.True(b, found, v.metric)
			least[i] = min(least[i], value)
		}
		select {
		case <-done:
			return least
		case <-time.After(200 * time.Millisecond):
		}
	}
}

// BenchmarkSoak runs mixed traffic against a server on each database at once, in rounds with a short rest after each.
func BenchmarkSoak(b *testing.B) {
	var soaks sync.WaitGroup
	for _, database := range databases {
		s := serve(b, database, "--cache-mb", "1") // so that the cache is soon full
		visitors := newVisitors(b, s)
		soaks.Go(func() { soak(b, database, s, visitors) })
	}
	soaks.Wait()
}

func soak(b *testing.B, database string, s *testbin.Server, visitors *visitors) {
	b.Helper()
	series, visits := make([][]float64, len(vitals)), 0
	for range soakRounds {
		rested := make(chan time.Time)
		go func() {
			round := saturate(b.Context(), 4, *soakLength/soakRounds-settleTime, visitors.visit)
			round.assertNoFailure(b)
			visits += len(round.served.all)
			rested <- <-time.After(settleTime)
		}()
		for i, least := range floors(b, s, rested) {
			series[i] = append(series[i], least)
		}
	}
	report := fmt.Appendf(nil, "%s: %d visits, peak %d MiB\n", database, visits, peakMiB(s.PID()))
	for i, v := range vitals {
		report = fmt.Appendf(report, "  %-28s %.0f\n", v.label, series[i])
		early, late := max(series[i][warmRounds-1], series[i][warmRounds]), min(series[i][soakRounds-2], series[i][soakRounds-1])
		assert.LessOrEqual(b, late, early+v.slack, "%s grew on %s", v.label, database)
	}
	fmt.Print(string(report))
}
