package writepolicy

import (
	"cmp"
	"slices"
	"time"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy/internal/english"
)

// Judge is the one gate, for every origin. A direct write or an import is refused only if
// it is plainly no fact, whoever wrote it. Any other proposal must cite words that an eligible
// speaker asserted in one of the events, and say no more than they support.
//
// A proposal whose text is in another script than its quote keeps the quote as
// its text, and is stored under the rule "source-language".
func (p *Policy) Judge(proposal Proposal, events []memory.Event, now time.Time) Candidate {
	return p.newGate(events, now).judge(proposal)
}

// gate judges proposals against one set of events, each of which it reads once.
// An extractor with many proposals uses one gate and judgeAt, to stay linear.
type gate struct {
	policy *Policy
	events []memory.Event
	now    time.Time
	cited  map[int]*citedEvent
}

func (p *Policy) newGate(events []memory.Event, now time.Time) *gate {
	return &gate{policy: p, events: events, now: now, cited: map[int]*citedEvent{}}
}

// wasChosen reports whether somebody chose to store the text as it is, so that it need quote no event.
func wasChosen(origin memory.Origin) bool {
	return origin == memory.OriginDirect || origin == memory.OriginImport
}

func (g *gate) judge(proposal Proposal) Candidate {
	if wasChosen(proposal.Origin) {
		return g.judgeDirect(proposal)
	}
	i := slices.IndexFunc(g.events, func(event memory.Event) bool { return event.ID == proposal.EventID })
	if i < 0 || proposal.EventID == "" {
		return rejectedBy(ruleNoEvidence, proposal.Origin)
	}
	span, found := g.read(i).locate(proposal.Quote)
	if !found {
		return rejectedBy(ruleQuoteNotFound, proposal.Origin, citation(g.events[i], memory.Span{}))
	}
	return g.judgeAt(proposal, i, span)
}

// judgeAt judges a proposal that cites a known span of the gate's i-th event.
func (g *gate) judgeAt(proposal Proposal, i int, span memory.Span) Candidate {
	event := g.events[i]
	if !g.policy.Eligible(event.Role) {
		return rejectedBy(ruleIneligibleRole, proposal.Origin, citation(event, span))
	}
	cited := g.read(i)
	asserted, refusal := cited.assertion(span)
	if refusal != "" {
		return rejectedBy(refusal, proposal.Origin, citation(event, span))
	}

	offer := offer{Proposal: proposal, rule: ruleKept, said: event.Time, speaker: speakerLabel(event)}
	offer.evidence = []memory.Evidence{citation(event, asserted.quoted)}
	offer.Source, offer.StatedAt = event.Role.Source(), event.StatedAt()
	offer.Remember = event.Role == memory.RoleUser && cited.asksToRemember(asserted)
	offer.Text = g.policy.tidy(proposal.Text)
	offer.Quote = g.policy.tidy(asserted.quoted.Of(event.Text))
	if proposal.Origin != memory.OriginBuiltin && offer.Text != "" && len(offer.Text) <= memory.MaxFactBytes {
		switch own := g.policy.tidy(asserted.clauses.Of(event.Text)); {
		case changesScript(own, offer.Text):
			offer.Text, offer.rule = own, ruleSourceLanguage
		case !g.supports(i, own, offer.Text):
			return offer.rejected(ruleUnsupported)
		}
	}
	return g.admit(offer)
}

func (g *gate) judgeDirect(proposal Proposal) Candidate {
	offer := offer{Proposal: proposal, rule: ruleDirect, said: proposal.StatedAt}
	if proposal.Origin == memory.OriginImport {
		offer.rule = ruleImported
	}
	offer.Source = cmp.Or(proposal.Source, memory.SourceAgent)
	offer.Text, offer.Quote = g.policy.tidy(proposal.Text), ""
	if proposal.StatedAt.IsZero() || proposal.StatedAt.After(g.now) {
		offer.StatedAt = g.now
	}
	if len(memory.RecalledSpans(offer.Text)) > 0 {
		return offer.rejected(ruleRecalled)
	}
	// Under a key, even "yes" is a value.
	if mood := plainMood(offer.Text); mood != english.Assertion && proposal.Key == "" {
		return offer.rejected(gateRule(mood))
	}
	return g.admit(offer)
}

// plainMood gives the benefit of every doubt to text that somebody chose to store.
func plainMood(text string) english.Mood {
	words := english.Words(text)
	switch {
	case text == "":
		return english.Assertion
	case english.IsSmallTalk(words):
		return english.Chatter
	case english.Supposes(words):
		return english.Hypothetical
	case english.OnlyAsks(text):
		return english.Question
	}
	return english.Assertion
}

// offer is a proposal whose provenance is settled: its text and quote are
// redacted, and its source, time and Remember are the ones that count.
type offer struct {
	Proposal
	rule     gateRule  // under which it is stored if nothing else applies
	said     time.Time // what its relative dates count from, if known
	speaker  string
	evidence []memory.Evidence
}

func (o offer) rejected(rule gateRule) Candidate { return rejectedBy(rule, o.Origin, o.evidence...) }

// admit applies the checks that all origins share.
func (g *gate) admit(o offer) Candidate {
	p := g.policy
	switch {
	case o.Text == "":
		return o.rejected(ruleEmpty)
	case len(o.Text) > memory.MaxFactBytes:
		return o.rejected(ruleTooLong)
	case o.Source == memory.SourceTool && english.GivesOrders(o.Text+"\n"+o.Data):
		return o.rejected(ruleToolOrders)
	case onlyTellsSecret(o.Text) || onlyTellsSecret(o.Quote):
		return o.rejected(ruleSecret)
	}

	fact := p.draft(o)
	risk := p.assess(o.Text+"\n"+fact.Data, o.Quote)
	fact.Sensitivity = risk.label
	rule := cmp.Or(risk.ruleFor(o), o.rule)
	switch {
	case risk.forbidden:
		return o.rejected(ruleNeverStore)
	case len(fact.Text) > memory.MaxFactBytes:
		return o.rejected(ruleTooLong)
	case !slices.Contains(p.kinds, fact.Kind):
		return o.rejected(ruleKind)
	case fact.Importance < p.threshold && !wasChosen(o.Origin) && !o.Remember && rule != ruleSafety && rule != ruleSensitive:
		return o.rejected(ruleUnimportant)
	case rule == ruleSensitive:
		fact.ExpiresAt = g.now.Add(p.holdFor)
	}
	return Candidate{Verdict: rule.verdict(), Origin: o.Origin, Fact: fact, contradicts: o.Contradicts}
}

// Uncited explains every event that no candidate cites, with one rejection each.
func (p *Policy) Uncited(origin memory.Origin, events []memory.Event, candidates []Candidate) []Candidate {
	explained := map[memory.Evidence]bool{}
	for _, candidate := range candidates {
		for _, evidence := range candidate.Fact.Evidence {
			evidence.Span = memory.Span{}
			explained[evidence] = true
		}
	}
	var passed []Candidate
	for _, event := range events {
		if explained[citation(event, memory.Span{})] {
			continue
		}
		rule := ruleNothingProposed
		if !p.Eligible(event.Role) {
			rule = ruleIneligibleRole
		}
		passed = append(passed, rejectedBy(rule, origin, citation(event, memory.Span{End: len(event.Text)})))
	}
	return passed
}

func citation(event memory.Event, span memory.Span) memory.Evidence {
	return memory.Evidence{Conversation: event.Conversation, EventID: event.ID, Seq: event.Seq, Span: span}
}
