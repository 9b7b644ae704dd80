// Package analyze turns text into search terms and cuts it into passages.
// Stored text and queries pass through the same code, and no character has a
// meaning beyond being part of a word or not.
package analyze

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxWordBytes is how much of a word tells it from others.
const maxWordBytes = 64

// scanner cuts text into folded words, and unspaced scripts into bigrams.
type scanner struct {
	emit func(word []byte) // the slice is valid only during the call
	// indexing also emits each ideograph and syllable alone, so that a query of
	// one character finds it inside a longer run.
	indexing bool

	word     []byte
	previous rune // the last character of the unspaced run in progress
	run      int  // that run's length
}

func (s *scanner) scan(text string) {
	for _, r := range norm.NFKC.String(text) {
		switch {
		case r < utf8.RuneSelf:
			s.ascii(byte(r))
		case r == '’' || r == 'ʼ':
			s.ascii('\'')
		case isUnspaced(r):
			s.unspaced(r)
		case isIgnorable(r):
		case unicode.In(r, unicode.L, unicode.N, unicode.M):
			s.endRun()
			if len(s.word) < maxWordBytes {
				s.word = appendFolded(s.word, r)
			}
		default:
			s.endWord()
			s.endRun()
			if unicode.Is(unicode.So, r) && r != utf8.RuneError {
				s.emitRunes(r) // an emoji is a word
			}
		}
	}
	s.endWord()
	s.endRun()
}

func (s *scanner) ascii(c byte) {
	s.endRun()
	if 'A' <= c && c <= 'Z' {
		c += 'a' - 'A'
	}
	switch {
	case 'a' <= c && c <= 'z', '0' <= c && c <= '9', c == '\'' && len(s.word) > 0:
		if len(s.word) < maxWordBytes {
			s.word = append(s.word, c)
		}
	default:
		s.endWord()
	}
}

func (s *scanner) unspaced(r rune) {
	s.endWord()
	if s.run > 0 {
		s.emitRunes(s.previous, r)
	}
	if s.standsAlone(r) {
		s.emitRunes(r)
	}
	s.previous = r
	s.run++
}

// standsAlone reports whether r is a term even inside a run. An ideograph is
// often a whole word. A Korean syllable can be, but is too ambiguous to look
// for unless the query sets it apart.
func (s *scanner) standsAlone(r rune) bool {
	return unicode.Is(unicode.Han, r) || s.indexing && s.run == 0 && unicode.Is(unicode.Hangul, r)
}

func (s *scanner) endRun() {
	single := s.run == 1
	s.run = 0
	if single && !s.standsAlone(s.previous) {
		s.emitRunes(s.previous)
	}
}

// endWord emits the parts of the word between apostrophes, so that "Ada's" and
// "l'hôtel" match "Ada" and "hotel". A negated auxiliary is dropped whole, or
// "won't" would match "won".
func (s *scanner) endWord() {
	word := s.word
	s.word = word[:0]
	if n := len(word); n == 0 || n > 3 && string(word[n-3:]) == "n't" {
		return
	}
	start := 0
	for i := 0; i <= len(word); i++ {
		if i < len(word) && word[i] != '\'' {
			continue
		}
		if part := word[start:i]; len(part) > 0 && (start == 0 || !clitics[string(part)]) {
			s.emit(part)
		}
		start = i + 1
	}
}

func (s *scanner) emitRunes(runes ...rune) {
	for _, r := range runes {
		s.word = utf8.AppendRune(s.word, r)
	}
	s.emit(s.word)
	s.word = s.word[:0]
}

// isUnspaced reports whether r is a letter of a script in which spaces do not
// set words apart. Korean has spaces, but glues particles to its words.
func isUnspaced(r rune) bool {
	if r < 0x0E00 {
		return false
	}
	return r == 'ー' || !unicode.In(r, unicode.P, unicode.S) && unicode.In(r,
		unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// isIgnorable reports whether r neither belongs to a word nor ends it: accents,
// optional vowel points and invisible formatting. The vowel signs of Indic
// scripts are not optional, and stay.
func isIgnorable(r rune) bool {
	const zeroWidthSpace, tatweel = '\u200b', '\u0640'
	if unicode.Is(unicode.Mn, r) {
		return unicode.In(r, unicode.Inherited, unicode.Hebrew, unicode.Arabic)
	}
	return r == tatweel || r != zeroWidthSpace && unicode.Is(unicode.Cf, r)
}

// plainLetters spells the letters that Unicode does not decompose.
var plainLetters = map[rune]string{
	'ß': "ss", 'æ': "ae", 'œ': "oe", 'ø': "o", 'ł': "l", 'đ': "d", 'ð': "d", 'þ': "th", 'ħ': "h",
}

// appendFolded appends r without its case and accents.
func appendFolded(word []byte, r rune) []byte {
	var buf [utf8.UTFMax]byte
	encoded := utf8.AppendRune(buf[:0], r)
	if parts := norm.NFD.Properties(encoded).Decomposition(); parts != nil {
		encoded = parts
	}
	for _, part := range string(encoded) {
		part = unicode.ToLower(unicode.ToUpper(part)) // the round trip joins σ and ς, i and ı
		if plain, ok := plainLetters[part]; ok {
			word = append(word, plain...)
		} else if !isIgnorable(part) {
			word = utf8.AppendRune(word, part)
		}
	}
	return word
}
