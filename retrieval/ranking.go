package retrieval

import (
	"cmp"
)

type candidate struct {
	total float64
	entry int32
}

// ranking is a heap of the best candidates so far, with the worst at its root.
type ranking struct {
	ix         *Index
	candidates []candidate
}

// compare is positive when a ranks above b.
func (r *ranking) compare(a, b candidate) int {
	if a.total != b.total {
		return cmp.Compare(a.total, b.total)
	}
	first, second := &r.ix.entries[a.entry], &r.ix.entries[b.entry]
	x, y := r.ix.refOf(first), r.ix.refOf(second)
	return cmp.Or(cmp.Compare(first.time, second.time),
		cmp.Compare(x.Seq, y.Seq), cmp.Compare(x.Conversation, y.Conversation), cmp.Compare(x.Fact, y.Fact))
}

func (r *ranking) Len() int           { return len(r.candidates) }
func (r *ranking) Less(i, j int) bool { return r.compare(r.candidates[i], r.candidates[j]) < 0 }
func (r *ranking) Swap(i, j int)      { r.candidates[i], r.candidates[j] = r.candidates[j], r.candidates[i] }
func (r *ranking) Push(c any)         { r.candidates = append(r.candidates, c.(candidate)) }

func (r *ranking) Pop() any {
	last := r.candidates[len(r.candidates)-1]
	r.candidates = r.candidates[:len(r.candidates)-1]
	return last
}
