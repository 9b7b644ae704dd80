package analyze

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The size of a passage is an estimate of its wordpieces, made without the
// model's vocabulary and on the high side. It is counted in twelfths of a piece.
const (
	piece       = 12
	passageSize = 250 * piece
	// maxPassageBytes bounds text that costs no wordpieces, such as padding.
	maxPassageBytes = 2048
)

const (
	questionMarks = "?？؟"
	spacedStops   = ".!?…؟।" // end a sentence when a space follows
	unspacedStops = "。！？"
)

// boundary ranks the places where a text can be cut.
type boundary int

const (
	insideCharacter boundary = iota // before an accent, or within an emoji sequence
	betweenCharacters
	betweenWords
	betweenSentences
	betweenParagraphs
	boundaries
)

// FirstPassage returns the length in bytes of the first passage of text, which
// is all of it if it fits. Otherwise the passage ends at the strongest boundary
// that leaves it at least half full.
func FirstPassage(text string) int {
	var (
		last           [boundaries]int
		size           estimate
		before, second rune // the two characters before r, nearest first
	)
	for i, r := range text {
		if i > 0 && (size.total >= passageSize/2 || i >= maxPassageBytes/2) {
			last[boundaryAt(second, before, r)] = i
		}
		size.add(r)
		if size.total > passageSize || i >= maxPassageBytes {
			for b := boundaries - 1; b > insideCharacter; b-- {
				if last[b] > 0 {
					return last[b]
				}
			}
			return i
		}
		if r != '\r' {
			second, before = before, r
		}
	}
	return len(text)
}

// sentences yields the sentences and lines of text, which add up to all of it.
func sentences(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		var (
			start          int
			before, second rune
		)
		for i, r := range text {
			if endsSentence(second, before) {
				if !yield(text[start:i]) {
					return
				}
				start = i
			}
			second, before = before, r
		}
		yield(text[start:])
	}
}

func endsSentence(second, before rune) bool {
	if before == ' ' {
		return strings.ContainsRune(spacedStops, second)
	}
	return before == '\n' || before >= utf8.RuneSelf && strings.ContainsRune(unspacedStops, before)
}

// boundaryAt ranks a cut just ahead of r.
func boundaryAt(second, before, r rune) boundary {
	switch {
	case Continues(before, r):
		return insideCharacter
	case before == '\n' && second == '\n':
		return betweenParagraphs
	case endsSentence(second, before):
		return betweenSentences
	case unicode.IsSpace(before), before == '，', before == '、':
		return betweenWords
	default:
		return betweenCharacters
	}
}

// Continues reports whether r is drawn as one character with what precedes it.
func Continues(before, r rune) bool {
	const joiner = '\u200d'
	if r < utf8.RuneSelf {
		return false
	}
	skinTone := 0x1F3FB <= r && r <= 0x1F3FF
	return r == joiner || before == joiner || skinTone || unicode.IsMark(r) ||
		unicode.Is(unicode.Regional_Indicator, r) && unicode.Is(unicode.Regional_Indicator, before)
}

// estimate adds up the size of a text. Only a run of ASCII letters is expected to
// share wordpieces, and less so the less it looks like English.
type estimate struct {
	total               int
	letters, consonants int // how many in a row the text ends with
}

func (e *estimate) add(r rune) {
	const longWord = 9
	lower := r | 0x20
	if lower < 'a' || lower > 'z' {
		e.letters, e.consonants = 0, 0
		switch {
		case unicode.IsSpace(r):
		case 0xAC00 <= r && r <= 0xD7A3:
			e.total += 3 * piece // a Korean syllable is spelled out in up to three letters
		default:
			e.total += piece
		}
		return
	}
	e.letters++
	e.consonants++
	switch lower {
	case 'a', 'e', 'i', 'o', 'u':
		e.consonants = 0
	}
	switch {
	case e.letters == 1, e.consonants > 1 && strings.ContainsRune("jkqvwxz", lower):
		e.total += piece
	case e.consonants > 2, e.letters > longWord:
		e.total += piece * 3 / 4
	default:
		e.total += piece / 3
	}
}
