package retrieval

import (
	"slices"

	"github.com/carryover-memory/carryover/retrieval/internal/analyze"
	"github.com/carryover-memory/carryover/retrieval/internal/dates"
	"github.com/carryover-memory/carryover/retrieval/internal/vectors"
)

// wordsShare is what words count for in a passage's match. Meaning has the rest.
const wordsShare = 0.4

// The weights of the signals, each of which runs from 0 to 1.
const (
	weightOwn          = 1.0
	weightNeighbours   = 0.3
	weightQuestion     = 0.3
	weightConversation = 0.5
	weightSpeaker      = 0.2
	weightDate         = 0.2
	weightStatement    = 0.05

	weightOfAll = weightOwn + weightNeighbours + weightQuestion + weightConversation +
		weightSpeaker + weightDate + weightStatement
)

// inexactCeiling keeps the relevance of other records far enough below that of
// an exact match that default recency and importance cannot close the gap.
const inexactCeiling = 0.9

// match is how an entry fares against the query by its own text.
type match struct {
	strength float32 // of its best passage, from 0 to 1
	passage  int32   // none if the entry is out of the search
	traits   analyze.Traits
}

// matchEntries finds each entry's best passage, and each conversation's best match.
func (s *search) matchEntries() {
	s.matches = zeroed(s.matches, len(s.ix.entries))
	s.conversations = zeroed(s.conversations, len(s.ix.conversations.values))
	for id := range s.matches {
		s.matches[id].passage = none
	}
	for n, length := range s.lengths {
		if length == none {
			continue
		}
		p, strength := &s.ix.passages[n], s.strength(int32(n))
		m := &s.matches[p.entry]
		m.traits |= p.traits
		if m.passage == none || strength > m.strength || strength == m.strength && p.part < s.ix.passages[m.passage].part {
			m.strength, m.passage = strength, int32(n)
		}
		if e := &s.ix.entries[p.entry]; !e.isFact && strength > s.conversations[e.owner] {
			s.conversations[e.owner] = strength
		}
	}
}

func (s *search) strength(n int32) float32 {
	var words float32
	if s.bm25[n] > 0 {
		words = min(s.bm25[n]/s.fullBM25, 1)
	}
	if s.cosines[n] == vectors.Absent {
		return words
	}
	return wordsShare*words + (1-wordsShare)*max(0, min(s.cosines[n], 1))
}

func (s *search) relevance(id int32) float64 {
	e, m := &s.ix.entries[id], s.matches[id]
	if e.fingerprint == s.fingerprint {
		return 1
	}
	speaker, date := s.named[e.speaker], s.nearDate(e.day)
	if m.strength == 0 && speaker == 0 && date == 0 {
		return 0
	}
	sum := weightOwn*m.strength + weightSpeaker*speaker + weightDate*date
	if e.isFact {
		sum += (weightNeighbours+weightQuestion+weightConversation)*m.strength + weightStatement
	} else {
		before, after := s.matchOf(e.before), s.matchOf(e.after)
		sum += weightNeighbours*max(before.strength, after.strength) + weightConversation*s.conversations[e.owner]
		if before.traits&analyze.Question != 0 {
			sum += weightQuestion * before.strength
		}
		if e.byUser && m.traits&analyze.Statement != 0 {
			sum += weightStatement
		}
	}
	return float64(sum) * (inexactCeiling / weightOfAll)
}

func (s *search) matchOf(id int32) match {
	if id == none {
		return match{}
	}
	return s.matches[id]
}

// findSpeakers notes how much of each speaker's name the query holds.
func (s *search) findSpeakers() {
	s.named = zeroed(s.named, len(s.ix.speakerTerms))
	for speaker, name := range s.ix.speakerTerms {
		for _, term := range name {
			if _, ok := slices.BinarySearch(s.terms, term); ok {
				s.named[speaker] += 1 / float32(len(name))
			}
		}
	}
}

// nearDate is 1 within a period that the query names, and fades over the week
// after it, since people tell of things once they have happened.
func (s *search) nearDate(day dates.Day) float32 {
	const fadeDays = 8
	var nearest float32
	for _, period := range s.dates {
		if day >= period.First {
			nearest = max(nearest, 1-float32(max(day-period.Last, 0))/fadeDays)
		}
	}
	return nearest
}
