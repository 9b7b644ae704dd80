package memory_test

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/carryover-memory/carryover/memory"
)

func TestMaskReplacesExactlyTheCoveredBytes(t *testing.T) {
	span := rapid.Custom(func(t *rapid.T) memory.Span {
		return memory.Span{Start: rapid.IntRange(-3, 30).Draw(t, "start"), End: rapid.IntRange(-3, 30).Draw(t, "end")}
	})
	rapid.Check(t, func(t *rapid.T) {
		const text = "abcdefghijklmnopqrstuvwxyz"
		spans := rapid.SliceOfN(span, 0, 5).Draw(t, "spans")
		want := []byte(text)
		for _, s := range spans {
			for i := max(s.Start, 0); i < min(s.End, len(text)); i++ {
				want[i] = '#'
			}
		}
		require.Equal(t, regexp.MustCompile("#+").ReplaceAllString(string(want), "#"), memory.Mask(text, spans, "#"))
	})
}

func TestRecalledSpansFindBlocksAndStrayLines(t *testing.T) {
	item := memory.RecalledItem + "fact] I live in Oslo"
	block := memory.RecalledOpen + "\nSome words.\n" + item + "\n" + memory.RecalledClose
	for text, want := range map[string]string{
		"before " + block + " between " + block: "before # between #",
		"mine\n" + item + "\nmine":              "mine\n#\nmine",
		memory.RecalledOpen + " never closed":   memory.RecalledOpen + " never closed",
	} {
		assert.Equal(t, want, memory.Mask(text, memory.RecalledSpans(text), "#"))
	}
}
