package memory

import (
	"time"
)

// HistoryOwner is who holds a conversation's history.
type HistoryOwner string

// The owners of a history.
const (
	HeldByService  HistoryOwner = "service"
	HeldByCaller   HistoryOwner = "caller"
	HeldByProvider HistoryOwner = "provider"
	HeldByNobody   HistoryOwner = "nobody"
)

// Declaration is what a conversation is created as. It never changes.
type Declaration struct {
	Agent        string
	History      HistoryOwner
	KeepCopy     bool // events are kept although someone else holds the history
	Standalone   bool
	Parent       string // set for a subagent's conversation
	ParentCallID string
}

// KeepsEvents reports whether the conversation takes appends.
func (d Declaration) KeepsEvents() bool { return d.History == HeldByService || d.KeepCopy }

// FeedsMemory reports whether its events are recalled elsewhere and learned from.
// A subagent's are not: what its "user" says comes from another agent.
func (d Declaration) FeedsMemory() bool { return !d.Standalone && d.Parent == "" }

// Handle is how a model's provider finds a history that it holds.
type Handle struct {
	Provider       string    `json:"provider,omitzero"`
	ConversationID string    `json:"conversation_id,omitzero"`
	ResponseID     string    `json:"response_id,omitzero"` // the last of a chain
	Manifest       Manifest  `json:"manifest,omitzero"`
	UpdatedAt      time.Time `json:"updated_at,omitzero"`
}

// IsSet reports whether the handle names a history.
func (h Handle) IsSet() bool { return h.ConversationID != "" || h.ResponseID != "" }
