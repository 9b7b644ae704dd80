package memory_test

import (
	"fmt"
	"time"

	"github.com/carryover-memory/carryover/memory"
)

// A statement that arrives late takes its place in the history, and does not displace a later one.
func ExampleTimeline() {
	said := func(fact string, month time.Month) memory.Statement {
		return memory.Statement{FactID: fact, Source: memory.SourceUser, StatedAt: time.Date(2025, month, 1, 0, 0, 0, 0, time.UTC)}
	}
	arrived := []memory.Statement{said("Oslo", time.January), said("Oslo", time.June), said("Lima", time.March)}

	for _, period := range memory.Timeline(arrived) {
		fmt.Println(period.From.Month(), period.FactID, period.Status)
	}
	// Output:
	// January Oslo superseded
	// March Lima superseded
	// June Oslo current
}

func ExampleFact_MayReplace() {
	setByAdmin := memory.Fact{Text: "Works in Oslo", Source: memory.SourceAdmin}
	guess := memory.Fact{Text: "Works in Quito", Source: memory.SourceAgent}
	correction := memory.Fact{Text: "Works in Lima", Source: memory.SourceUser}
	fmt.Println(guess.MayReplace(setByAdmin), correction.MayReplace(setByAdmin))

	setByAdmin.Pinned = true
	fmt.Println(correction.MayReplace(setByAdmin))
	// Output:
	// false true
	// false
}
