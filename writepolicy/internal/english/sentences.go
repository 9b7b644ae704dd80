package english

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/carryover-memory/carryover/memory"
)

// maxSentenceBytes cuts text that has no punctuation, so that the work done on
// one sentence is bounded.
const maxSentenceBytes = 1000

var (
	titles        = NewSet("mr mrs ms dr prof st mt vs jr sr approx e.g i.e")
	abbreviations = NewSet("etc inc ltd co a.m p.m u.s u.k ph.d jan feb aug sept oct nov dec")
)

// Sentences returns the spans of the sentences of text, in order, with their
// closing punctuation and without the white space around them. A line break
// always ends a sentence.
func Sentences(text string) []memory.Span {
	var spans []memory.Span
	for start := 0; start < len(text); {
		end := sentenceEnd(text, start)
		if span := Trim(text, memory.Span{Start: start, End: end}); span.End > span.Start {
			spans = append(spans, span)
		}
		start = end
	}
	return spans
}

// Trim shrinks a span past the white space at its ends.
func Trim(text string, span memory.Span) memory.Span {
	part := strings.TrimLeftFunc(span.Of(text), unicode.IsSpace)
	start := span.End - len(part)
	return memory.Span{Start: start, End: start + len(strings.TrimRightFunc(part, unicode.IsSpace))}
}

func sentenceEnd(text string, start int) int {
	lastSpace := 0
	for i := start; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		if i-start >= maxSentenceBytes {
			if lastSpace > start {
				return lastSpace
			}
			return i
		}
		next := i + size
		switch r {
		case '\n':
			return next
		case ' ':
			lastSpace = i
		case '。', '！', '？', '।', '؟':
			return next
		case '.', '!', '?', '…':
			next = len(text) - len(strings.TrimLeft(text[next:], `.!?…"'”’)]*`))
			if closes(text[start:i], r, text[next:]) {
				return next
			}
		}
		i = next
	}
	return len(text)
}

// closes reports whether a stop ends the sentence, given the text around it.
func closes(before string, stop rune, after string) bool {
	if next, _ := utf8.DecodeRuneInString(after); after != "" && !unicode.IsSpace(next) {
		return strings.HasPrefix(after, "I ") || strings.HasPrefix(after, "I'")
	}
	if stop != '.' {
		return true
	}
	last := before[strings.LastIndexAny(before, " (\t")+1:]
	next, _ := utf8.DecodeRuneInString(strings.TrimLeft(after, " "))
	switch word := strings.ToLower(last); {
	case titles[word]:
		return false
	case abbreviations[word]:
		return unicode.IsUpper(next)
	case isInitial(last):
		following := Words(after[:min(len(after), 16)])
		return len(following) == 0 || functionWords[following[0]]
	default: // the number of a list item is no sentence
		return len(last) > 2 || last != strings.TrimSpace(before) || strings.Trim(last, "0123456789") != ""
	}
}

// isInitial recognises the "J" and "J.K" of a name, without their last stop.
func isInitial(word string) bool {
	n := len(word)
	return n > 0 && word != "I" && word[n-1] >= 'A' && word[n-1] <= 'Z' && (n == 1 || word[n-2] == '.')
}
