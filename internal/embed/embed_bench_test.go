package embed

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/embed/kernel"
)

// textOf returns a text of exactly that many tokens, [CLS] and [SEP] included.
func textOf(tokens int) string {
	words := strings.Fields("we moved to a small house near the lake last spring and the children love it")
	return strings.Join(slices.Repeat(words, tokens)[:tokens-2], " ")
}

func BenchmarkEmbed(b *testing.B) {
	for _, kernels := range kernel.Supported() {
		e := openDefault(b, kernels)
		for _, size := range []struct{ tokens, texts int }{{12, 1}, {48, 1}, {240, 1}, {12, 32}} {
			b.Run(fmt.Sprintf("%s/tokens=%d/texts=%d", kernels.Name, size.tokens, size.texts), func(b *testing.B) {
				texts := slices.Repeat([]string{textOf(size.tokens)}, size.texts)
				require.Len(b, e.tokenize(texts[0]), size.tokens)
				b.ReportAllocs()
				for b.Loop() {
					if _, err := e.Embed(b.Context(), texts); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func BenchmarkTokenizeOneMiB(b *testing.B) {
	e := openDefault(b, kernel.Supported()[0])
	for name, unit := range map[string]string{"prose": "a walk by a lake", "one word": "x", "accents": "\u0301"} {
		b.Run(name, func(b *testing.B) {
			text := strings.Repeat(unit, 1<<20/len(unit))
			b.ReportAllocs()
			for b.Loop() {
				e.tokenize(text)
			}
		})
	}
}
