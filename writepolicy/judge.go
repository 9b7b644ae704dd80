package writepolicy

import (
	"strings"
	"time"

	"github.com/carryover-memory/carryover/memory"
)

// Judge is the one gate, for every origin.
func (p *Policy) Judge(proposal Proposal, events []memory.Event, now time.Time) Candidate {
	return p.newGate(events, now).judge(proposal)
}

// gate judges proposals against one set of events, each of which it reads once.
// An extractor with many proposals uses one gate and judgeAt, to stay linear.
type gate struct {
	policy *Policy
	events []memory.Event
	now    time.Time
}

func (p *Policy) newGate(events []memory.Event, now time.Time) *gate {
	return &gate{policy: p, events: events, now: now}
}

func (g *gate) judge(proposal Proposal) Candidate {
	for i, event := range g.events {
		if at := strings.Index(event.Text, proposal.Quote); event.ID == proposal.EventID && at >= 0 {
			return g.judgeAt(proposal, i, memory.Span{Start: at, End: at + len(proposal.Quote)})
		}
	}
	return Candidate{Verdict: memory.Verdict{Outcome: memory.OutcomeReject, Rule: "no-evidence"}}
}

// judgeAt judges a proposal that cites a known span of the gate's i-th event.
func (g *gate) judgeAt(proposal Proposal, i int, span memory.Span) Candidate {
	event := g.events[i]
	return Candidate{Verdict: memory.Verdict{Outcome: memory.OutcomeStore}, Origin: proposal.Origin, Fact: memory.Fact{
		Text: proposal.Text, Kind: proposal.Kind, Subject: proposal.Subject, Key: proposal.Key, Source: event.Role.Source(), StatedAt: event.StatedAt(),
		Evidence: []memory.Evidence{{Conversation: event.Conversation, EventID: event.ID, Seq: event.Seq, Span: span}},
	}}
}
