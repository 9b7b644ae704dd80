package memory

import (
	"cmp"
	"slices"
	"strings"
)

// Span is the half-open range [Start, End) of bytes in a UTF-8 text.
type Span struct {
	Start, End int
}

// Of returns the part of text that the span covers, clipped to the text.
func (s Span) Of(text string) string {
	end := min(max(s.End, 0), len(text))
	return text[min(max(s.Start, 0), end):end]
}

// Overlaps reports whether the spans share a byte.
func (s Span) Overlaps(other Span) bool {
	return s.Start < other.End && other.Start < s.End
}

// MergeSpans returns the same bytes as sorted, disjoint, non-empty spans.
func MergeSpans(spans []Span) []Span {
	sorted := slices.SortedFunc(slices.Values(spans), func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	var merged []Span
	for _, span := range sorted {
		switch last := len(merged) - 1; {
		case span.End <= span.Start:
		case last >= 0 && span.Start <= merged[last].End:
			merged[last].End = max(merged[last].End, span.End)
		default:
			merged = append(merged, span)
		}
	}
	return merged
}

// Mask replaces each run of bytes that the spans cover with mask.
func Mask(text string, spans []Span, mask string) string {
	var out strings.Builder
	kept := 0
	for _, span := range MergeSpans(spans) {
		if span.Of(text) == "" {
			continue
		}
		out.WriteString(Span{kept, span.Start}.Of(text))
		out.WriteString(mask)
		kept = span.End
	}
	out.WriteString(Span{kept, len(text)}.Of(text))
	return out.String()
}
