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

func isDropped(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r) && r != '\t' && r != '\n' && r != '\r'
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co)
}

func isAccent(r rune) bool { return unicode.Is(unicode.Mn, r) }

func isPunctuation(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsPunct(r) || unicode.IsSymbol(r)
	}
	return unicode.IsPunct(r)
}

func isIdeograph(r rune) bool { return r >= 0x3400 && unicode.Is(ideographs, r) }

// ideographs are the blocks whose characters the reference takes as words.
var ideographs = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x3400, Hi: 0x4DBF, Stride: 1},
		{Lo: 0x4E00, Hi: 0x9FFF, Stride: 1},
		{Lo: 0xF900, Hi: 0xFAFF, Stride: 1},
	},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2A6DF, Stride: 1},
		{Lo: 0x2A700, Hi: 0x2B81F, Stride: 1},
		{Lo: 0x2B920, Hi: 0x2CEAF, Stride: 1},
		{Lo: 0x2F800, Hi: 0x2FA1F, Stride: 1},
	},
}
