package wording

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/carryover-memory/carryover/writepolicy/internal/english"
)

// Sieve rules out, without stemming or allocating, most sentences that cannot
// echo any of a set of facts: those in which no word starts as one of their
// distinctive terms does. The zero value is empty and ready.
type Sieve struct {
	starts map[uint32]int
	open   int // facts with no distinctive term, which any sentence may echo
}

const anyNumber = 1

// Count adds a fact to the set with 1, and removes it with -1.
func (v *Sieve) Count(fact Sentence, change int) {
	if v.starts == nil {
		v.starts = map[uint32]int{}
	}
	if fact.Distinctive() == 0 {
		v.open += change
	}
	for key, i := range fact.first {
		if fact.words[i].class <= common {
			continue
		}
		for _, form := range append([]string{key}, otherForms[key]...) {
			start, _ := wordStart(form)
			if v.starts[start] += change; v.starts[start] == 0 {
				delete(v.starts, start)
			}
		}
	}
}

var otherForms = func() map[string][]string {
	forms := map[string][]string{}
	for form := range irregular {
		forms[stem(form)] = append(forms[stem(form)], form)
	}
	for form, digits := range english.NumberWords() {
		forms[numberKey(digits)] = append(forms[numberKey(digits)], form)
	}
	return forms
}()

// Passes reports whether a sentence may echo one of the facts.
func (v *Sieve) Passes(text string) bool {
	for v.open == 0 && text != "" {
		start, length := wordStart(text)
		if length == 0 {
			r, size := utf8.DecodeRuneInString(text)
			if length = size; unicode.IsLetter(r) || unicode.IsDigit(r) {
				return true
			}
		} else if v.starts[start] > 0 || length == 5 && strings.EqualFold(text[1:5], "ying") { // "dying" stems to "die"
			return true
		}
		text = text[length:]
	}
	return v.open > 0
}

// wordStart packs the first three letters of the ASCII word that text starts with.
func wordStart(text string) (start uint32, length int) {
	for ; length < len(text); length++ {
		c := text[length]
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		if (c < 'a' || c > 'z') && (c < '0' || c > '9') {
			break
		}
		if length < 3 {
			start = start<<8 | uint32(c)
		}
	}
	if length > 0 && text[0] <= '9' {
		start = anyNumber
	}
	return start, length
}
