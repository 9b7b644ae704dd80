package memory

import (
	"strings"
	"time"
)

// Role says who produced an event.
type Role string

// The roles of a conversation.
const (
	RoleUser      Role = "user"
	RoleAssistant Role = "assistant"
	RoleSystem    Role = "system"
	RoleTool      Role = "tool"
)

// Source returns the trust that a statement takes from being made in this role.
func (r Role) Source() Source {
	switch r {
	case RoleUser:
		return SourceUser
	case RoleAssistant, RoleSystem:
		return SourceAgent
	default:
		return SourceTool
	}
}

// Event is one entry of a conversation's log.
type Event struct {
	Conversation string // where it was first appended, even when it is read from a fork
	Seq          int64  // assigned by the server, from 1, and never reused
	ID           string // unique within the conversation
	Role         Role
	Speaker      string
	Text         string
	Time         time.Time // when it was said, in the speaker's zone
	Received     time.Time
	Importance   float64
	CallIDs      []string // the tool calls that an assistant's event makes, or that any other answers
	Reasoning    bool     // the assistant's, on the way to its next event
	Tags         []string
	Metadata     string // the caller's JSON object, if any

	// Payload comes back byte for byte and is never indexed.
	Payload       []byte
	PayloadFormat string
}

// StatedAt orders what the event says among other statements. It is capped at
// arrival, so that a clock set in the future cannot outlast later corrections.
func (e Event) StatedAt() time.Time {
	if !e.Received.IsZero() && e.Received.Before(e.Time) {
		return e.Received
	}
	return e.Time
}

// Summary condenses a range of a conversation. The events themselves stay.
type Summary struct {
	Conversation   string
	FromSeq, ToSeq int64 // inclusive
	Text           string
	Origin         Origin
	Actor          string // the key that wrote it, if one did
	Manifest       Manifest
	UpdatedAt      time.Time
}

// CleanText returns text as an event or a fact holds it: with U+FFFD in place of NUL and of invalid UTF-8.
func CleanText(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}
