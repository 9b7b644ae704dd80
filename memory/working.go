package memory

import (
	"time"
)

// StateEntry is one value in working memory.
type StateEntry struct {
	Conversation string // empty when the entry belongs to the user
	Key          string
	Value        string
	Revision     int64 // grows with each write, and is never reused for the key
	Manifest     Manifest
	UpdatedAt    time.Time
	ExpiresAt    time.Time // zero for never
}

// TaskStatus is where a task stands.
type TaskStatus string

// The statuses of a task.
const (
	TaskOpen      TaskStatus = "open"
	TaskDone      TaskStatus = "done"
	TaskAbandoned TaskStatus = "abandoned"
)

// Task is work that can outlast the conversation that began it.
type Task struct {
	ID                   string
	Conversation         string // the one that holds it
	Title                string
	Steps                []Step
	Status               TaskStatus
	Revision             int64
	CreatedAt, UpdatedAt time.Time
}

// Step is one part of a task.
type Step struct {
	Text string `json:"text"`
	Done bool   `json:"done,omitzero"`
	Note string `json:"note,omitzero"`
}

// ApprovalStatus is where an approval stands.
type ApprovalStatus string

// The statuses of an approval. Denied, claimed and void are final.
const (
	ApprovalPending ApprovalStatus = "pending"
	ApprovalGranted ApprovalStatus = "granted"
	ApprovalDenied  ApprovalStatus = "denied"
	ApprovalClaimed ApprovalStatus = "claimed"
	ApprovalVoid    ApprovalStatus = "void"
)

// Authority is what an approval rests on, in the caller's own terms.
type Authority struct {
	PolicyVersion string
	Authorization string // a digest of the rights of whoever the run acts for
}

// Approval is the permission that a paused run waits for.
type Approval struct {
	ID           string
	Conversation string
	Action       string
	Status       ApprovalStatus
	Reason       string
	Authority    Authority
	AtSeq        int64 // where the conversation stood when the run paused
	DecidedBy    string
	CreatedAt    time.Time
	ExpiresAt    time.Time // zero for never
}

// Live reports whether the approval may yet be claimed.
func (a Approval) Live() bool { return a.Status == ApprovalPending || a.Status == ApprovalGranted }

// Voided returns the approval made void, unless it is already final.
func (a Approval) Voided(reason string) Approval {
	if a.Live() {
		a.Status, a.Reason = ApprovalVoid, reason
	}
	return a
}

// Under returns the approval as it stands at a time, under the authority in force if that is known.
func (a Approval) Under(inForce *Authority, now time.Time) Approval {
	switch {
	case !a.ExpiresAt.IsZero() && !a.ExpiresAt.After(now):
		return a.Voided("Its time ran out.")
	case inForce != nil && inForce.PolicyVersion != a.Authority.PolicyVersion:
		return a.Voided("The policy version has changed.")
	case inForce != nil && inForce.Authorization != a.Authority.Authorization:
		return a.Voided("The authorization has changed.")
	}
	return a
}

// EffectStatus is what is known of a side effect.
type EffectStatus string

// The statuses of an effect. EffectNew is only ever an answer: the effect is then started.
const (
	EffectNew     EffectStatus = "new"
	EffectStarted EffectStatus = "started"
	EffectDone    EffectStatus = "done"
)

// Effect is a side effect that must happen at most once.
type Effect struct {
	Key                  string
	Conversation         string // where it was begun
	Status               EffectStatus
	Result               string
	BegunAt, CompletedAt time.Time
}
