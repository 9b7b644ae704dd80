package retrieval

import (
	"cmp"
	"slices"

	"github.com/carryover-memory/carryover/memory"
)

// inOrderOfChoice returns the items in the order in which they get room.
func inOrderOfChoice(items []Item) []line {
	lines := make([]line, len(items))
	for i, item := range items {
		lines[i].item = item
	}
	slices.SortStableFunc(lines, func(a, b line) int {
		return cmp.Or(cmp.Compare(b.item.Score.Total, a.item.Score.Total), newerFirst(a.item, b.item))
	})
	// However small the limit, an outdated turn does not crowd out the best fact.
	lines = outdatedAfter(lines, slices.IndexFunc(lines, func(l line) bool { return isFact(l.item) }))

	ahead := make(precedence, len(lines))
	linkRivals(lines, ahead)
	linkSources(lines, ahead)
	return ahead.apply(lines)
}

// inOrderOfReading returns the chosen lines with outdated turns after every fact.
func inOrderOfReading(lines []line) []line {
	last := len(lines) - 1
	for last >= 0 && !isFact(lines[last].item) {
		last--
	}
	return outdatedAfter(lines, last)
}

func isFact(item Item) bool { return item.Fact != nil || item.Tier == memory.TierSemantic }

// outdatedAfter returns the lines with the outdated turns that were ahead of
// lines[pivot] just behind it. A pivot of -1 moves nothing.
func outdatedAfter(lines []line, pivot int) []line {
	var ahead, behind []line
	for _, l := range lines[:pivot+1] {
		if l.item.Outdated && !isFact(l.item) {
			behind = append(behind, l)
		} else {
			ahead = append(ahead, l)
		}
	}
	return slices.Concat(ahead, behind, lines[pivot+1:])
}

// precedence lists, for each line, the lines that must come ahead of it.
type precedence [][]int

// apply returns the lines in their order, but for those that have to move up.
func (ahead precedence) apply(lines []line) []line {
	ordered, placed := make([]line, 0, len(lines)), make([]bool, len(lines))
	var place func(i int)
	place = func(i int) {
		if placed[i] {
			return
		}
		placed[i] = true
		for _, j := range ahead[i] {
			place(j)
		}
		ordered = append(ordered, lines[i])
	}
	for i := range lines {
		place(i)
	}
	return ordered
}

// linkRivals labels the facts that may conflict, and puts the newer of each pair
// ahead. Either side may have recorded the conflict.
func linkRivals(lines []line, ahead precedence) {
	positions := map[string]int{}
	for i, l := range lines {
		if l.item.Fact != nil {
			positions[l.item.Fact.ID] = i
		}
	}
	for i, l := range lines {
		if l.item.Fact == nil {
			continue
		}
		for _, id := range l.item.Fact.ConflictsWith {
			lines[i].mayConflict = true
			j, ok := positions[id]
			if !ok {
				continue
			}
			lines[j].mayConflict = true
			if newerFirst(l.item, lines[j].item) < 0 {
				ahead[j] = append(ahead[j], i)
			} else {
				ahead[i] = append(ahead[i], j)
			}
		}
	}
}

// linkSources puts ahead of each turn the best fact that came from it, which has
// no neighbours to lift its score as the turn has. The exception is a turn much
// closer in meaning to the query: it was found for something else that it says.
func linkSources(lines []line, ahead precedence) {
	const nearlyAsSimilar = 0.75
	type event struct{ space, conversation, id string }
	bestFact := map[event]int{}
	for i, l := range slices.Backward(lines) {
		if l.item.Fact != nil {
			for _, e := range slices.Concat(l.item.Evidence, l.item.Fact.Evidence) {
				bestFact[event{l.item.Space, e.Conversation, e.EventID}] = i
			}
		}
	}
	for i, l := range lines {
		if isFact(l.item) || len(l.item.Evidence) == 0 {
			continue
		}
		e := l.item.Evidence[0]
		j, ok := bestFact[event{l.item.Space, e.Conversation, e.EventID}]
		if !ok {
			continue
		}
		// A similarity of zero is a vector that is still to come.
		if s := lines[j].item.Score.Similarity; s == 0 || s >= nearlyAsSimilar*l.item.Score.Similarity {
			ahead[i] = append(ahead[i], j)
		}
	}
}

// newerFirst orders by time. At the same time a fact precedes a turn, and the
// rest only keeps the order from depending on that of the input.
func newerFirst(a, b Item) int {
	idA, seqA := identity(a)
	idB, seqB := identity(b)
	return cmp.Or(b.Time.Compare(a.Time), cmp.Compare(idB, idA), cmp.Compare(seqB, seqA),
		cmp.Compare(a.Space, b.Space), cmp.Compare(a.Text, b.Text))
}

func identity(item Item) (factID string, seq int64) {
	switch {
	case item.Fact != nil:
		return item.Fact.ID, 0
	case len(item.Evidence) > 0:
		return "", item.Evidence[0].Seq
	default:
		return "", 0
	}
}
