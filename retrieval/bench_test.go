package retrieval

import (
	"fmt"
	"strings"
	"testing"

	"github.com/carryover-memory/carryover/memory"
)

const prose = "We took the early ferry to the island, and my sister finally saw the puffins she had been reading about. "

func BenchmarkIndex(b *testing.B) {
	for _, size := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			c := newCorpus(size, 30)
			ix := indexOf(c.records...)
			b.Run("build", func(b *testing.B) {
				for b.Loop() {
					indexOf(c.records...)
				}
				b.ReportMetric(float64(ix.Bytes())/float64(size), "B/passage")
			})
			b.Run("search", func(b *testing.B) {
				b.ReportAllocs()
				for i := 0; b.Loop(); i++ {
					ix.Search(c.queries[i%len(c.queries)])
				}
			})
		})
	}
}

// longTexts are as long as an event may be, and shaped to find quadratic work.
func longTexts(b *testing.B, run func(b *testing.B, text string)) {
	b.Helper()
	for _, c := range []struct{ name, unit string }{
		{"prose", prose},
		{"chinese", "我下周去京都出差。"},
		{"unbroken", "a"},
		{"accents", "\u0301"},
		{"brackets", "<"},
		{"lookalikes", "[д"},
		{"recalled", "a " + memory.RecalledItem + "\n"},
	} {
		b.Run(c.name, func(b *testing.B) { run(b, strings.Repeat(c.unit, memory.MaxEventTextBytes/len(c.unit))) })
	}
}

func BenchmarkSplit(b *testing.B) {
	b.Run("turn", func(b *testing.B) {
		for b.Loop() {
			Split(prose)
		}
	})
	longTexts(b, func(b *testing.B, text string) {
		b.Helper()
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			Split(text)
		}
	})
}

func BenchmarkPack(b *testing.B) {
	frameTokens() // loads the vocabulary
	b.Run("turns", func(b *testing.B) {
		items := make([]Item, 20)
		for i := range items {
			items[i] = turnItem(prose, float64(i)/20)
		}
		for b.Loop() {
			Pack(items, 10, 2000, now)
		}
	})
	longTexts(b, func(b *testing.B, text string) {
		b.Helper()
		for b.Loop() {
			Pack([]Item{turnItem(text, 1)}, 10, 2000, now)
		}
	})
}
