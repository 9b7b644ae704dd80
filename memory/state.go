package memory

import "time"

// Replay says whether a state entry may be handed back when work resumes.
type Replay string

// The replay rules.
const (
	ReplayAlways  Replay = "always"
	ReplayRefresh Replay = "refresh" // fetch it again from where it came
	ReplayNever   Replay = "never"
)

// StateEntry is one value in working memory.
type StateEntry struct {
	Conversation string // empty when the entry belongs to the user
	Key          string
	Value        string
	Revision     int64 // grows with each write, and is never reused for the key
	Replay       Replay
	UpdatedAt    time.Time
	ExpiresAt    time.Time // zero for never
}
