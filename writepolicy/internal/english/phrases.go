package english

import (
	"slices"
	"strings"
)

// Set is a set of words.
type Set map[string]bool

// NewSet makes a set of the words in list, which white space separates.
func NewSet(list string) Set {
	set := Set{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// Any reports whether one of the words is in the set.
func (s Set) Any(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return s[word] })
}

// Phrases is a set of word sequences, indexed by their first word.
type Phrases map[string][][]Set

// NewPhrases makes a set of the phrases in list, which commas separate. They
// are written as Words returns them. "a|b" stands for either word.
func NewPhrases(list string) Phrases {
	phrases := Phrases{}
	for phrase := range strings.SplitSeq(list, ",") {
		var slots []Set
		for slot := range strings.FieldsSeq(phrase) {
			slots = append(slots, NewSet(strings.ReplaceAll(slot, "|", " ")))
		}
		for first := range slots[0] {
			phrases[first] = append(phrases[first], slots[1:])
		}
	}
	return phrases
}

// Prefix returns the length of the longest phrase that words start with, or 0.
func (p Phrases) Prefix(words []string) int {
	if len(words) == 0 {
		return 0
	}
	longest := 0
	for _, rest := range p[words[0]] {
		if len(rest) < len(words) && slices.EqualFunc(rest, words[1:1+len(rest)], func(s Set, word string) bool { return s[word] }) {
			longest = max(longest, 1+len(rest))
		}
	}
	return longest
}

// Starts reports whether words start with one of the phrases.
func (p Phrases) Starts(words []string) bool { return p.Prefix(words) > 0 }

// Index returns where the first phrase starts in words, or -1.
func (p Phrases) Index(words []string) int {
	for i := range words {
		if p.Starts(words[i:]) {
			return i
		}
	}
	return -1
}

// In reports whether one of the phrases occurs in words.
func (p Phrases) In(words []string) bool { return p.Index(words) >= 0 }

// Suffix returns the length of a phrase of up to five words that words end with, or 0.
func (p Phrases) Suffix(words []string) int {
	for n := min(5, len(words)); n > 0; n-- {
		if p.Prefix(words[len(words)-n:]) == n {
			return n
		}
	}
	return 0
}

// maxTrimmed bounds the work of callers that trim at every word.
const maxTrimmed = 6

// Trim returns words without the first few phrases that they start with.
func (p Phrases) Trim(words []string) []string {
	for range maxTrimmed {
		n := p.Prefix(words)
		if n == 0 {
			break
		}
		words = words[n:]
	}
	return words
}
