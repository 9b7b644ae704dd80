package importer

import (
	"errors"
	"slices"

	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

// Result is what became of a record.
type Result string

// The results.
const (
	Imported    Result = "imported"
	Known       Result = "already-imported"
	Skipped     Result = "skipped"
	Reinforcing Result = "reinforcing" // it repeats a fact, which gains the evidence
	Superseding Result = "superseding" // it replaces a fact
	History     Result = "history"     // it is stored, and no longer holds
	Ended       Result = "ended"       // it was imported before, and has since ended at its source
	Held        Result = "held"
	Rejected    Result = "rejected"
)

// Outcome accounts for one record, without its text.
type Outcome struct {
	Place
	ID           string `json:"id,omitzero"`
	Type         string `json:"type,omitzero"` // event or fact, unless it was skipped
	Result       Result `json:"result"`
	Reason       string `json:"reason,omitzero"`
	Detail       string `json:"detail,omitzero"`
	User         string `json:"user,omitzero"`
	Conversation string `json:"conversation,omitzero"`
	EventID      string `json:"eventId,omitzero"`
	FactID       string `json:"factId,omitzero"`
}

func (o *Outcome) describe(result *pb.ImportFactsResponse_Result) {
	decision, fact := result.Decision, result.Fact
	o.Type, o.FactID, o.Detail = "fact", fact.GetId(), decision.GetReason()
	o.Conversation, o.EventID = decision.GetEvidence().GetConversation(), decision.GetEvidence().GetEventId()
	switch outcome := decision.GetOutcome(); {
	case decision == nil:
		o.Result = Known
	case outcome == pb.Outcome_OUTCOME_REJECT:
		o.Result, o.Reason = Rejected, decision.Rule
	case outcome == pb.Outcome_OUTCOME_HOLD:
		o.Result, o.Reason = Held, decision.Rule
	case outcome == pb.Outcome_OUTCOME_RETRACT:
		o.Result = Ended
	case fact.GetStatus() != pb.FactStatus_FACT_STATUS_CURRENT:
		o.Result, o.Detail = History, ""
	case outcome == pb.Outcome_OUTCOME_REINFORCE:
		o.Result = Reinforcing
	case outcome == pb.Outcome_OUTCOME_SUPERSEDE:
		o.Result = Superseding
	case len(fact.ConflictsWith) > 0 || len(decision.RelatedFactIds) > 0:
		o.Result, o.Reason = Imported, "in conflict with another fact"
	default:
		o.Result = Imported
	}
}

// refusalOf says why one conversation takes no events, which need not stop the others.
func refusalOf(err error) string {
	if refusal, ok := errors.AsType[*memory.Error](err); ok {
		return refusals[refusal.Reason]
	}
	return ""
}

var refusals = map[string]string{
	"CONVERSATION_CLOSED":    "a message for a conversation that is closed",
	"CONVERSATION_EPHEMERAL": "a message for a conversation that keeps nothing",
	"OTHER_HISTORY_OWNER":    "a message for a conversation whose history someone else holds",
}

// Summary counts the outcomes.
type Summary struct {
	Counts []Count `json:"counts"`
	// Digested reports that every event has been embedded and digested.
	Digested bool `json:"digested"`
}

// Count is how many records had one result, for one reason.
type Count struct {
	Type    string `json:"type,omitzero"`
	Result  Result `json:"result"`
	Reason  string `json:"reason,omitzero"`
	Records int    `json:"records"`
	First   Place  `json:"first"`
}

// maxReasons bounds a summary, since a reason can name a type that the file made up.
const maxReasons = 50

func (s *Summary) count(o Outcome) {
	find := func() int {
		return slices.IndexFunc(s.Counts, func(c Count) bool { return c.Type == o.Type && c.Result == o.Result && c.Reason == o.Reason })
	}
	if find() < 0 && o.Reason != "" && len(s.Counts) >= maxReasons {
		o.Reason = "other reasons"
	}
	if find() < 0 {
		s.Counts = append(s.Counts, Count{Type: o.Type, Result: o.Result, Reason: o.Reason, First: o.Place})
	}
	s.Counts[find()].Records++
}
