package retrieval

import (
	"math"

	"github.com/carryover-memory/carryover/retrieval/internal/analyze"
	"github.com/carryover-memory/carryover/retrieval/internal/dates"
	"github.com/carryover-memory/carryover/retrieval/internal/vectors"
)

const nearbyTurns = 2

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
		if e := &s.ix.entries[p.entry]; !e.isFact {
			s.conversations[e.owner] = stronger(s.conversations[e.owner], strength)
		}
	}
}

func (s *search) strength(n int32) float32 {
	var words float32
	if s.bm25[n] > 0 {
		words = clamped(s.bm25[n] / s.fullBM25)
	}
	if s.cosines[n] == vectors.Absent {
		return words
	}
	return s.mix.words*words + s.mix.meaning*clamped(s.cosines[n])
}

// relevance runs from 0 to 1. A record is part of its own context, so context can
// only add to it. A fact has no other, and stands as a turn that is the best of
// its conversation.
func (s *search) relevance(id int32) float64 {
	e, m := &s.ix.entries[id], &s.matches[id]
	if e.fingerprint == s.fingerprint {
		return 1
	}
	g := signals{own: m.strength, speaker: s.named[e.speaker], date: s.nearDate(e.day)}
	if g.own == 0 && g.speaker == 0 && g.date == 0 {
		return 0
	}
	if e.isFact {
		g.nearby, g.question, g.conversation, g.statement = g.own, g.own, g.own, 1
		return s.mix.relevance(&g)
	}
	g.nearby, g.question = s.surroundings(id)
	g.conversation = s.conversations[e.owner]
	if e.byUser && m.traits&analyze.Statement != 0 {
		g.statement = 1
	}
	return s.mix.relevance(&g)
}

// surroundings returns the best match near a turn, and that of the question just
// before it. Neither is less than the turn's own.
func (s *search) surroundings(id int32) (nearby, question float32) {
	entries := s.ix.entries
	nearby, question = s.matches[id].strength, s.matches[id].strength
	before, after := entries[id].before, entries[id].after
	if s.has(before) && s.matches[before].traits&analyze.Question != 0 {
		question = stronger(question, s.matches[before].strength)
	}
	for range nearbyTurns {
		if s.has(before) {
			nearby, before = stronger(nearby, s.matches[before].strength), entries[before].before
		}
		if s.has(after) {
			nearby, after = stronger(nearby, s.matches[after].strength), entries[after].after
		}
	}
	return nearby, question
}

// has reports whether id is an entry that takes part in the search.
func (s *search) has(id int32) bool { return id != none && s.matches[id].passage != none }

// stronger is max for numbers from +0 up, which order as their bits do. The
// built-in pays for NaN on every call, and a branch here is unpredictable.
func stronger(a, b float32) float32 {
	return math.Float32frombits(max(math.Float32bits(a), math.Float32bits(b)))
}

// clamped holds a number from 0 to 1, by its bits for the same reason.
func clamped(x float32) float32 {
	return math.Float32frombits(uint32(max(0, min(int32(math.Float32bits(x)), int32(math.Float32bits(1))))))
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
