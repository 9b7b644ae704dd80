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

// Expiry returns when the TTL of a thing written at the given time runs out, or zero if it has none.
func (m Manifest) Expiry(written time.Time) time.Time {
	if m.TTL == 0 {
		return time.Time{}
	}
	return written.Add(m.TTL).Truncate(time.Microsecond)
}
