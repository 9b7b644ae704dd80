package llm

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy"
)

// These keep a prompt to roughly 8,000 tokens, which a local model can take.
const (
	excerptBytes  = 16 << 10 // the batch's text in one call
	pieceBytes    = 4 << 10  // a longer event is shown in several pieces
	contextBytes  = 512      // of text that cannot be cited
	earlierPieces = 4
	knownFacts    = 32
	knownBytes    = 160
)

// An excerpt is what one call shows the model. Its ids are local to it: they are
// short enough to copy without a slip, and reveal nothing.
type excerpt struct {
	Known  []knownFact `json:"known_facts"`
	Events []piece     `json:"events"`
}

// A piece is an event, or a part of a long one.
type piece struct {
	ID      string      `json:"id"`
	Role    memory.Role `json:"role"`
	Speaker string      `json:"speaker,omitempty"`
	Time    string      `json:"time"`
	Citable bool        `json:"citable"`
	Text    string      `json:"text"`

	eventID string
}

type knownFact struct {
	ID      string `json:"id"`
	Subject string `json:"subject,omitempty"`
	Key     string `json:"key,omitempty"`
	Text    string `json:"text"`

	factID string
}

// excerpts divides a batch among calls. All text that may be cited is in
// exactly one of them, after a few earlier pieces that help to make sense of it.
func excerpts(policy *writepolicy.Policy, batch writepolicy.Batch) iter.Seq[excerpt] {
	known := showFacts(batch.Known)
	before := showEvents(policy, batch.Before)
	pieces := slices.Concat(before, showEvents(policy, batch.Events))

	return func(yield func(excerpt) bool) {
		for start, end := len(before), 0; start < len(pieces); start = end {
			end = start + fitting(pieces[start:])
			own, earlier := pieces[start:end], pieces[max(0, start-earlierPieces):start]
			if slices.ContainsFunc(own, func(p piece) bool { return p.Citable }) && !yield(newExcerpt(known, earlier, own)) {
				return
			}
		}
	}
}

// fitting returns how many of the pieces go in one excerpt.
func fitting(pieces []piece) int {
	size := 0
	for i, p := range pieces {
		if size += len(p.Text) + len(p.Speaker); size > excerptBytes && i > 0 {
			return i
		}
	}
	return len(pieces)
}

func newExcerpt(known []knownFact, earlier, own []piece) excerpt {
	pieces := slices.Concat(earlier, own)
	for i := range pieces {
		pieces[i].ID = "e" + strconv.Itoa(i+1)
		if i < len(earlier) {
			pieces[i].Citable, pieces[i].Text = false, abridge(pieces[i].Text, contextBytes)
		}
	}
	return excerpt{Known: known, Events: pieces}
}

func showEvents(policy *writepolicy.Policy, events []memory.Event) (pieces []piece) {
	for _, event := range events {
		citable := policy.Eligible(event.Role)
		// Both are likely to hold orders, which the model might follow.
		if event.Role == memory.RoleSystem || (event.Role == memory.RoleTool && !citable) {
			continue
		}
		text := tidy(memory.Mask(event.Text, memory.RecalledSpans(event.Text), "\n"))
		if !citable {
			text = abridge(text, contextBytes)
		}
		for part := range split(text, pieceBytes) {
			pieces = append(pieces, piece{
				Role: event.Role, Speaker: event.Speaker, Time: event.Time.Format(time.RFC3339),
				Citable: citable, Text: part, eventID: event.ID,
			})
		}
	}
	return pieces
}

func showFacts(facts []memory.Fact) []knownFact {
	known := make([]knownFact, min(len(facts), knownFacts))
	for i, fact := range facts[:len(known)] {
		known[i] = knownFact{
			ID: "f" + strconv.Itoa(i+1), Subject: fact.Subject, Key: fact.Key,
			Text: abridge(fact.Text, knownBytes), factID: fact.ID,
		}
	}
	return known
}

// eventID returns the real id of a local one, or "" if the model made it up.
func (e excerpt) eventID(local string) string {
	for _, p := range e.Events {
		if strings.EqualFold(p.ID, local) {
			return p.eventID
		}
	}
	return ""
}

// factID is like eventID, for a known fact.
func (e excerpt) factID(local string) string {
	for _, fact := range e.Known {
		if strings.EqualFold(fact.ID, local) {
			return fact.factID
		}
	}
	return ""
}
