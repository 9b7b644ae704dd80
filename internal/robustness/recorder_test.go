//go:build unix

package robustness

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode"

	"google.golang.org/grpc/status"

	"github.com/carryover-memory/carryover/internal/robustness/history"
)

// recorder gathers a history from many goroutines, on one clock.
type recorder struct {
	began    time.Time
	numbers  atomic.Int64
	answered atomic.Int64

	mu      sync.Mutex
	history history.History
}

func (r *recorder) now() time.Duration { return time.Since(r.began) }

func (r *recorder) nextNumber() int { return int(r.numbers.Add(1)) }

func (r *recorder) update(change func(*history.History)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.history)
}

func (r *recorder) record(op history.Op) {
	r.update(func(h *history.History) { h.Ops = append(h.Ops, op) })
	if op.Outcome != history.Unknown {
		r.answered.Add(1)
	}
}

func (r *recorder) surprise(during any, err error) {
	r.update(func(h *history.History) {
		h.Surprises = append(h.Surprises, fmt.Sprintf("at %v, %v: %v: %v", r.now(), during, status.Code(err), err))
	})
}

// A marker reads as a name. Search terms hold it in lower case.
var markerPattern = regexp.MustCompile(`[Zz]q\d+x`)

func (r *recorder) newMarkers(count int) (markers []string) {
	for range count {
		markers = append(markers, fmt.Sprintf("Zq%dx", r.nextNumber()))
	}
	return markers
}

func markersIn(text string) []string {
	markers := markerPattern.FindAllString(text, -1)
	for i, marker := range markers {
		markers[i] = "Z" + marker[1:]
	}
	return markers
}

// numberOf gives the number in a marker or a user's name.
func numberOf(name string) int {
	number, _ := strconv.Atoi(strings.TrimFunc(name, func(r rune) bool { return !unicode.IsDigit(r) }))
	return number
}
