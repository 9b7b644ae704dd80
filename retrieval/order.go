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
	lines = outdatedAfter(lines, slices.IndexFunc(lines, isFact))
	return newerRivalsFirst(lines)
}

// inOrderOfReading returns the chosen lines with outdated turns after every fact.
func inOrderOfReading(lines []line) []line {
	last := len(lines) - 1
	for last >= 0 && !isFact(lines[last]) {
		last--
	}
	return outdatedAfter(lines, last)
}

func isFact(l line) bool { return l.item.Fact != nil || l.item.Tier == memory.TierSemantic }

// outdatedAfter returns the lines with the outdated turns that were ahead of
// lines[pivot] just behind it. A pivot of -1 moves nothing.
func outdatedAfter(lines []line, pivot int) []line {
	var ahead, behind []line
	for _, l := range lines[:pivot+1] {
		if l.item.Outdated && !isFact(l) {
			behind = append(behind, l)
		} else {
			ahead = append(ahead, l)
		}
	}
	return slices.Concat(ahead, behind, lines[pivot+1:])
}

// newerRivalsFirst labels the facts that may conflict, and moves each up ahead of
// the older ones that it conflicts with. Either side may have recorded the link.
func newerRivalsFirst(lines []line) []line {
	positions := map[string]int{}
	for i, l := range lines {
		if l.item.Fact != nil {
			positions[l.item.Fact.ID] = i
		}
	}
	newerRivals := make([][]int, len(lines))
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
				newerRivals[j] = append(newerRivals[j], i)
			} else {
				newerRivals[i] = append(newerRivals[i], j)
			}
		}
	}

	ordered, placed := make([]line, 0, len(lines)), make([]bool, len(lines))
	var place func(i int)
	place = func(i int) {
		if placed[i] {
			return
		}
		placed[i] = true
		for _, rival := range newerRivals[i] {
			place(rival)
		}
		ordered = append(ordered, lines[i])
	}
	for i := range lines {
		place(i)
	}
	return ordered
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
