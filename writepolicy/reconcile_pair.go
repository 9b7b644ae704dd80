package writepolicy

import (
	"strings"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy/internal/claim"
	"github.com/carryover-memory/carryover/writepolicy/internal/lift"
)

// pairing is how the candidate and one neighbour stand to each other.
type pairing struct {
	Neighbour
	later     bool // the neighbour was stated after the candidate
	heldThen  bool // it has ended, but held when the candidate was stated
	permitted bool // the later of the two is trusted enough to end the earlier
	repeats   bool
	clash     claim.Clash
}

func (p *pairing) current() bool { return p.Fact.Status == memory.StatusCurrent }

type pairings []*pairing

func (ps pairings) ids() []string {
	var ids []string
	for _, pair := range ps {
		ids = append(ids, pair.Fact.ID)
	}
	return ids
}

// reorderedSimilarity is how close two texts with the same words in another order must be to count as one.
const reorderedSimilarity = 0.8

func (p *Policy) pair(candidate Candidate, neighbours []Neighbour) pairings {
	own := readFact(candidate.Fact)
	seen := map[string]bool{candidate.Fact.ID: candidate.Fact.ID != ""}
	var pairs pairings
	for _, neighbour := range neighbours {
		if seen[neighbour.Fact.ID] || neighbour.Fact.Status == memory.StatusDeclined {
			continue
		}
		seen[neighbour.Fact.ID] = true
		pair := &pairing{Neighbour: neighbour, later: neighbour.Fact.StatedAt.After(own.StatedAt)}
		pair.heldThen = !own.StatedAt.Before(neighbour.Fact.ValidFrom) && own.StatedAt.Before(neighbour.Fact.ValidTo)
		pair.permitted = own.MayReplace(neighbour.Fact)
		if pair.later {
			pair.permitted = neighbour.Fact.MayReplace(own.Fact)
		}
		if strings.EqualFold(own.Subject, neighbour.Fact.Subject) {
			p.compare(pair, own, readFact(neighbour.Fact))
			if neighbour.Fact.ID == candidate.Contradicts() && pair.clash.How == "" && !pair.repeats {
				pair.clash.How = howHinted
			}
		}
		pairs = append(pairs, pair)
	}
	pairs.applyBareCorrection(own)
	return pairs
}

func (p *Policy) compare(pair *pairing, own, other readingOfFact) {
	earlier, later := other, own
	if pair.later {
		earlier, later = own, other
	}
	sameKey := own.Key != "" && own.Key == other.Key
	// "Yes" under two keys is two facts, and so is one text with two sets of data.
	distinct := own.namesKey() && other.Key != "" && !sameKey || other.namesKey() && own.Key != "" && !sameKey ||
		own.Data != "" && own.Data != other.Data
	pair.repeats = !distinct && (Fingerprint(own.Fact) == Fingerprint(other.Fact) || own.claim.Repeats(other.claim, pair.Similarity >= reorderedSimilarity))
	switch {
	case pair.repeats && own.namesKey() && other.Key == "":
		// The keyed version takes over, so that the next write of the key finds it.
		pair.repeats, pair.clash = false, claim.Clash{Clear: true, How: claim.NewValue}
	case pair.repeats:
	case sameKey && (own.namesKey() || other.namesKey() || !p.listsKey(own.Key)):
		pair.clash = claim.Clash{Clear: true, How: claim.NewValue}
	case own.namesKey() && other.namesKey():
	default:
		pair.clash = later.claim.Clashes(earlier.claim, p.listsKey)
	}
}

// applyBareCorrection aims a direct "Correction: Quito", which no extractor
// completed, at the fact stated just before it.
func (ps pairings) applyBareCorrection(own readingOfFact) {
	var last *pairing
	for _, pair := range ps {
		if pair.current() && !pair.later && (last == nil || pair.Fact.StatedAt.After(last.Fact.StatedAt)) {
			last = pair
		}
	}
	if last == nil || last.repeats || !strings.EqualFold(last.Fact.Subject, own.Subject) {
		return
	}
	if _, ok := lift.Correct(ownWords(last.Fact), own.Text); ok {
		last.clash = claim.Clash{Clear: true, How: claim.Revision}
	}
}

type readingOfFact struct {
	memory.Fact
	claim claim.Claim
}

func readFact(fact memory.Fact) readingOfFact { return readingOfFact{fact, claim.Read(ownWords(fact))} }

// namesKey reports whether the fact's key came from its writer, not from its words.
func (r readingOfFact) namesKey() bool { return r.Key != "" && r.Key != r.claim.Key() }

// ownWords returns a fact's text without the name of its speaker.
func ownWords(fact memory.Fact) string {
	speaker, words, ok := strings.Cut(fact.Text, ": ")
	if ok && (fact.Subject == speaker || strings.HasPrefix(fact.Subject, speaker+"'s ")) {
		return words
	}
	return fact.Text
}
