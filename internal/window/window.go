// Package window shapes a history for a model, which refuses a tool call without
// its result and a result without its call.
package window

import (
	"maps"
	"slices"

	"github.com/carryover-memory/carryover/memory"
)

// Grouped is a history in parts that can each be kept or left out whole.
type Grouped struct {
	Groups [][]memory.Event // oldest first
	LooseEnds
}

// LooseEnds are the events that no group can hold.
type LooseEnds struct {
	Unanswered []memory.Event // calls, each with only the ids that have no result
	Orphans    []memory.Event // results with no call
	Stranded   []memory.Event // results whose call is left out for another reason
}

// Group sorts events, which are in order, into groups and loose ends.
func Group(events []memory.Event) Grouped {
	partners, unmatched := pair(events)
	broken := spread(slices.Collect(maps.Keys(unmatched)), partners)
	var (
		grouped Grouped
		kept    []int
	)
	for i, event := range events {
		switch {
		case broken[i] && isCall(event):
			event.CallIDs = unmatched[i]
			grouped.Unanswered = append(grouped.Unanswered, event)
		case broken[i] && len(partners[i]) == 0:
			grouped.Orphans = append(grouped.Orphans, event)
		case broken[i]:
			grouped.Stranded = append(grouped.Stranded, event)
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

// pair links calls with results, and returns each event's ids that found no partner.
func pair(events []memory.Event) (partners [][]int, unmatched map[int][]string) {
	partners, unmatched = make([][]int, len(events)), map[int][]string{}
	waiting := map[string]int{}
	for i, event := range events {
		for _, id := range event.CallIDs {
			call, found := waiting[id]
			switch {
			case isCall(event):
				if waiting[id] = i; found && call != i {
					unmatched[call] = append(unmatched[call], id)
				}
			case found:
				partners[call], partners[i] = append(partners[call], i), append(partners[i], call)
				delete(waiting, id)
			default:
				unmatched[i] = append(unmatched[i], id)
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(waiting)) {
		unmatched[waiting[id]] = append(unmatched[waiting[id]], id)
	}
	return partners, unmatched
}

// spread marks some events, and every event that is linked to a marked one.
func spread(from []int, partners [][]int) []bool {
	marked := make([]bool, len(partners))
	for len(from) > 0 {
		i := from[0]
		if from = from[1:]; !marked[i] {
			marked[i], from = true, append(from, partners[i]...)
		}
	}
	return marked
}
