package retrieval

import (
	"strings"
	"unicode"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/retrieval/internal/analyze"
	"github.com/carryover-memory/carryover/retrieval/internal/vectors"
)

// Passage is a searchable part of a text.
type Passage struct {
	Span  memory.Span
	Terms []byte // opaque and versioned: store it, and give it back in a Record
}

// Split cuts text into passages that suit a model of 256 wordpieces, at the
// ends of paragraphs where it can, else of sentences, words or characters.
// Recalled context that was pasted into the text is left out, and blank text
// has no passages.
func Split(text string) []Passage {
	var (
		passages    []Passage
		analyzer    analyze.Analyzer
		fingerprint = analyze.Fingerprint(text)
		start       int
	)
	for _, gap := range append(memory.RecalledSpans(text), memory.Span{Start: len(text), End: len(text)}) {
		for rest := text[start:gap.Start]; ; {
			if rest = strings.TrimLeftFunc(rest, isBlank); rest == "" {
				break
			}
			passage := strings.TrimRightFunc(rest[:analyze.FirstPassage(rest)], isBlank)
			from := gap.Start - len(rest)
			passages = append(passages, Passage{
				Span:  memory.Span{Start: from, End: from + len(passage)},
				Terms: analyzer.Terms(passage, fingerprint),
			})
			rest = rest[len(passage):]
		}
		start = gap.End
	}
	return passages
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }

// Terms analyzes a text that is searched whole, such as a fact.
func Terms(text string) []byte {
	var analyzer analyze.Analyzer
	return analyzer.Terms(text, analyze.Fingerprint(text))
}

// Quantize returns the direction of a vector of any width in a compact form, which is opaque:
// store it, and give it back in a Record. An empty vector gives nil.
func Quantize(vector []float32) []byte { return vectors.Quantize(vector) }
