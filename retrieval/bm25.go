package retrieval

import (
	"math"
)

const (
	bm25Saturation = 1.2 // k1
	bm25Length     = 0.5 // b

	// unseenPassages are imagined beside the real ones and hold no query term.
	// Without them, a word would look common in an index of one record, and a
	// small index would score below a large one.
	unseenPassages = 50

	// nameShare is what a speaker's name counts for as a word. A query that names
	// someone mostly wants what they said, and the name is in what was said to them.
	nameShare = 0.25
)

// occurrence is a query term found in a passage.
type occurrence struct{ term, passage, count int32 }

// scoreWords fills in bm25 and fullBM25. Each passage's sum runs in the order of
// the query's terms, so that rounding does not depend on the order of Put.
func (s *search) scoreWords() {
	var passages, totalLength int
	for _, length := range s.lengths {
		if length != none {
			passages++
			totalLength += int(length)
		}
	}

	holders := make([]int, len(s.terms))
	s.occurrences = s.occurrences[:0]
	for m := range s.ix.words.Find(s.terms) {
		if s.lengths[m.Doc] != none {
			holders[m.Term]++
			s.occurrences = append(s.occurrences, occurrence{int32(m.Term), int32(m.Doc), int32(m.Count)})
		}
	}

	rarity := make([]float32, len(s.terms))
	s.fullBM25 = 0
	for t, n := range holders {
		rarity[t] = float32(math.Log(float64(passages+unseenPassages+1) / (float64(n) + 0.5)))
		if s.isName[t] {
			rarity[t] *= nameShare
		}
		s.fullBM25 += rarity[t]
	}

	perTerm := bm25Saturation * bm25Length * float32(passages) / float32(max(totalLength, 1))
	for _, o := range s.occurrences {
		count := float32(o.count)
		damping := bm25Saturation*(1-bm25Length) + perTerm*float32(s.lengths[o.passage])
		s.bm25[o.passage] += rarity[o.term] * count * (bm25Saturation + 1) / (count + damping)
	}
}
