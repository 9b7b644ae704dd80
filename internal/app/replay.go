package app

import (
	"time"

	"github.com/carryover-memory/carryover/memory"
)

// Bar is why something is not replayed. Empty means that it is.
type Bar string

// The bars that a manifest can raise.
const (
	barNever     Bar = "never"
	barExpired   Bar = "expired"
	barOtherRun  Bar = "other-run"
	barSensitive Bar = "sensitive"
	barRefresh   Bar = "refresh"
	barStale     Bar = "stale"
)

// refreshable reports whether the thing is still wanted, and should be fetched again.
func (b Bar) refreshable() bool { return b == barRefresh || b == barStale }

// occasion is when, and to whom, something would be replayed.
type occasion struct {
	Now       time.Time
	Run       string
	Sensitive bool // sensitive things may be
}

// barOf says what, if anything, keeps a thing written at the given time from being replayed.
func barOf(m memory.Manifest, written time.Time, on occasion) Bar {
	age := on.Now.Sub(written)
	switch {
	case m.Replay == memory.ReplayNever:
		return barNever
	case m.TTL > 0 && age >= m.TTL:
		return barExpired
	case m.Run != "" && m.Run != on.Run:
		return barOtherRun
	case m.Replay == memory.ReplayRefresh:
		return barRefresh
	case m.FreshFor > 0 && age >= m.FreshFor:
		return barStale
	case m.Sensitivity != "" && !on.Sensitive:
		return barSensitive
	}
	return ""
}

// replayableUntil returns when a thing written at the given time stops being replayed in any run, or zero if it never does.
func replayableUntil(m memory.Manifest, written time.Time) time.Time {
	switch {
	case m.Replay == memory.ReplayNever || m.Replay == memory.ReplayRefresh:
		return time.Unix(0, 0)
	case m.FreshFor > 0 && (m.TTL == 0 || m.FreshFor < m.TTL):
		return written.Add(m.FreshFor)
	}
	return m.Expiry(written)
}
