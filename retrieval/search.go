package retrieval

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/retrieval/internal/analyze"
	"github.com/carryover-memory/carryover/retrieval/internal/dates"
	"github.com/carryover-memory/carryover/retrieval/internal/vectors"
)

// recencyHalfAge is the age at which recency is one half. It then falls slowly,
// so that a year ago still differs from two.
const recencyHalfAge = 30 * 24 * time.Hour

// search is one query's working state. Its slices are reused by later searches.
type search struct {
	ix          *Index
	now         int64
	sieve       sieve
	mix         mix
	floor       float64
	shares      Weights
	hasQuery    bool
	terms       []uint32
	fingerprint uint64
	dates       []dates.Range

	lengths       []int32   // by passage: its length, or none if it is out of the search
	bm25, cosines []float32 // by passage
	fullBM25      float32   // what a passage with every term would score
	matches       []match   // by entry
	conversations []float32 // the best match in each
	speaks        []bool    // by speaker: whether any record of theirs is in the search
	named         []float32 // by speaker: how much of the name the query has
	isName        []bool    // by term: whether it names one of those speakers
	occurrences   []occurrence
}

var searches = sync.Pool{New: func() any { return new(search) }}

// Search returns the best records first, with one hit for each turn or fact.
// Ties go to the newer. The result does not depend on the order of Put.
//
// Of turns that a speaker repeated word for word, only the best is a hit.
//
// Unless the query sets a floor, every record that can be compared by meaning is ranked.
// One that cannot must match by a word, or by a speaker or a date that the query names.
func (ix *Index) Search(q Query) []Hit { return ix.Begin(q).Finish(q.Vector) }

// PartialSearch is a search that has matched the query's words, and not yet its meaning. It may be abandoned, but not copied.
type PartialSearch struct {
	search *search // nil once finished, or if there can be no hit
	limit  int
}

// Begin does as much of Search as needs no vector, which may be computed meanwhile: it ignores the query's own.
// The index must not change before Finish.
func (ix *Index) Begin(q Query) *PartialSearch {
	if q.Limit <= 0 || len(ix.entries) == 0 {
		return &PartialSearch{}
	}
	s := searches.Get().(*search)
	s.begin(ix, q)
	s.sift()
	s.readWords()
	return &PartialSearch{s, q.Limit}
}

// Finish returns what Search would for a query with this vector, which may be nil. Later calls return nothing.
func (p *PartialSearch) Finish(vector []float32) []Hit {
	s := p.search
	if s == nil {
		return nil
	}
	defer func() {
		p.search, s.ix = nil, nil // the pool must not keep an evicted index alive
		searches.Put(s)
	}()
	s.readMeaning(vector)
	s.matchEntries()
	return s.best(p.limit)
}

func (s *search) begin(ix *Index, q Query) {
	if q.WallClock.IsZero() {
		q.WallClock = time.Now()
	}
	if q.Now.IsZero() {
		q.Now = q.WallClock
	}
	s.ix, s.now, s.mix, s.floor = ix, q.Now.UnixMicro(), mixOf(q.Signals), q.MinRelevance
	s.sieve.set(ix, q.Filter, q.WallClock)
	s.hasQuery = strings.TrimSpace(q.Text) != ""
	s.shares = q.Weights.shares(s.hasQuery)
	s.terms, s.fingerprint, s.dates = analyze.Query(q.Text), analyze.Fingerprint(q.Text), dates.Find(q.Text, q.Now)

	s.bm25 = zeroed(s.bm25, len(ix.passages))
	s.cosines = zeroed(s.cosines, len(ix.passages))
	s.lengths = zeroed(s.lengths, len(ix.passages))
	s.speaks = zeroed(s.speaks, len(ix.speakerTerms))
	s.named = zeroed(s.named, len(ix.speakerTerms))
}

// readWords scores every passage by its words, as far as the mix has a use for them.
func (s *search) readWords() {
	if !s.hasQuery {
		return
	}
	if s.mix.weights.date == 0 {
		s.dates = nil
	}
	s.findSpeakers()
	if s.mix.words > 0 {
		s.scoreWords()
	}
}

