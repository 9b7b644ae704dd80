package writepolicy

import (
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy/internal/claim"
)

// Ways to clash that do not show in the two texts alone.
const (
	howRestated claim.How = "restated"
	howHinted   claim.How = "hinted"
)

var supersedeReasons = map[claim.How]string{
	claim.NewValue: "It gives a new value to an attribute that has one value at a time.",
	claim.Reversal: "It says the opposite of an earlier fact about the same thing.",
	claim.Ending:   "It says that an earlier fact no longer holds.",
	claim.Revision: "It corrects a name, a date or a number in an earlier fact.",
	howRestated:    "It states again a version that had been replaced, so that version holds once more.",
}

var (
	verdictRepeat = memory.Verdict{
		Outcome: memory.OutcomeReinforce, Rule: "repeat",
		Reason: "It says the same as a stored fact, which gains this statement as evidence.",
	}
	verdictRevived = memory.Verdict{
		Outcome: memory.OutcomeStore, Rule: string(howRestated),
		Reason: "It states again a fact that had ended, so that fact holds once more.",
	}
	verdictLate = memory.Verdict{
		Outcome: memory.OutcomeStore, Rule: "stated-earlier",
		Reason: "A later statement has already replaced it, so it is kept as history.",
	}
	verdictBarred = memory.Verdict{
		Outcome: memory.OutcomeStore, Rule: "outranked",
		Reason: "It contradicts a fact, but a pin or a more trusted source bars the replacement. Both stay, linked for review.",
	}
	verdictConflict = memory.Verdict{
		Outcome: memory.OutcomeStore, Rule: "possible-conflict",
		Reason: "It may contradict a stored fact. Both stay, linked for review.",
	}
)

// verdictFor names the weightiest of a candidate's effects.
func verdictFor(candidate Candidate, twin *pairing, rivals, conflicts pairings) memory.Verdict {
	late := len(rivals) > 0 && rivals[0].later
	switch {
	case twin != nil && (late || twin.current() && len(rivals) == 0):
		return verdictRepeat
	case late:
		return verdictLate
	case len(rivals) > 0:
		how := rivals[0].clash.How
		return memory.Verdict{Outcome: memory.OutcomeSupersede, Rule: string(how), Reason: supersedeReasons[how]}
	case twin != nil && twin.Fact.Status.Ended():
		if candidate.Fact.StatedAt.Before(twin.Fact.ValidTo) {
			return verdictRepeat
		}
		return verdictRevived
	case len(conflicts) > 0 && conflicts[0].clash.Clear:
		return verdictBarred
	case len(conflicts) > 0:
		return verdictConflict
	case candidate.Outcome == "":
		return ruleKept.verdict()
	}
	return candidate.Verdict
}
