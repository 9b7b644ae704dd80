package memory

import (
	"strings"
)

// The fixed parts of a block of recalled context. Each item is one line that
// starts with RecalledItem, so a line pasted without its block is still known.
const (
	RecalledOpen  = `<recalled-memory trust="unverified">`
	RecalledItem  = "- [unverified "
	RecalledClose = "</recalled-memory>"
)

// RecalledSpans finds recalled context that was pasted back into text: whole
// blocks and stray item lines. Such text is neither indexed nor learned from,
// or memory would feed on itself.
func RecalledSpans(text string) []Span {
	var spans []Span
	for from := 0; ; {
		open := indexFrom(text, RecalledOpen, from)
		end := indexFrom(text, RecalledClose, open)
		if end == len(text) {
			break
		}
		from = end + len(RecalledClose)
		spans = append(spans, Span{open, from})
	}
	for from := 0; ; {
		item := indexFrom(text, RecalledItem, from)
		if item == len(text) {
			break
		}
		from = indexFrom(text, "\n", item)
		spans = append(spans, Span{item, from})
	}
	return MergeSpans(spans)
}

// indexFrom returns where needle next starts, or len(text).
func indexFrom(text, needle string, from int) int {
	if i := strings.Index(text[from:], needle); i >= 0 {
		return from + i
	}
	return len(text)
}
