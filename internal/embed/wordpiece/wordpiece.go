// Package wordpiece is BERT's tokenizer. It gives the same tokens as Hugging Face's
// tokenizers library, but in one pass that ends at the token limit.
package wordpiece

import (
	"strings"
	"unicode/utf8"
)

// A Tokenizer turns text into token ids. It is safe for concurrent use.
type Tokenizer struct {
	starts, continuations map[string]int32 // the pieces that may begin a word, and the rest
	longestPiece          int              // in bytes
	maxWordRunes          int
	unknown, first, last  int32
	maxID                 int32

	literals      []literal // the longest first
	literalStarts [256]bool

	lowercase, stripAccents, splitIdeographs bool
}

// A literal is a token, such as [CLS], that is matched in the raw text.
type literal struct {
	text string
	id   int32
}

// MaxID is the largest id that Encode can return.
func (t *Tokenizer) MaxID() int { return int(t.maxID) }

// Encode returns the first tokens of text between [CLS] and [SEP], at most limit
// in all. The limit must be at least 2. Bytes that are not UTF-8 are left out.
func (t *Tokenizer) Encode(text string, limit int) []int32 {
	e := encoding{Tokenizer: t, ids: make([]int32, 0, min(limit, len(text)/3+4))}
	e.ids = append(e.ids, t.first)
	for text != "" && len(e.ids) < limit-1 {
		if l, ok := t.literalAt(text); ok {
			e.endWord()
			e.ids = append(e.ids, l.id)
			text = text[len(l.text):]
			continue
		}
		r, size := utf8.DecodeRuneInString(text)
		e.addRaw(r, text[:size])
		text = text[size:]
	}
	e.endWord()
	return append(e.ids[:min(len(e.ids), limit-1)], t.last)
}

func (t *Tokenizer) literalAt(text string) (literal, bool) {
	if t.literalStarts[text[0]] {
		for _, l := range t.literals {
			if strings.HasPrefix(text, l.text) {
				return l, true
			}
		}
	}
	return literal{}, false
}

// An encoding is the state of one call of Encode.
type encoding struct {
	*Tokenizer
	ids       []int32
	word      []byte // normalized; it stops growing once it is too long to split
	wordRunes int
}

func (e *encoding) extendWord(r rune) {
	if e.wordRunes++; e.wordRunes <= e.maxWordRunes {
		e.word = utf8.AppendRune(e.word, r)
	}
}

func (e *encoding) endWord() {
	before := len(e.ids)
	if e.wordRunes > e.maxWordRunes || !e.split(e.word) {
		e.ids = append(e.ids[:before], e.unknown)
	}
	e.word, e.wordRunes = e.word[:0], 0
}

// split appends the pieces of word, the longest that fits each time, and reports
// whether they cover it.
func (e *encoding) split(word []byte) bool {
	for pieces := e.starts; len(word) > 0; pieces = e.continuations {
		end := min(len(word), e.longestPiece)
		for ; end > 0; end-- {
			if id, ok := pieces[string(word[:end])]; ok {
				e.ids = append(e.ids, id)
				break
			}
		}
		if end == 0 {
			return false
		}
		word = word[end:]
	}
	return true
}
