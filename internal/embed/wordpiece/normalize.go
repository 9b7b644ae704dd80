package wordpiece

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// addRaw takes the next character of the text, both decoded and as it was written.
func (e *encoding) addRaw(r rune, written string) {
	switch {
	case isDropped(r):
	case unicode.IsSpace(r):
		e.endWord()
	case e.splitIdeographs && isIdeograph(r):
		e.endWord()
		e.addUnaccented(r, written)
		e.endWord()
	default:
		e.addUnaccented(r, written)
	}
}

func (e *encoding) addUnaccented(r rune, written string) {
	if r < utf8.RuneSelf || !e.stripAccents {
		e.addCased(r)
		return
	}
	for _, part := range norm.NFD.String(written) {
		if !isAccent(part) {
			e.addCased(part)
		}
	}
}

func (e *encoding) addCased(r rune) {
	switch {
	case !e.lowercase:
		e.add(r)
	case r == 'İ': // the one letter whose lower case is two characters
		e.add('i')
		e.add('\u0307')
	default:
		e.add(unicode.ToLower(r))
	}
}

func (e *encoding) add(r rune) {
	if !isPunctuation(r) {
		e.extendWord(r)
		return
	}
	e.endWord()
	e.extendWord(r)
	e.endWord()
}
