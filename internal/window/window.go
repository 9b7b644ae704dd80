// Package window shapes a history for a model, which refuses a tool call without
// its result and a result without its call.
package window

import (
	"github.com/carryover-memory/carryover/memory"
)

// Grouped is a history in parts that can each be kept or left out whole.
type Grouped struct {
	Groups     [][]memory.Event // oldest first
	Unanswered []memory.Event   // calls with no result
	Orphans    []memory.Event   // results with no call
}

// Group sorts events, which are in order, into groups and leftovers.
func Group(events []memory.Event) Grouped {
	partners, broken := pair(events)
	var (
		grouped Grouped
		kept    []int
	)
	for i, event := range events {
		switch {
		case broken[i] && isCall(event):
			grouped.Unanswered = append(grouped.Unanswered, event)
		case broken[i]:
			grouped.Orphans = append(grouped.Orphans, event)
		case !event.Reasoning || leadsSomewhere(events, broken, i):
			kept = append(kept, i)
		}
	}
	reach := -1 // the last event that the present group must include
	for n, i := range kept {
		if i > reach && (n == 0 || !belongTogether(events[kept[n-1]], events[i])) {
			grouped.Groups = append(grouped.Groups, nil)
		}
		last := len(grouped.Groups) - 1
		grouped.Groups[last] = append(grouped.Groups[last], events[i])
		for _, partner := range partners[i] {
			reach = max(reach, partner)
		}
	}
	return grouped
}

func isCall(e memory.Event) bool { return e.Role == memory.RoleAssistant && len(e.CallIDs) > 0 }

// belongTogether holds reasoning to what follows it, and a call to the rest of the assistant's turn.
func belongTogether(before, after memory.Event) bool {
	return before.Reasoning || (before.Role == memory.RoleAssistant && isCall(after))
}

// leadsSomewhere reports whether reasoning is followed, in the same turn, by something that is kept.
func leadsSomewhere(events []memory.Event, broken []bool, i int) bool {
	for i++; i < len(events) && events[i].Role == memory.RoleAssistant; i++ {
		if !events[i].Reasoning && !broken[i] {
			return true
		}
	}
	return false
}

// pair links calls with results. An event with a loose end is broken, and so is every event linked to a broken one.
func pair(events []memory.Event) (partners [][]int, broken []bool) {
	partners, broken = make([][]int, len(events)), make([]bool, len(events))
	var loose []int
	waiting := map[string]int{}
	for i, event := range events {
		for _, id := range event.CallIDs {
			call, found := waiting[id]
			switch {
			case isCall(event):
				if waiting[id] = i; found && call != i {
					loose = append(loose, call)
				}
			case found:
				partners[call], partners[i] = append(partners[call], i), append(partners[i], call)
				delete(waiting, id)
			default:
				loose = append(loose, i)
			}
		}
	}
	for _, call := range waiting {
		loose = append(loose, call)
	}
	for len(loose) > 0 {
		i := loose[0]
		if loose = loose[1:]; !broken[i] {
			broken[i], loose = true, append(loose, partners[i]...)
		}
	}
	return partners, broken
}
