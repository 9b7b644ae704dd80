package writepolicy

import (
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy/internal/claim"
	"github.com/carryover-memory/carryover/writepolicy/internal/english"
	"github.com/carryover-memory/carryover/writepolicy/internal/lift"
)

// How much each sort of statement matters.
const (
	importanceVital       = 0.9 // a standing instruction, a danger, or something asked to be remembered
	importanceIdentity    = 0.8
	importanceDecision    = 0.75
	importanceTaste       = 0.65
	importanceProfile     = 0.6
	importancePlan        = 0.5
	importanceKnowledge   = 0.5
	importanceEpisode     = 0.4
	importanceOrdinary    = 0.3 // a user's turn that states nothing lasting
	importanceOtherVoices = 0.2
	importanceChatter     = 0.1
)

// weigh scores a statement that is worth keeping.
func weigh(c claim.Claim) float64 {
	switch {
	case c.Standing || c.Vital():
		return importanceVital
	case c.Fills() && !c.Has(claim.Taste):
		return importanceIdentity
	case c.Kind == memory.KindDecision || c.Kind == memory.KindInstruction:
		return importanceDecision
	case c.Kind == memory.KindPreference:
		return importanceTaste
	case c.Kind == memory.KindKnowledge:
		return importanceKnowledge
	case c.Aims():
		return importancePlan
	case len(c.Parts) > 0 && c.Parts[0].Past && !c.Milestone():
		return importanceEpisode
	}
	return importanceProfile
}

// skimBytes is how much Importance reads at each end of a long turn.
const skimBytes = 1000

// Importance scores a turn from 0 to 1, by rules alone: as high as the most
// lasting thing that the user states in it.
func Importance(event memory.Event) float64 {
	text := blankOut(event.Text, memory.RecalledSpans(event.Text))
	if len(text) > 2*skimBytes {
		text = text[:skimBytes] + "\n" + text[len(text)-skimBytes:]
	}
	switch {
	case english.IsChatter(english.Words(text)):
		return importanceChatter
	case event.Role != memory.RoleUser:
		return importanceOtherVoices
	}
	score := importanceOrdinary
	for _, clause := range english.Clauses(text) {
		if clause.Mood != english.Assertion {
			continue
		}
		switch s := lift.Read(clause.Of(text)); {
		case s.Remember:
			return importanceVital
		case s.Worth >= lift.Likely:
			score = max(score, weigh(s.Claim))
		}
	}
	return score
}
