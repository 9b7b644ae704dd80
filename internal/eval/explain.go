package eval

import (
	"slices"

	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

// explainer finds the decisions behind a miss.
type explainer struct {
	text    map[string]string
	byEvent map[string][]*pb.Decision
	// endings has the decisions that ended a fact, by its id.
	endings map[string][]*pb.Decision
}

func newExplainer(o *observation) explainer {
	x := explainer{map[string]string{}, map[string][]*pb.Decision{}, map[string][]*pb.Decision{}}
	for _, event := range o.user.Events {
		x.text[event.ID] = event.Text
	}
	for _, d := range slices.Backward(o.decisions) {
		id := d.GetEvidence().GetEventId()
		x.byEvent[id] = append(x.byEvent[id], d)
		if d.GetOutcome() == pb.Outcome_OUTCOME_SUPERSEDE || d.GetOutcome() == pb.Outcome_OUTCOME_RETRACT {
			for _, ended := range d.GetRelatedFactIds() {
				x.endings[ended] = append(x.endings[ended], d)
			}
		}
	}
	return x
}

func (x explainer) plain(ids ...string) []Turn {
	turns := make([]Turn, len(ids))
	for i, id := range ids {
		turns[i] = Turn{ID: id, Text: x.text[id]}
	}
	return turns
}

// judged adds to each turn its own decisions, and those that ended its facts.
func (x explainer) judged(ids ...string) []Turn {
	turns := x.plain(ids...)
	for i, id := range ids {
		for _, own := range x.byEvent[id] {
			turns[i].Decisions = append(turns[i].Decisions, describe(own, ""))
			for _, ending := range x.endings[own.GetFactId()] {
				turns[i].Decisions = append(turns[i].Decisions, describe(ending, x.text[ending.GetEvidence().GetEventId()]))
			}
		}
	}
	return turns
}

func describe(d *pb.Decision, cause string) Decision {
	return Decision{Outcome: lower(d.GetOutcome(), "OUTCOME_"), Rule: d.GetRule(), Reason: d.GetReason(), Cause: cause}
}
