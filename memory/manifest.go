package memory

import (
	"time"
)

// Lifetime says what ends something that is carried over.
type Lifetime string

// The lifetimes, shortest first.
const (
	LifetimeRun          Lifetime = "run"
	LifetimeConversation Lifetime = "conversation"
	LifetimeDuration     Lifetime = "duration"
	LifetimeIndefinite   Lifetime = "indefinite"
)

// Replay says whether something may be handed back when work resumes.
type Replay string

// The replay rules.
const (
	ReplayAlways  Replay = "always"
	ReplayRefresh Replay = "refresh" // fetch it again from where it came
	ReplayNever   Replay = "never"
)

// Manifest says how a state entry, a fact, a summary or a provider's handle may be used
// when work resumes. The zero value lasts indefinitely and is always replayed.
type Manifest struct {
	Owner        string        `json:"owner,omitzero"`
	Lifetime     Lifetime      `json:"lifetime,omitzero"`
	Conversation string        `json:"conversation,omitzero"` // with a lifetime of a run or a conversation: the one whose closing ends it
	Run          string        `json:"run,omitzero"`
	TTL          time.Duration `json:"ttl,omitzero"`
	Sensitivity  string        `json:"sensitivity,omitzero"`
	FreshFor     time.Duration `json:"fresh_for,omitzero"`
	Replay       Replay        `json:"replay,omitzero"`
}

// Bar is why something is not replayed. Empty means that it is.
type Bar string

// The bars that a manifest can raise.
const (
	BarNever     Bar = "never"
	BarExpired   Bar = "expired"
	BarOtherRun  Bar = "other-run"
	BarSensitive Bar = "sensitive"
	BarRefresh   Bar = "refresh"
	BarStale     Bar = "stale"
)

// Refreshable reports whether the thing is still wanted, and should be fetched again.
func (b Bar) Refreshable() bool { return b == BarRefresh || b == BarStale }

// Occasion is when, and to whom, something would be replayed.
type Occasion struct {
	Now       time.Time
	Run       string
	Sensitive bool // sensitive things may be
}

// Bar says what, if anything, keeps a thing written at the given time from being replayed.
func (m Manifest) Bar(written time.Time, on Occasion) Bar {
	age := on.Now.Sub(written)
	switch {
	case m.Replay == ReplayNever:
		return BarNever
	case m.TTL > 0 && age >= m.TTL:
		return BarExpired
	case m.Run != "" && m.Run != on.Run:
		return BarOtherRun
	case m.Replay == ReplayRefresh:
		return BarRefresh
	case m.FreshFor > 0 && age >= m.FreshFor:
		return BarStale
	case m.Sensitivity != "" && !on.Sensitive:
		return BarSensitive
	}
	return ""
}

// Expiry returns when the TTL of a thing written at the given time runs out, or zero if it has none.
func (m Manifest) Expiry(written time.Time) time.Time {
	if m.TTL == 0 {
		return time.Time{}
	}
	return written.Add(m.TTL).Truncate(time.Microsecond)
}

// ReplayableUntil returns when a thing written at the given time stops being replayed in any run, or zero if it never does.
func (m Manifest) ReplayableUntil(written time.Time) time.Time {
	switch {
	case m.Replay == ReplayNever || m.Replay == ReplayRefresh:
		return time.Unix(0, 0)
	case m.FreshFor > 0 && (m.TTL == 0 || m.FreshFor < m.TTL):
		return written.Add(m.FreshFor)
	}
	return m.Expiry(written)
}
