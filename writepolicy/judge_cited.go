package writepolicy

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy/internal/english"
)

// citedEvent is an event as the gate reads it.
type citedEvent struct {
	text     string
	recalled []memory.Span
	clauses  []english.Clause // outside recalled context
	orders   bool             // it is tool text that gives orders
}

func (g *gate) read(i int) *citedEvent {
	if g.cited[i] == nil {
		g.cited[i] = readCited(g.events[i])
	}
	return g.cited[i]
}

func readCited(event memory.Event) *citedEvent {
	recalled := memory.RecalledSpans(event.Text)
	own := blankOut(event.Text, recalled)
	return &citedEvent{
		text:     event.Text,
		recalled: recalled,
		clauses:  english.Clauses(own),
		orders:   event.Role == memory.RoleTool && english.GivesOrders(own),
	}
}

// blankOut turns spans into line breaks, so that the rest stays where it was.
func blankOut(text string, spans []memory.Span) string {
	if len(spans) == 0 {
		return text
	}
	blanked := []byte(text)
	for _, span := range spans {
		for i := span.Start; i < span.End; i++ {
			blanked[i] = '\n'
		}
	}
	return string(blanked)
}

const maxQuoteOccurrences = 64

// locate finds a quote, whatever its case, spacing and style of quotation
// marks. Of several occurrences it prefers the first that is asserted.
func (e *citedEvent) locate(quote string) (span memory.Span, found bool) {
	whole, _ := foldForSearch(quote)
	haystack, offsets := foldForSearch(e.text)
	// Models add quotation marks, an ellipsis or a full stop of their own.
	for _, needle := range []string{strings.TrimSpace(whole), strings.Trim(whole, " '.,!…。")} {
		for n, from := 0, 0; needle != "" && n < maxQuoteOccurrences; n++ {
			at := strings.Index(haystack[from:], needle)
			if at < 0 {
				break
			}
			from += at + len(needle)
			occurrence := memory.Span{Start: offsets[from-len(needle)], End: offsets[from]}
			if _, refusal := e.assertion(occurrence); refusal == "" {
				return occurrence, true
			}
			span, found = cmp.Or(span, occurrence), true
		}
	}
	return span, found
}

// foldForSearch also returns, for each byte of the result and for its end,
// where in text it came from.
func foldForSearch(text string) (string, []int) {
	folded := make([]byte, 0, len(text))
	offsets := make([]int, 0, len(text)+1)
	for i, r := range text {
		switch {
		case unicode.IsSpace(r):
			if r = ' '; len(folded) > 0 && folded[len(folded)-1] == ' ' {
				continue
			}
		case unicode.Is(unicode.Quotation_Mark, r):
			r = '\''
		case unicode.Is(unicode.Dash, r):
			r = '-'
		}
		for folded = utf8.AppendRune(folded, unicode.ToLower(r)); len(offsets) < len(folded); {
			offsets = append(offsets, i)
		}
	}
	return string(folded), append(offsets, len(text))
}

// assertedSpan is the part of a cited span that its speaker asserts.
type assertedSpan struct {
	quoted      memory.Span
	clauses     memory.Span // the whole clauses around it
	first, last int         // their indexes
}

// assertion narrows a span to its first run of assertions, which only chatter
// or a question may interrupt. If it has none, it returns the rule that says why.
func (e *citedEvent) assertion(span memory.Span) (assertedSpan, gateRule) {
	if e.orders {
		return assertedSpan{}, ruleToolOrders
	}
	if _, pasted := firstOverlap(e.recalled, span); pasted {
		return assertedSpan{}, ruleRecalled
	}
	first, last, refusal := -1, -1, english.Chatter
	i := sort.Search(len(e.clauses), func(i int) bool { return e.clauses[i].End > span.Start })
	for ; i < len(e.clauses) && e.clauses[i].Overlaps(span); i++ {
		mood := e.clauses[i].Mood
		if first >= 0 && mood != english.Assertion && mood != english.Chatter && mood != english.Question {
			break
		}
		if mood == english.Assertion {
			if last = i; first < 0 {
				first = i
			}
		} else if refusal == english.Chatter {
			refusal = mood
		}
	}
	if first < 0 {
		return assertedSpan{}, gateRule(refusal)
	}
	clauses := memory.Span{Start: e.clauses[first].Start, End: e.clauses[last].End}
	quoted := memory.Span{Start: max(span.Start, clauses.Start), End: min(span.End, clauses.End)}
	return assertedSpan{quoted, clauses, first, last}, ""
}

// maxBareRequestWords is the length of "Please keep that in mind for next time".
const maxBareRequestWords = 8

// asksToRemember looks in the assertion's own sentences, and for a bare request
// just before or after them. A request about something else does not count.
func (e *citedEvent) asksToRemember(a assertedSpan) bool {
	own := memory.Span{Start: e.clauses[a.first].Sentence.Start, End: e.clauses[a.last].Sentence.End}
	if english.AsksToRemember(english.Words(own.Of(e.text))) {
		return true
	}
	return slices.ContainsFunc(e.clauses[max(0, a.first-2):min(len(e.clauses), a.last+3)], func(c english.Clause) bool {
		words := english.Words(c.Sentence.Of(e.text))
		return len(words) <= maxBareRequestWords && english.AsksToRemember(words) && !english.FirstPerson(words)
	})
}
