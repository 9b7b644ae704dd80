package retrieval

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/carryover-memory/carryover/memory"
)

func TestPutReplacesAndRemoveRemoves(t *testing.T) {
	var ix Index
	assert.Empty(t, ix.Search(query("kayak")))
	ix.Remove(Ref{Fact: "unknown"})

	ix.Put(turn(1, 1, "a red kayak"))
	ix.Put(turn(1, 1, "a red kayak", vector(1, 0)))
	require.Len(t, ix.Search(query("boat", 1, 0)), 1)

	ix.Put(turn(1, 1, "a red bicycle"))
	assert.Empty(t, ix.Search(query("kayak", 1, 0)), "both the words and the vector are replaced")
	assert.Len(t, ix.Search(query("bicycle")), 1)

	ix.Remove(Ref{Conversation: 1, Seq: 1})
	assert.Empty(t, ix.Search(query("")))
	assert.Equal(t, new(Index).Bytes(), ix.Bytes())
}

func TestPutCopiesItsSlices(t *testing.T) {
	r := turn(1, 1, "a red kayak", vector(1, 2, 3))
	ix := indexOf(r)
	before := ix.Search(query("kayak", 1, 2, 3))
	require.Len(t, before, 1)
	clear(r.Terms)
	clear(r.Vector)
	assert.Equal(t, before, ix.Search(query("kayak", 1, 2, 3)))
}

// Whatever happened to an index, it answers as a fresh one that was given only
// the surviving, unexpired records, in any order.
func TestAnswersDependOnlyOnWhatIsHeld(t *testing.T) {
	text := textOf(6, "kayak ", "river ", "I paddle. ", "where? ", "Ada ", "yesterday ")
	direction := rapid.OneOf(rapid.Just([]float32(nil)), rapid.SliceOfN(rapid.Float32Range(-1, 1), 2, 3))
	ref := rapid.Custom(func(t *rapid.T) Ref {
		if n := rapid.Int64Range(0, 15).Draw(t, "ref"); n < 12 {
			return Ref{Conversation: n / 6, Seq: n % 6}
		}
		return Ref{Fact: rapid.SampledFrom([]string{"a", "b", "c"}).Draw(t, "id")}
	})
	rapid.Check(t, func(t *rapid.T) {
		var ix Index
		held := map[Ref]map[int]Record{}
		for range rapid.IntRange(1, 80).Draw(t, "steps") {
			r := Record{Ref: ref.Draw(t, "ref"), Part: rapid.IntRange(0, 2).Draw(t, "part"), Role: memory.RoleUser}
			if rapid.IntRange(0, 5).Draw(t, "action") == 5 {
				ix.Remove(r.Ref)
				delete(held, r.Ref)
				continue
			}
			r.Span, r.Time = memory.Span{Start: r.Part, End: r.Part + 1}, now.Add(-time.Duration(r.Ref.Seq/3)*day)
			r.Speaker = []string{"", "Ada"}[r.Ref.Seq%2]
			r.Terms, r.Vector = Terms(text.Draw(t, "text")+"!!!!"), Quantize(direction.Draw(t, "vector"))
			if r.Ref.Seq == 4 {
				r.ExpiresAt = now
			}
			ix.Put(r)
			if rapid.IntRange(0, 9).Draw(t, "reload") == 9 {
				ix = reloaded(t, &ix)
			}
			if held[r.Ref] == nil {
				held[r.Ref] = map[int]Record{}
			}
			held[r.Ref][r.Part] = r
		}

		var survivors []Record
		for parts := range maps.Values(held) {
			survivors = slices.AppendSeq(survivors, maps.Values(parts))
		}
		survivors = slices.DeleteFunc(survivors, func(r Record) bool { return !r.ExpiresAt.IsZero() })
		slices.SortFunc(survivors, func(a, b Record) int {
			return strings.Compare(fmt.Sprint(a.Ref, a.Part), fmt.Sprint(b.Ref, b.Part))
		})
		fresh := indexOf(rapid.Permutation(survivors).Draw(t, "order")...)

		q := query(text.Draw(t, "query"), direction.Draw(t, "query vector")...)
		q.Limit = 100
		all := fresh.Search(q)
		require.Equal(t, all, ix.Search(q))
		for _, hit := range all {
			for _, part := range []float64{hit.Score.Total, hit.Score.Relevance, hit.Score.Recency, hit.Score.Importance} {
				require.True(t, 0 <= part && part <= 1, "%+v", hit.Score)
			}
		}
		if len(all) > 0 {
			q.Limit = rapid.IntRange(1, len(all)).Draw(t, "limit")
			require.Equal(t, all[:q.Limit], ix.Search(q))
		}
	})
}

func TestALargeIndexSurvivesShufflingAndCompaction(t *testing.T) {
	c := newCorpus(4000, 20)
	var kept []Record
	ix := indexOf(c.records...)
	for i, r := range c.records {
		if i%5 < 2 {
			ix.Remove(r.Ref)
		} else {
			kept = append(kept, r)
		}
	}
	slices.Reverse(kept)
	fresh := indexOf(kept...)

	var searches sync.WaitGroup
	for _, q := range c.queries {
		unbounded := q
		unbounded.Limit = len(kept)
		want := fresh.Search(unbounded)[:q.Limit]
		searches.Go(func() { assert.Equal(t, want, ix.Search(q)) })
	}
	searches.Wait()
}

func TestBytesIsHonestAndUnderAKilobyteAPassage(t *testing.T) {
	for _, size := range []int{300, 1000, 1100, 5000} {
		c := newCorpus(size, 50) // as many terms as a full passage of English
		before := liveHeap()
		ix := indexOf(c.records...)
		held := liveHeap() - before
		assert.InEpsilon(t, held, ix.Bytes(), 0.1, "%d passages", size)
		assert.Less(t, held/size, 1000, "%d passages", size)
		runtime.KeepAlive(c)
	}
}

func liveHeap() int {
	runtime.GC()
	runtime.GC() // pools empty on the second
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// corpus is made-up turns with 384 dimensions, whose words have the skewed
// frequencies of real ones.
type corpus struct {
	records []Record
	queries []Query
}

func newCorpus(size, wordsEach int) corpus {
	random := rand.New(rand.NewPCG(1, 2))
	rank := rand.NewZipf(random, 1.1, 20, 50_000)
	text := func(words int) string {
		var b strings.Builder
		for range words {
			fmt.Fprintf(&b, "w%d ", rank.Uint64())
		}
		return b.String()
	}
	direction := func() []float32 {
		v := make([]float32, 384)
		for i := range v {
			v[i] = random.Float32() - 0.4
		}
		return v
	}
	var c corpus
	for i := range int64(size) {
		c.records = append(c.records, turn(i/20, i%20+1, text(wordsEach),
			aged(time.Duration(i)*time.Minute), importance(random.Float64()), vector(direction()...)))
	}
	for range 16 {
		c.queries = append(c.queries, query(text(6), direction()...))
	}
	return c
}
