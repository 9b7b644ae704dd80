package writepolicy_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy"
)

// A turn is redacted, facts are extracted and judged, and what passes is set against what is known.
func Example() {
	policy, now := writepolicy.Default(), time.Date(2025, time.June, 1, 0, 0, 0, 0, time.UTC)
	known := policy.Judge(writepolicy.Proposal{
		Origin: memory.OriginDirect, Source: memory.SourceUser, Text: "I live in Oslo.", StatedAt: now.AddDate(-1, 0, 0),
	}, nil, now).Fact
	known.ID, known.Status = "oslo", memory.StatusCurrent

	text, _ := policy.Redact("I moved to Lima. Is it sunny there?")
	turn := memory.Event{ID: "1", Seq: 1, Role: memory.RoleUser, Text: text, Time: now}
	candidates, err := policy.Extract(context.Background(), writepolicy.Batch{Events: []memory.Event{turn}}, nil, now)
	if err != nil {
		log.Fatal(err)
	}
	for _, candidate := range candidates {
		if candidate.Outcome == memory.OutcomeReject {
			fmt.Println("rejected by the rule", candidate.Rule)
			continue
		}
		resolution := policy.Reconcile(candidate, []writepolicy.Neighbour{{Fact: known}})
		fmt.Println(candidate.Fact.Text, resolution.Outcome, resolution.Rivals)
	}
	// Output:
	// I moved to Lima supersede [oslo]
	// rejected by the rule question
}

func ExamplePolicy_Redact() {
	text, _ := writepolicy.Default().Redact("My password is tr0ub4dor.")
	fmt.Println(text)
	// Output: My password is [REDACTED].
}
