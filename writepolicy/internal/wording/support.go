package wording

import (
	"strings"

	"github.com/carryover-memory/carryover/writepolicy/internal/english"
)

// Supports reports whether a claim stays within its source. Each of its names
// and numbers, and half of its other distinctive words, must be in the source
// or in the text around it; it must share a word with the source itself; and
// it must not deny what the source says.
func Supports(source, around, claim string) bool {
	said, context, claimed := Read(source), Read(around), Read(claim)
	o := compare(claimed, said)
	if len(o.missing) == 0 {
		return len(o.shared) > 0 && !o.flips()
	}
	foreign := english.Foreign(english.Words(source))
	anchored := claimed.Shared(said) > 0 || len(o.shared) > 0 && (!o.misses(plain) || said.Distinctive() == 0)
	found, absent := claimed.Shared(said), 0
	for _, i := range o.missing {
		switch w := claimed.words[i]; {
		case w.class == common && !relationStems[w.key]:
		case said.resembles(w):
			found, anchored = found+1, true
		case context.has(w.key):
			found++
		case w.class >= name || relationStems[w.key] && !foreign || i == 0 && startsWithName(claim):
			return false
		default:
			absent++
		}
	}
	// Without a stemmer, most words of another language change between persons.
	return anchored && (found >= absent || foreign)
}

// resembles finds another form of a word by how it starts: "Canadian" for "Canada".
func (s Sentence) resembles(w word) bool {
	if w.class >= number {
		return false
	}
	for key := range s.first {
		shorter := min(len(key), len(w.key))
		if n := min(shorter, max(4, shorter-2)); n >= 4 && key[:n] == w.key[:n] {
			return true
		}
	}
	return false
}

var afterName = english.NewSet("is was has had does lives works likes loves enjoys prefers wants")

// startsWithName tells "Priya likes tea" from "Drinks tea", where a capital cannot.
func startsWithName(claim string) bool {
	words := english.Words(claim)
	return len(words) > 1 && afterName[words[1]] || strings.HasPrefix(strings.ToLower(claim), words[0]+"'s")
}
