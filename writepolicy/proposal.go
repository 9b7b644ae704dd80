package writepolicy

import (
	"time"

	"github.com/carryover-memory/carryover/memory"
)

// Proposal is a fact that somebody offers to the gate.
type Proposal struct {
	Origin     memory.Origin
	Text       string
	Kind       memory.Kind // empty: the gate infers it
	Subject    string      // empty: the user, or the cited event's speaker
	Key        string      // a direct write may name any key; an extractor's counts only if the policy lists it
	Importance *float64    // nil: the gate scores it
	Data       string      // JSON

	// These count for direct writes only. Others take them from the cited event.
	Source   memory.Source
	StatedAt time.Time
	Remember bool // the user asked for this to be remembered

	// Every origin but direct must cite an eligible event, and words in it.
	EventID string
	Quote   string

	// Contradicts is a fact id. It is only a hint, which at most links a conflict.
	Contradicts string
}

// Candidate is a judged proposal. Its outcome is store, hold or reject.
type Candidate struct {
	memory.Verdict
	Origin memory.Origin

	// Fact has no id, status or validity yet. For a hold, ExpiresAt is when the
	// hold lapses. For a rejection only Evidence is set, if anything.
	Fact memory.Fact

	contradicts string
}

// Contradicts returns the id of the fact that the proposer thinks this one ends.
func (c Candidate) Contradicts() string { return c.contradicts }
