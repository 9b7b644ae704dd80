package phrase

import (
	"slices"
	"strings"
)

// Set is a set of patterns. A pattern is a row of slots, separated by spaces:
//
//	live|reside   one of these words, by its text or its base
//	in_love       two words in a row, as one choice
//	big|huge?     the slot may be left out
//	#             a number
//	*             any one word
//	..            up to four words
//	$             the end, or a mark
//
// A Set is immutable, and matching is linear in the number of words.
type Set struct {
	byFirst  map[string][]pattern
	anywhere []pattern // those whose first word is not fixed
}

type pattern []slot

type slot struct {
	choices  [][]string
	optional bool
}

const maxGap = 4

// New compiles patterns. Each argument may hold several, one a line.
func New(patterns ...string) *Set {
	set := &Set{byFirst: map[string][]pattern{}}
	for line := range strings.Lines(strings.Join(patterns, "\n")) {
		if p := compile(line); len(p) > 0 {
			set.add(p)
		}
	}
	return set
}

// List compiles a list of words, separated by spaces.
func List(words string) *Set { return New(strings.Fields(words)...) }

func compile(line string) pattern {
	var p pattern
	for field := range strings.FieldsSeq(line) {
		var s slot
		field, s.optional = strings.CutSuffix(field, "?")
		for choice := range strings.SplitSeq(field, "|") {
			s.choices = append(s.choices, strings.Split(choice, "_"))
		}
		p = append(p, s)
	}
	return p
}

func (s *Set) add(p pattern) {
	if p[0].optional && len(p) > 1 {
		s.add(p[1:])
	}
	for _, choice := range p[0].choices {
		fixed := append(pattern{{choices: [][]string{choice}}}, p[1:]...)
		if first := choice[0]; first == "#" || first == "*" {
			s.anywhere = append(s.anywhere, fixed)
		} else {
			s.byFirst[first] = append(s.byFirst[first], fixed)
		}
	}
}

// At returns where the longest match that starts at word i ends.
func (s *Set) At(words Words, i int) (end int, ok bool) {
	if i < 0 || i >= len(words) {
		return i, false
	}
	groups := [3][]pattern{s.anywhere, s.byFirst[words[i].Text]}
	if words[i].Base != words[i].Text {
		groups[2] = s.byFirst[words[i].Base]
	}
	end = i
	for _, group := range groups {
		for _, p := range group {
			end = max(end, p.match(words, i))
		}
	}
	return end, end > i
}

// Has reports whether a match starts at word i.
func (s *Set) Has(words Words, i int) bool {
	_, ok := s.At(words, i)
	return ok
}

// Find returns the first match.
func (s *Set) Find(words Words) (start, end int, ok bool) {
	for i := range words {
		if end, ok := s.At(words, i); ok {
			return i, end, true
		}
	}
	return 0, 0, false
}

// In reports whether any match lies in words.
func (s *Set) In(words Words) bool {
	_, _, ok := s.Find(words)
	return ok
}

// Before returns the words before the first match, or all of them.
func (s *Set) Before(words Words) Words {
	if start, _, ok := s.Find(words); ok {
		return words[:start]
	}
	return words
}

// Skip drops matches from the front for as long as there are any.
func (s *Set) Skip(words Words) Words {
	for {
		end, ok := s.At(words, 0)
		if !ok {
			return words
		}
		words = words[end:]
	}
}

// Remove returns a copy of words without the matches.
func (s *Set) Remove(words Words) Words {
	kept := make(Words, 0, len(words))
	for i := 0; i < len(words); {
		if end, ok := s.At(words, i); ok {
			i = end
			continue
		}
		kept = append(kept, words[i])
		i++
	}
	return kept
}

// match returns where the longest match from i ends, or -1.
func (p pattern) match(words Words, i int) int {
	if len(p) == 0 {
		return i
	}
	end := -1
	if p[0].optional {
		end = p[1:].match(words, i)
	}
	for _, choice := range p[0].choices {
		if choice[0] == ".." {
			for gap := i; gap <= min(i+maxGap, len(words)) && !slices.ContainsFunc(words[i:gap], Word.Mark); gap++ {
				end = max(end, p[1:].match(words, gap))
			}
		} else if next, ok := matchRow(choice, words, i); ok {
			end = max(end, p[1:].match(words, next))
		}
	}
	return end
}

func matchRow(row []string, words Words, i int) (int, bool) {
	for _, want := range row {
		if want == "$" {
			return i, i == len(words) || words[i].Mark()
		}
		if i == len(words) || !fits(want, words[i]) {
			return i, false
		}
		i++
	}
	return i, true
}

func fits(want string, word Word) bool {
	switch want {
	case "*":
		return !word.Mark()
	case "#":
		return word.Number()
	}
	return want == word.Text || want == word.Base
}
