package lift

import (
	"cmp"
	"slices"

	"github.com/carryover-memory/carryover/writepolicy/internal/claim"
	"github.com/carryover-memory/carryover/writepolicy/internal/english"
	"github.com/carryover-memory/carryover/writepolicy/internal/phrase"
)

var (
	thirdPersons = phrase.List(`he she him his her they their its`)
	pointers     = phrase.New(`it|them|those|these|mine|there_$|one_$|ones|that_$|this_$|that_one|so_$`, `that be|was|era|kind|type|genre|place|stuff`)
	dummies      = phrase.New(`it be|was|take|took|have_been .. to|that|since|when`, `these days`)
	attitudes    = phrase.List(`not never prefer like love enjoy hate want try`)
	ellipses     = phrase.New(`i|we do|did|have|be|was|can|have_been|used_to|would not? too|sometimes? $`, `i|we have|had|got # $`)
)

// selfContained is how many content words make a statement clear in spite of a loose "it".
const selfContained = 4

// Dangles reports whether the statement points at something that it does not name.
func (s Statement) Dangles() bool {
	words := adverbs.Remove(s.Words)
	if ellipses.Has(words, 0) || len(s.Claim.Parts) > 0 && s.Claim.Parts[0].Sort == claim.Taste && s.Claim.Parts[0].Object.Is(0, "it", "them") {
		return true
	}
	for i := range words {
		relative := i > 0 && words.Is(i, "that") && words.Is(i+1, "be", "was") && !words[i-1].Mark()
		if relative || dummies.Has(words, i) || words[i].Name() && words.Is(i, "it") {
			continue
		}
		if thirdPersons.Has(words, i) || pointers.Has(words, i) {
			before := words[:i]
			named := claim.MentionsRelation(before) || slices.ContainsFunc(before, phrase.Word.Name)
			return !named && len(claim.Topic(attitudes.Remove(before))) < 2 && (thirdPersons.Has(words, i) || len(claim.Topic(words)) < selfContained)
		}
	}
	return false
}

var (
	personOpeners = phrase.List(`he she his her`)
	femaleOnly    = phrase.List(`wife girlfriend fiancee mother mom mum daughter sister grandmother grandma aunt niece granddaughter`)
	maleOnly      = phrase.List(`husband boyfriend father dad son brother grandfather grandpa uncle nephew grandson`)
	owners        = phrase.List(`my your our a an`)
)

// Resolve names what a dangling statement points at, from the texts before it, nearest first.
func (s Statement) Resolve(context ...string) Statement {
	for _, text := range context {
		words := phrase.Split(text)
		if who := s.person(words); who != "" {
			if s.Words.Is(0, "his", "her") {
				who += "'s"
			}
			rest := s.Text[s.Words[0].End:]
			if len(s.Words) > 1 && s.Words[1].Start == s.Words[0].Start {
				rest = " " + s.Words[1].Text + rest
			}
			return s.reworded("My " + who + rest)
		}
		if noun := possession(text, words); noun != "" && s.Words.Is(0, "mine") {
			return s.reworded("My " + noun + s.Text[s.Words[0].End:])
		}
		if thing := thingIn(text, words); thing != "" && praises.Has(s.Words, 0) {
			return s.reworded(thing + " " + s.Words[1].Text + s.Text[s.Words[1].End:])
		}
		if at, ok := s.likedPronoun(); ok {
			if thing := cmp.Or(thingIn(text, words), s.endedName(text, words)); thing != "" {
				return s.reworded(s.Text[:at.Start] + thing + s.Text[at.End:])
			}
		}
	}
	return s
}

var (
	praises     = phrase.New(`it|that|they|he|she be my|one_of_my`)
	possessions = phrase.New(`your|my`, `you have a|an`)
	nounEnds    = phrase.New(`be|was|?|.|,|!|and|or|in|of|to`)
)

// possession finds the noun that "mine" stands for.
func possession(text string, words phrase.Words) string {
	_, end, ok := possessions.Find(words)
	if noun := nounEnds.Before(words[end:]); ok && len(noun) <= 3 {
		return noun.Of(text)
	}
	return ""
}

// person finds the relation that an opening "he" or "she" stands for.
func (s Statement) person(context phrase.Words) string {
	if !personOpeners.Has(s.Words, 0) {
		return ""
	}
	wrongSex := maleOnly
	if s.Words.Is(0, "he", "his") {
		wrongSex = femaleOnly
	}
	for i := len(context) - 1; i > 0; i-- {
		singular := context[i].Text == context[i].Base
		// In "My wife is a dentist", the dentist is nobody else.
		describes := context.Is(i-1, "a", "an") && context.Is(i-2, "be", "was", "as")
		if singular && !describes && claim.MentionsRelation(context[i:i+1]) && !wrongSex.Has(context, i) && owners.In(context[max(i-3, 0):i]) {
			return context[i].Text
		}
	}
	return ""
}

func (s Statement) likedPronoun() (phrase.Word, bool) {
	for _, part := range s.Claim.Parts {
		if part.Sort == claim.Taste && len(part.Object) > 0 && len(part.Object) <= 2 && (part.Object.Is(0, "it", "them") || part.Ends && len(part.Object) == 1 && part.Object.Is(0, "him", "her")) {
			return part.Object[0], true
		}
	}
	return phrase.Word{}, false
}

var (
	introductions = phrase.New(`you ever|still? like|enjoy|love|tried|seen|read|watched|played|play|watch|eat|into|been_to|heard_of`,
		`you think|feel of|about`, `still enjoying|loving|into|listening_to|reading|watching`, `you a fan of`, `how|what about`, `how be the|your`,
		`i have? just|recently|finally? tried|watched|saw|read|played|visited|started|finished`)
	thingEnds = phrase.New(`,|.|!|?|;|-|(|going|yet|before|too|or|at_all|lately|recently|yesterday|last|this|today|when|with|for|and|as_well|much`)
)

// thingIn finds the thing that a question or a statement brings up.
func thingIn(text string, words phrase.Words) string {
	_, end, ok := introductions.Find(words)
	if !ok && (len(words) > 4 || !words.Is(len(words)-1, "?") || openQuestions.Has(words, 0) || english.IsChatter(english.Words(text))) {
		return "" // else it only names the thing: "Opera?"
	}
	thing := thingEnds.Before(words[end:])
	if len(thing) == 0 || len(thing) > 6 || listener.In(thing) || pointers.In(thing) || thing.Is(0, "any", "that", "to") {
		return ""
	}
	return thing.Of(text)
}

// endedName finds what a statement has turned against, when the text before it names just one thing.
func (s Statement) endedName(text string, words phrase.Words) string {
	start := slices.IndexFunc(words, phrase.Word.Name)
	if start < 0 || !slices.ContainsFunc(s.Claim.Parts, func(p claim.Part) bool { return p.Negative || p.Ends }) {
		return ""
	}
	end := start
	for end < len(words) && words[end].Name() {
		end++
	}
	if slices.ContainsFunc(words[end:], phrase.Word.Name) || words.Is(start-1, "in", "at", "on", "from", "with", ",") {
		return ""
	}
	return words[start:end].Of(text)
}
