package memory

import (
	"time"
)

// Kind classifies a fact.
type Kind string

// The kinds of fact.
const (
	KindProfile     Kind = "profile"
	KindPreference  Kind = "preference"
	KindInstruction Kind = "instruction"
	KindDecision    Kind = "decision"
	KindKnowledge   Kind = "knowledge"
)

// Source says whose word a fact rests on, which ranks its trust.
type Source string

// The sources, most trusted first.
const (
	SourceAdmin Source = "admin" // an admin or a curator
	SourceUser  Source = "user"
	SourceAgent Source = "agent" // an agent's own inference
	SourceTool  Source = "tool"
)

var trust = map[Source]int{SourceTool: 1, SourceAgent: 2, SourceUser: 3, SourceAdmin: 4}

// outranks reports whether s is more trusted than other.
func (s Source) outranks(other Source) bool { return trust[s] > trust[other] }

// MayReplace reports whether a later statement from s ends an earlier one.
// Lower trust never does, except that users may correct what an admin set.
func (s Source) MayReplace(earlier Source) bool {
	return !earlier.outranks(s) || s == SourceUser
}

// Status is where a fact stands now.
type Status string

// The statuses. Only a current fact is recalled.
const (
	StatusCurrent    Status = "current"
	StatusSuperseded Status = "superseded" // a later statement replaced it
	StatusRetracted  Status = "retracted"  // it was ended with no replacement
	StatusExpired    Status = "expired"    // its lifetime ran out
	StatusHeld       Status = "held"       // it awaits review
	StatusDeclined   Status = "declined"   // it was held, then rejected or left to lapse
)

// Ended reports whether the fact was believed once and is no longer.
func (s Status) Ended() bool {
	return s == StatusSuperseded || s == StatusRetracted || s == StatusExpired
}

// Withheld reports whether the fact has not passed review, so that the turns
// that state it are masked outside their conversation.
func (s Status) Withheld() bool { return s == StatusHeld || s == StatusDeclined }

// Fact is one version of something worth remembering. Its text never changes:
// a correction is a new Fact in the same lineage.
type Fact struct {
	ID          string
	Lineage     string // shared by all versions, and the id of the first
	Text        string
	Kind        Kind
	Subject     string // whom it is about: empty for the user, else a speaker or a relation
	Key         string // the single-valued attribute of Subject that it fills, if any
	Importance  float64
	Sensitivity string // the sensitive category, such as "health"; empty for none
	Data        string // the caller's JSON, if any
	Tags        []string
	Source      Source
	Status      Status
	Pinned      bool // only an admin or a curator can end it

	Manifest      Manifest
	Evidence      []Evidence
	ConflictsWith []string // current facts that may contradict it

	ValidFrom  time.Time // when it began to hold in the world
	ValidTo    time.Time // when it stopped; zero while it holds
	StatedAt   time.Time // when it was last stated or confirmed
	RecordedAt time.Time // when it was first believed
	ChangedAt  time.Time // when its status last changed
	ExpiresAt  time.Time // zero for never
}

// Expired reports whether the fact's lifetime has run out.
func (f Fact) Expired(now time.Time) bool {
	return !f.ExpiresAt.IsZero() && !f.ExpiresAt.After(now)
}

// MayReplace reports whether f, stated later, is trusted enough to end earlier.
func (f Fact) MayReplace(earlier Fact) bool {
	if earlier.Pinned {
		return f.Source == SourceAdmin
	}
	return f.Source.MayReplace(earlier.Source)
}

// Evidence points at the words that a fact or a decision came from.
type Evidence struct {
	Conversation string
	EventID      string
	Seq          int64
	Span         Span
}
