package postings

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestFindAndFilterAgreeWithAScan(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	vocabulary := make([]uint32, 200)
	for i := range vocabulary {
		vocabulary[i] = random.Uint32()
	}
	wanted := slices.Sorted(slices.Values(vocabulary[:20]))

	check := func(ix Index, docs []map[uint32]int) {
		want, got := make([][]Match, len(docs)), make([][]Match, len(docs))
		for doc, counts := range docs {
			for i, term := range wanted {
				if counts[term] > 0 {
					want[doc] = append(want[doc], Match{i, doc, min(counts[term], maxCount)})
				}
			}
		}
		for m := range ix.Find(wanted) {
			got[m.Doc] = append(got[m.Doc], m)
		}
		require.Equal(t, want, got)
	}

	for _, size := range []int{0, 1, blockDocs - 1, blockDocs, 3*blockDocs + 7} {
		var (
			ix         Index
			docs, kept []map[uint32]int
		)
		keep := func(doc int) bool { return doc%3 != 1 }
		for doc := range size {
			counts := map[uint32]int{}
			for range random.IntN(12) {
				counts[vocabulary[random.IntN(len(vocabulary))]] = 1 + random.IntN(100)
			}
			for _, term := range slices.Sorted(maps.Keys(counts)) {
				ix.Add(term, counts[term])
			}
			ix.EndDocument()
			if docs = append(docs, counts); keep(doc) {
				kept = append(kept, counts)
			}
		}
		check(ix, docs)
		check(ix.Filter(keep), kept)
	}
}
