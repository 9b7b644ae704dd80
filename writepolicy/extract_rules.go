package writepolicy

import (
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy/internal/lift"
)

// extractRule is the stable name of a reason why the built-in extractor
// proposes nothing for a clause. The gate's rules for moods are among them.
type extractRule string

const (
	ruleNotEnglish  extractRule = "not-english"
	ruleOneOff      extractRule = "request"
	ruleReaction    extractRule = "reaction"
	ruleRemark      extractRule = "general-remark"
	ruleNotLasting  extractRule = "not-lasting"
	ruleElaboration extractRule = "elaboration"
	ruleIncomplete  extractRule = "incomplete"
	ruleTooMany     extractRule = "too-many"
)

var extractReasons = map[extractRule]string{
	ruleNotEnglish:  "The built-in extractor reads English only. The turn can still be recalled.",
	ruleOneOff:      "It asks for something once, and sets no standing instruction.",
	ruleReaction:    "It reacts to the conversation or tells of a passing state.",
	ruleRemark:      "It is a general remark, not about the speaker or the people in their life.",
	ruleNotLasting:  "It mentions the speaker, but says nothing likely to matter in another conversation.",
	ruleElaboration: "It only adds colour to a fact stated just before it.",
	ruleIncomplete:  "It would make no sense alone, and its context does not complete it.",
	ruleTooMany:     "The turn holds too many facts, and others in it matter more.",
}

var worthRules = map[lift.Worth]extractRule{lift.Request: ruleOneOff, lift.Reaction: ruleReaction, lift.Remark: ruleRemark}

func (r extractRule) verdict() memory.Verdict {
	if reason, ok := extractReasons[r]; ok {
		return memory.Verdict{Outcome: memory.OutcomeReject, Rule: string(r), Reason: reason}
	}
	return gateRule(r).verdict()
}

func (r extractRule) reject(event memory.Event, span memory.Span) Candidate {
	return Candidate{Verdict: r.verdict(), Origin: memory.OriginBuiltin, Fact: memory.Fact{Evidence: []memory.Evidence{citation(event, span)}}}
}
