// Package history describes what concurrent clients asked and were told, and checks it against the promises.
//
// Each write carries markers that occur nowhere else, so any answer or stored byte can be traced to its write.
package history

import (
	"fmt"
	"slices"
	"time"
)

// Kind is what an operation does.
type Kind string

// The kinds, by the object that they act on.
const (
	Append            Kind = "append"
	ReadLog           Kind = "read log"
	Recall            Kind = "recall"
	EraseConversation Kind = "erase conversation"

	Swap      Kind = "swap"
	ReadState Kind = "read state"

	AddFact   Kind = "add fact"
	Supersede Kind = "supersede"
	Forget    Kind = "forget"
	ReadFact  Kind = "read fact"

	Request      Kind = "request approval"
	Grant        Kind = "grant"
	Claim        Kind = "claim"
	ReadApproval Kind = "read approval"

	Begin      Kind = "begin effect"
	Complete   Kind = "complete effect"
	ReadEffect Kind = "read effect"

	EraseUser Kind = "erase user"
)

// Kinds lists them all.
var Kinds = []Kind{
	Append, ReadLog, Recall, EraseConversation, Swap, ReadState, AddFact, Supersede, Forget, ReadFact,
	Request, Grant, Claim, ReadApproval, Begin, Complete, ReadEffect, EraseUser,
}

// Reads reports whether the kind changes nothing.
func (k Kind) Reads() bool {
	return slices.Contains([]Kind{ReadLog, Recall, ReadState, ReadFact, ReadApproval, ReadEffect}, k)
}

// Erases reports whether the kind destroys what was written.
func (k Kind) Erases() bool { return k == EraseConversation || k == Forget || k == EraseUser }

// Outcome is how an operation ended.
type Outcome string

// The outcomes.
const (
	Done    Outcome = "done"
	Refused Outcome = "refused" // a precondition did not hold, or another caller won
	Erased  Outcome = "erased"  // an earlier try acted, and has been erased since
	Unknown Outcome = "unknown" // the client gave up, so it may act at any time or never
)

// The statuses of approvals and effects.
const (
	Pending   = "pending"
	Granted   = "granted"
	Claimed   = "claimed"
	Started   = "started"
	Completed = "completed"
)

// Op is one request, from its first try to its last. All its tries have one request id.
type Op struct {
	ID, Client   int
	Kind         Kind
	User, Object string
	Markers      []string `json:",omitempty"` // what it writes
	About        string   `json:",omitempty"` // the marker that it replaces, forgets or looks for
	Repeats      int      `json:",omitempty"` // the id of an operation that was done, and is now sent again
	Doubtful     bool     `json:",omitempty"` // a try was sent and got no definite answer
	Call, Return time.Duration
	Answer
}

// Answer is what the client was told.
type Answer struct {
	Outcome Outcome
	Seen    []string `json:",omitempty"` // the markers that a read found, oldest first
	Status  string   `json:",omitempty"` // of an approval or an effect; of a fact, the markers of its current versions
	Receipt string   `json:",omitempty"` // a write's last sequence, revision or fact id; of a claim, leave to act
}

func (op Op) String() string {
	return fmt.Sprintf("#%d %s %s/%s %s%v -> %v", op.ID, op.Kind, op.User, op.Object, op.About, op.Markers, op.Answer)
}

// covers reports whether op, if it acts, erases an object.
func (op Op) covers(user, object string) bool {
	return op.Kind.Erases() && op.Repeats == 0 && op.User == user && (op.Kind == EraseUser || op.Object == object)
}

// leavesATry reports whether a lost try may still act after the answer. The server remembers no refusal,
// and completing an effect takes no request id.
func (op Op) leavesATry() bool { return op.Doubtful && (op.Outcome == Refused || op.Kind == Complete) }

// mayHaveActed is false only if every try is known to have done nothing.
func (op Op) mayHaveActed() bool { return op.Outcome != Refused || op.Doubtful }

// Watch is all that one watcher was sent, from the start of a conversation and over any number of connections.
type Watch struct {
	User, Conversation string
	Seqs               []int64
	Markers            []string
	Resumed            int  // how often it carried on from a cursor
	Erased             bool // it was told that the conversation is gone
}

// Conversation is one that was left at the end, once the background work was done.
type Conversation struct {
	User, Name string
	Markers    []string
	Digests    []Digest
	Judged     []int64 // the sequence of the event behind each decision
}

// Digest is how the digest of a range of events ended.
type Digest struct {
	From, To int64
	Parked   bool
}

// History is the record of one run.
type History struct {
	Ops           []Op
	Watches       []Watch
	Conversations []Conversation
	Stored        map[string]string // a table or a file that holds each marker at the end
	Faults        []Fault
	Surprises     []string // errors that tell a client nothing that it can act on
	Stuck         []string // what did not recover in time
}

// Fault is one that was injected.
type Fault struct {
	Name string
	At   time.Duration
}

// mayBeErased reports whether an erasure of the object may have acted within a stretch of time.
func (h *History) mayBeErased(user, object string, from, to time.Duration) bool {
	return slices.ContainsFunc(h.Ops, func(e Op) bool {
		return e.covers(user, object) && e.mayHaveActed() && e.Call < to && (e.Outcome != Done || e.Return > from)
	})
}
