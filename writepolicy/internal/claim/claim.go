// Package claim reads what a short English statement asserts: whom it is
// about, which attributes it fills, what it likes, denies or ends. It also
// compares two such readings. It works by rules alone, and reads text in other
// languages as plain words.
package claim

import (
	"slices"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy/internal/phrase"
)

// Claim is the reading of one statement.
type Claim struct {
	Kind     memory.Kind // knowledge when it is about nobody in particular
	Subject  string      // empty for the user, else a relation or a name
	Change   bool        // it says that something is different now
	Standing bool        // an instruction worded to outlast the request at hand
	Parts    []Part

	which     Terms // what singles out the subject: the "Ana" of "my sister Ana"
	signature Terms // all that it asserts, in order, without the wording
	words     phrase.Words
}

// Sort is the sort of thing that a Part asserts.
type Sort int

// The sorts.
const (
	Plain   Sort = iota // something that someone is, has or does
	Taste               // a like or a dislike
	Dropped             // a thing given up or replaced, whatever was done with it
	Parted              // a thing sold or a place left
	Closed              // a plan cancelled or a task done
)

// Part is one assertion of a Claim. "I used to like jazz, but now I like soul" has two.
type Part struct {
	Sort     Sort
	Negative bool // "used to like" counts as a dislike, and "used to hate" as a like
	Former   bool // it tells what used to hold
	Ends     bool // it says outright that the opposite held before
	Past     bool // a finished event, which nothing later can undo
	Wish     bool // something wanted or planned
	Key      string
	Loose    bool         // the wording allows several values of Key: "I am a singer"
	Custom   bool         // Key is only the noun of "my editor is Vim", and no attribute that this package knows
	Object   phrase.Words // what is liked, the value of Key, or the whole predicate

	inherited bool  // Object comes from the clause before, for a pronoun
	unsure    bool  // it may hold together with its opposite
	bygone    bool  // a taste told in the past tense
	beside    *Part // what was chosen in its place, for the "coffee" of "tea, not coffee"
	aside     bool  // a clause about somebody or something else: "they are not alone"
	topic     Terms // the "staging database" of "the staging database is down"
}

// maxWords bounds the part of a long text that is parsed. The rest only counts as words.
const maxWords = 120

// Read parses a statement in the first person, or one about "the user".
func Read(text string) Claim {
	all := phrase.Split(text)
	words := intensifiers.Remove(all[:min(len(all), maxWords)])
	c := Claim{Kind: memory.KindKnowledge, words: all, Change: changeCues.In(words) || corrections.Has(all, 0)}
	r := reader{claim: &c, contrasts: contrasts.In(words)}
	for _, clause := range clauses(preambles.Skip(words)) {
		r.read(clause)
	}
	if len(all) > maxWords {
		c.signature = append(c.signature, terms(all[maxWords:])...)
	}
	c.settleKind(words)
	return c
}

// Key returns the first single-valued attribute that the claim fills, if any.
func (c Claim) Key() string {
	for _, part := range c.Parts {
		if part.fills() {
			return part.Key
		}
	}
	return ""
}

// Fills reports whether the claim states an attribute that this package knows, such as a home.
func (c Claim) Fills() bool {
	return slices.ContainsFunc(c.Parts, func(p Part) bool { return p.fills() && !p.Custom })
}

// Has reports whether some part is of the sort.
func (c Claim) Has(sort Sort) bool {
	return slices.ContainsFunc(c.Parts, func(p Part) bool { return p.Sort == sort })
}

// Ends reports whether the claim says that something no longer holds.
func (c Claim) Ends() bool {
	return slices.ContainsFunc(c.Parts, func(p Part) bool { return p.Ends })
}

func (p Part) fills() bool { return p.Key != "" && !p.Negative }

var (
	intensifiers = phrase.List(`pretty_much really actually just totally absolutely definitely honestly truly quite pretty very
		super incredibly extremely completely genuinely simply literally basically seriously certainly personally kinda also particularly
		especially strongly deeply thoroughly officially finally currently please so_much a_lot_$ way_more much_more
		a_lot_more a_bit indeed um uh`)
	preambles = phrase.New(`,|:|-|.|!
		remember|note|fyi|btw|correction|update|well|oh|ok|okay|yes|yeah|sorry|so|and|but that?
		keep|bear in mind that?
		do not forget that
		by the way
		no ,`)
	corrections = phrase.New(`correction|update :|,|-
		sorry|oops|no|wait|actually ,? i meant`)
	changeCues = phrase.New(`now|anymore|nowadays|lately|instead|henceforth|new|switched|changed|moved|relocated|became
		turned|again|raised|lowered|increased|reduced|updated|rescheduled|postponed|promoted
		any more|longer
		no longer
		these days
		used to
		going forward`)
	contrasts    = phrase.List(`but though although whereas however`)
	clauseBreaks = phrase.New(`;|.|!|-|but|because|though|although|whereas|however`)
	softBreaks   = phrase.New(`,|and|so|since|:`)
	clauseStarts = phrase.New(`and|so? now|lately|then? i|we|he|she|they|it
		and , i|we|he|she|they|it
		and? my|our .. be|was|have|live|work
		and? now
		take|cross|tick|check it|that off
		and live|work|drive|love|like|hate|prefer|enjoy|am|do_not|have_a|moved`)
)

// clauses splits words wherever a new assertion may begin.
func clauses(words phrase.Words) []phrase.Words {
	var found []phrase.Words
	start := 0
	for i := 0; i <= len(words); i++ {
		soft := softBreaks.Has(words, i) && (clauseStarts.Has(words, i+1) || clauseStarts.Has(words, i)) && !joinsSubjects(words[start:], i-start)
		if i < len(words) && !soft && !clauseBreaks.Has(words, i) {
			continue
		}
		clause := words[start:i].Trim()
		if soft && len(clause) > 0 && len(adverbials.Skip(clause)) == 0 {
			continue // "lately," belongs with what follows
		}
		if len(clause) > 0 {
			found = append(found, clause)
		}
		start = i + 1
	}
	return found
}

// joinsSubjects recognizes the "and" of "my wife and I".
func joinsSubjects(words phrase.Words, i int) bool {
	return i <= 3 && words.Is(i, "and") && words.Is(i+1, "i", "my") && !words.Is(0, "i", "we")
}
