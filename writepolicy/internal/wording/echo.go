package wording

import (
	"slices"
	"strings"
)

// overlap is how the terms of a fact fall in a sentence.
type overlap struct {
	fact, sentence Sentence
	shared         []word // as the fact has them
	missing        []int  // indexes in the fact
	from, to       int    // the sentence's first and last word that is shared
}

func compare(fact, sentence Sentence) overlap {
	o := overlap{fact: fact, sentence: sentence, from: len(sentence.words)}
	for _, i := range fact.terms {
		w := fact.words[i]
		if fact.first[w.key] != i {
			continue
		}
		if at, ok := sentence.first[w.key]; ok {
			o.shared = append(o.shared, w)
			o.from, o.to = min(o.from, at), max(o.to, at)
		} else {
			o.missing = append(o.missing, i)
		}
	}
	return o
}

// Context is where a sentence stands in relation to the turn that stated a fact.
type Context int

// The contexts.
const (
	Elsewhere Context = iota
	FollowUp          // just after it, from a user, who may well be stating something new
	Reply             // just after it, from anybody else
)

// Echoes reports whether a sentence gives away the fact: it restates it, or
// repeats its identifier, or, just after the fact, any distinctive word of it.
// A sentence that puts another value in the fact's place never does.
func Echoes(fact, sentence Sentence, context Context) bool {
	o := compare(fact, sentence)
	if len(o.shared) == 0 {
		return false
	}
	return (o.restates() || o.repeatsIdentifier() || context != Elsewhere && o.repeatsWord(context)) && !o.replacesValue()
}

func (o overlap) restates() bool {
	n := len(o.shared) + len(o.missing)
	if len(o.shared)*4 < n*3 || o.fact.Shared(o.sentence)*3 < o.fact.Distinctive()*2 || o.misses(name) || o.flips() || o.aboutAnother() {
		return false
	}
	if n > 2 {
		return o.to-o.from <= 2*len(o.fact.words)+4
	}
	// One or two words turn up anywhere, so they must be said of the person, or be all that is said.
	before := o.sentence.words[max(0, o.from-4):o.from]
	personal := slices.ContainsFunc(before, func(w word) bool { return w.key == person })
	if n == 1 {
		personal = personal && o.sentence.keyAt(o.from-1) == o.fact.keyAt(o.fact.terms[0]-1) && o.shared[0].class > common
	}
	return o.to-o.from <= len(o.fact.words)+1 && (personal || o.extrasInPart() == 0)
}

// misses reports whether the sentence lacks a term of this class or a higher one.
func (o overlap) misses(least class) bool {
	return slices.ContainsFunc(o.missing, func(i int) bool { return o.fact.words[i].class >= least })
}

// flips reports whether one of the two denies what they share and the other does not.
func (o overlap) flips() bool {
	inFact := slices.ContainsFunc(o.shared, func(w word) bool { return w.negated })
	inSentence := slices.ContainsFunc(o.shared, func(w word) bool { return o.sentence.words[o.sentence.first[w.key]].negated })
	return inFact != inSentence
}

// aboutAnother spots "my sister lives in Oslo" beside "I live in Oslo".
func (o overlap) aboutAnother() bool {
	for i := o.from - 1; i >= max(0, o.from-3) && o.sentence.words[i].key != person; i-- {
		if key := o.sentence.words[i].key; relationStems[key] && !o.fact.has(key) {
			return true
		}
	}
	return false
}

// extrasInPart counts the terms beside the shared ones that the fact lacks.
func (o overlap) extrasInPart() int {
	words, n := o.sentence.words, 0
	for _, i := range o.sentence.terms {
		if words[i].part >= words[o.from].part && words[i].part <= words[o.to].part && !o.fact.has(words[i].key) {
			n++
		}
	}
	return n
}

// adds reports whether the sentence has a term that the fact lacks, of a class within a range.
func (o overlap) adds(least, most class) bool {
	return slices.ContainsFunc(o.sentence.terms, func(i int) bool {
		w := o.sentence.words[i]
		return w.class >= least && w.class <= most && !o.fact.has(w.key)
	})
}

// sharesOnlyTag reports whether two statements with words of their own have
// nothing distinctive in common but an identifier and the word that labels it.
func (o overlap) sharesOnlyTag() bool {
	tagged := false
	for _, w := range o.shared {
		i := o.fact.first[w.key]
		labels := i+1 < len(o.fact.words) && o.fact.words[i+1].class == identifier
		if w.class != identifier && w.class > common && !labels || strings.Contains(w.key, "@") {
			return false
		}
		tagged = tagged || w.class == identifier
	}
	return tagged && o.misses(plain) && o.adds(plain, identifier)
}

func (o overlap) repeatsIdentifier() bool {
	return slices.ContainsFunc(o.shared, func(w word) bool { return w.class == identifier }) && !o.sharesOnlyTag()
}

func (o overlap) repeatsWord(context Context) bool {
	distinctive := slices.ContainsFunc(o.shared, func(w word) bool { return w.class > common })
	return distinctive && (context == Reply || !o.sharesOnlyTag())
}

// replacesValue reports whether the sentence follows the fact's pattern with
// another value: "my son is 9" beside "my son is 7".
func (o overlap) replacesValue() bool {
	for _, i := range o.missing {
		w := o.fact.words[i]
		if w.class >= number && len(o.shared) > len(o.missing) && o.adds(w.class, w.class) {
			return true
		}
		// A reply that shares a word or two of a long fact follows no pattern.
		if w.class > common && len(o.shared)*2 >= len(o.missing) && o.fillsSlot(i) {
			return true
		}
	}
	return false
}

// fillsSlot reports whether the sentence has a term of its own where the fact
// has its i-th word: after the same two words, before the same two, or between
// the same neighbours.
func (o overlap) fillsSlot(i int) bool {
	return slices.ContainsFunc(o.sentence.terms, func(j int) bool {
		same := func(offset int) bool { return o.fact.keyAt(i+offset) == o.sentence.keyAt(j+offset) }
		anchored := func(a, b int) bool {
			return same(a) && same(b) && (o.fact.has(o.fact.keyAt(i+a)) || o.fact.has(o.fact.keyAt(i+b)))
		}
		w := o.sentence.words[j]
		follows := anchored(-1, -2) || same(-2) && anchored(-1, -3)
		precedes := anchored(1, 2) && o.fact.keyAt(i+2) != ""
		return w.class > common && !o.fact.has(w.key) && (follows || precedes || anchored(-1, 1))
	})
}

// WithinReach reports whether a sentence elsewhere that shares this many keys
// with the fact is worth comparing with it.
func (s Sentence) WithinReach(shared int) bool {
	return shared*4 >= len(s.first)*3 || slices.ContainsFunc(s.words, func(w word) bool { return w.class == identifier })
}
