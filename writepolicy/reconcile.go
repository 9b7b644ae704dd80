package writepolicy

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy/internal/claim"
)

// Fingerprint is equal for facts with the same subject and the same words, up
// to case, punctuation and filler.
func Fingerprint(fact memory.Fact) string {
	sum := sha256.Sum256([]byte(strings.ToLower(fact.Subject) + "\x00" + strings.Join(claim.Wording(fact.Text), " ")))
	return hex.EncodeToString(sum[:16])
}

// Neighbour is a stored fact that a candidate may repeat or contradict.
type Neighbour struct {
	Fact       memory.Fact
	Similarity float64 // cosine of the two texts; 0 when either has no vector
}

// Resolution says how a candidate stands to the facts already stored. Its
// outcome is store, reinforce or supersede, or hold when the candidate is held
// and repeats nothing current.
type Resolution struct {
	memory.Verdict

	// Repeats is the neighbour that says the same, if any. The candidate is then
	// one more statement of it, not a new fact.
	Repeats string

	// Rivals cannot hold together with the candidate, and in each pair the later
	// may replace the earlier. The candidate belongs in the first one's lineage,
	// where memory.Timeline decides which is current.
	Rivals []string

	// Conflicts are current neighbours that may contradict the candidate, or that
	// trust or a pin bars it from replacing. Both stay.
	Conflicts []string
}

// maxConflicts keeps the merely possible conflicts of one fact few enough to review.
const maxConflicts = 3

// Reconcile compares a stored or held candidate with its neighbours, by their
// words and with no model. Each pair is read in the order it was stated, so the
// result does not depend on which arrived first. Similarity alone never merges
// or retires a fact.
func (p *Policy) Reconcile(candidate Candidate, neighbours []Neighbour) Resolution {
	pairs := p.pair(candidate, neighbours)
	held := candidate.Outcome == memory.OutcomeHold
	twin := pairs.twin(held)
	if held {
		return resolveHeld(candidate, twin)
	}

	rivals, conflicts := pairs.opposition(twin)
	if twin != nil && pairs.staysRetracted(twin) && !candidate.Fact.Source.MayReplace(memory.SourceAdmin) {
		// The timeline may ignore this statement, so it must not end anything else.
		rivals, conflicts = nil, append(conflicts, rivals...)
	}
	resolution := Resolution{Verdict: verdictFor(candidate, twin, rivals, conflicts), Rivals: rivals.ids(), Conflicts: conflicts.ids()}
	if twin != nil {
		resolution.Repeats = twin.Fact.ID
	}
	return resolution
}

func resolveHeld(candidate Candidate, twin *pairing) Resolution {
	switch {
	case twin == nil:
		return Resolution{Verdict: candidate.Verdict}
	case twin.current():
		return Resolution{Verdict: verdictRepeat, Repeats: twin.Fact.ID}
	}
	return Resolution{Verdict: candidate.Verdict, Repeats: twin.Fact.ID}
}

// twin picks the neighbour that the candidate repeats: a current one before a
// held one, and that before an ended one.
func (ps pairings) twin(held bool) *pairing {
	var best *pairing
	rank := map[memory.Status]int{memory.StatusCurrent: 2, memory.StatusHeld: 1}
	for _, pair := range ps {
		// Repeating an ended version would bring it back, which takes review and trust.
		if !pair.repeats || pair.Fact.Status.Ended() && (held || !ps.mayJoin(pair) && !ps.staysRetracted(pair)) {
			continue
		}
		if best == nil || rank[pair.Fact.Status] > rank[best.Fact.Status] {
			best = pair
		}
	}
	return best
}

// successor returns the current version in an ended neighbour's lineage, if there is one.
func (ps pairings) successor(ended *pairing) *pairing {
	for _, pair := range ps {
		if pair.current() && pair.Fact.Lineage == ended.Fact.Lineage && ended.Fact.Lineage != "" {
			return pair
		}
	}
	return nil
}

// staysRetracted reports whether a neighbour was retracted and nothing took its place. A repeat
// then joins its lineage whatever its trust, for the timeline to ignore, and is no new fact.
func (ps pairings) staysRetracted(ended *pairing) bool {
	return ended.Fact.Status == memory.StatusRetracted && ps.successor(ended) == nil
}

// mayJoin reports whether trust lets the candidate into an ended neighbour's lineage.
func (ps pairings) mayJoin(ended *pairing) bool { return cmp.Or(ps.successor(ended), ended).permitted }

// opposition sorts the neighbours that clash with the candidate into rivals and conflicts.
func (ps pairings) opposition(twin *pairing) (rivals, conflicts pairings) {
	for _, pair := range ps {
		if next := ps.successor(pair); pair.repeats && pair.Fact.Status.Ended() && next != nil && !next.repeats && (twin == nil || twin == pair) {
			next.clash = claim.Clash{Clear: true, How: cmp.Or(next.clash.How, howRestated)}
		}
	}
	var possible pairings
	for _, pair := range ps {
		switch {
		case pair.repeats || pair.clash.How == "":
		case pair.current() && !pair.clash.Clear:
			possible = append(possible, pair)
		case pair.current() && !pair.permitted:
			conflicts = append(conflicts, pair)
		case pair.current():
			rivals = append(rivals, pair)
		// What has ended since still ended a candidate that arrives late.
		// And a candidate that arrives late ends sooner what still held when it was stated.
		case pair.Fact.Status.Ended() && pair.clash.Clear && (pair.later || pair.heldThen) && pair.permitted && ps.mayJoin(pair):
			rivals = append(rivals, pair)
		}
	}
	slices.SortStableFunc(rivals, byClaimOnCandidate)
	slices.SortStableFunc(possible, func(a, b *pairing) int { return b.Fact.StatedAt.Compare(a.Fact.StatedAt) })
	return rivals, append(conflicts, possible[:min(len(possible), maxConflicts)]...)
}

// byClaimOnCandidate puts first the rivals stated after the candidate, since
// only in their lineage does it end; then current ones; then the most recent.
func byClaimOnCandidate(a, b *pairing) int {
	first := func(x, y bool) int {
		switch {
		case x == y:
			return 0
		case x:
			return -1
		}
		return 1
	}
	return cmp.Or(first(a.later, b.later), first(a.current(), b.current()), b.Fact.StatedAt.Compare(a.Fact.StatedAt))
}