// readMeaning does likewise by their vectors.
func (s *search) readMeaning(vector []float32) {
	if !s.hasQuery {
		return
	}
	if s.mix.meaning == 0 {
		vector = nil
	}
	s.ix.fillCosines(vector, s.cosines)
}

// sift finds the passages that are in the search.
func (s *search) sift() {
	ix := s.ix
	for n := range ix.passages {
		s.lengths[n] = none
		if p := &ix.passages[n]; ix.isLive(n) && s.sieve.admits(&ix.entries[p.entry]) {
			s.lengths[n] = int32(p.length)
			s.speaks[ix.entries[p.entry].speaker] = true
		}
	}
}

func (s *search) best(limit int) []Hit {
	top, bound, toBeat := &ranking{ix: s.ix}, s.newBound(), float32(0)
	for id := range s.matches {
		if e := &s.ix.entries[id]; !e.isFact && e.fingerprint != s.fingerprint && bound.of(s, e, s.matches[id].strength) < toBeat {
			continue
		}
		if score, ok := s.score(int32(id)); ok {
			if top.offer(candidate{score.Total, int32(id)}, limit); top.Len() == limit {
				toBeat = float32(top.candidates[0].total)
			}
		}
	}
	slices.SortFunc(top.candidates, func(a, b candidate) int { return top.compare(b, a) })

	hits := slices.Grow([]Hit(nil), top.Len())
	for _, c := range top.candidates {
		hits = append(hits, s.hit(c.entry))
	}
	return hits
}

// bound gives a number that is never less than the total of a turn that is no exact match, and is quick enough to
// ask of them all. It holds what each of a turn's signals adds, with the best of its conversation for its surroundings.
type bound struct{ own, conversation, speaker, importance, rest float32 }

func (s *search) newBound() bound {
	const rounding = 1e-5
	w, scale := s.mix.weights, float32(s.shares.Relevance*s.mix.scale)
	b := bound{
		own: scale * w.own, conversation: scale * (w.nearby + w.question + w.conversation), speaker: scale * w.speaker,
		importance: float32(s.shares.Importance), rest: scale*w.statement + float32(s.shares.Recency) + rounding,
	}
	if len(s.dates) > 0 {
		b.rest += scale * w.date
	}
	return b
}

func (b *bound) of(s *search, e *entry, own float32) float32 {
	return b.own*own + b.conversation*s.conversations[e.owner] + b.speaker*s.named[e.speaker] + b.importance*float32(e.importance) + b.rest
}

// score returns the parts that rank an entry, and whether it is a hit at all.
func (s *search) score(id int32) (Score, bool) {
	if s.matches[id].passage == none {
		return Score{}, false
	}
	e := &s.ix.entries[id]
	score := Score{Importance: e.importance}
	if s.hasQuery {
		score.Relevance = s.relevance(id)
		if score.Relevance < s.floor || score.Relevance == 0 && s.cosines[s.matches[id].passage] == vectors.Absent {
			return Score{}, false
		}
	}
	halfAge := float64(recencyHalfAge.Microseconds())
	score.Recency = halfAge / (halfAge + float64(max(s.now-e.time, 0)))
	score.Total = unit(s.shares.Relevance*score.Relevance + s.shares.Recency*score.Recency + s.shares.Importance*score.Importance)
	return score, true
}

func (s *search) hit(id int32) Hit {
	n := s.matches[id].passage
	score, _ := s.score(id)
	score.Words = float64(s.bm25[n])
	if cosine := s.cosines[n]; cosine != vectors.Absent {
		score.Similarity = float64(max(-1, min(cosine, 1)))
	}
	p := &s.ix.passages[n]
	return Hit{Ref: s.ix.refOf(&s.ix.entries[id]), Span: memory.Span{Start: int(p.start), End: int(p.end)}, Score: score}
}

// zeroed returns n zero values, in the memory of s if that is large enough.
func zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}
