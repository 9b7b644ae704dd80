package analyze

import (
	"bytes"
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"
)

var (
	// fillers can come and go without changing what is said. The verbs are those that a contraction hides.
	fillers = setOf(`
		a an the am is are have has and so that
		really very just quite actually also too still again definitely honestly basically anyway
		oh well ok okay hi hey hello please thanks btw fyi`)
	asides    = strings.NewReplacer("by the way", "", "as i said", "", "thank you", "", "n't", " not", "n’t", " not", "'d", " would", "'ll", " will")
	negations = setOf("not no never nor neither none nothing nobody without cannot")
)

// Wording is the words of a text that carry what it says, folded and in order.
type Wording struct {
	words []word
	signs string // the symbols that tell C++ from C#, and -5 from 5
	asks  bool
}

// word is a hash, whose lowest bit is set if adding the word changes what a text says.
type word uint64

func wordOf(text []byte) word {
	w := word(xxhash.Sum64(text)) << 1
	if len(text) <= 2 || negations[string(text)] || bytes.ContainsFunc(text, unicode.IsNumber) {
		w |= 1
	}
	return w
}

func (w word) decisive() bool { return w&1 == 1 }

// WordingOf analyzes a text.
func WordingOf(text string) Wording {
	const bytesPerWord = 5
	w := Wording{words: make([]word, 0, len(text)/bytesPerWord), signs: signsIn(text), asks: strings.ContainsAny(text, questionMarks)}
	var onlyFillers []word
	words := scanner{emit: func(text []byte) {
		if !fillers[string(text)] {
			w.words = append(w.words, wordOf(text))
		} else if len(w.words) == 0 {
			onlyFillers = append(onlyFillers, wordOf(text))
		}
	}}
	if words.scan(asides.Replace(strings.ToLower(text))); len(w.words) == 0 {
		w.words = onlyFillers
	}
	return w
}

func signsIn(text string) string {
	var signs []rune
	for i, r := range text {
		if r == ' ' || 'a' <= r && r <= 'z' {
			continue
		}
		minus := r == '-' && i+1 < len(text) && '0' <= text[i+1] && text[i+1] <= '9'
		if minus || r == '#' || r == '%' || unicode.In(r, unicode.Sm, unicode.Sc) {
			signs = append(signs, r)
		}
	}
	return string(signs)
}

// Len counts the words.
func (w Wording) Len() int { return len(w.words) }

// Repeats reports whether one text is the other with at most one word in ten added, none of them a number,
// a negation or an initial. A word that is changed or moved makes another statement, however long the rest.
func (w Wording) Repeats(other Wording) bool {
	const wordsPerAddition = 10
	short, long := w.words, other.words
	if len(short) > len(long) {
		short, long = long, short
	}
	if len(short) == 0 || w.asks != other.asks || w.signs != other.signs || (len(long)-len(short))*wordsPerAddition > len(long) {
		return false
	}
	for _, word := range long {
		if len(short) > 0 && word == short[0] {
			short = short[1:]
		} else if word.decisive() {
			return false
		}
	}
	return len(short) == 0
}
