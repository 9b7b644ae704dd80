package lift

import (
	"cmp"
	"slices"
	"strings"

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

const maxContextBytes = 160

// After joins a dangling statement to the sentence before it.
func (s Statement) After(previous string) (Statement, bool) {
	if previous == "" || len(previous) > maxContextBytes {
		return s, false
	}
	s.Text = strings.TrimRight(previous, ".!") + ". " + s.Text
	return s, true
}

// Answering adds to a dangling statement the question that it answers.
func (s Statement) Answering(question string) (Statement, bool) {
	if !AsksAboutListener(question) || len(question) > maxContextBytes || len(claim.Topic(phrase.Split(question))) == 0 {
		return s, false
	}
	s.Text += " (asked: " + question + ")"
	return s, true
}

// AsksAboutListener reports whether a question is about the life of the person asked, and no offer of help.
func AsksAboutListener(question string) bool {
	words := phrase.Split(question)
	return listener.In(words) && !offers.In(words)
}

// AsksAboutLife is a narrower AsksAboutListener, for what nobody asks of an assistant.
func AsksAboutLife(question string) bool {
	words := phrase.Split(question)
	return friendlyQuestions.In(words) && !offers.In(words) && !firstPerson.In(words)
}

var (
	friendlyQuestions = phrase.New(`how|what about you|yourself|u`, `and? you|yourself|u $`, `do you like|love|live|work|play|watch|enjoy|own|have_a|have_kid|have_pet`,
		`you ever`, `your favorite`, `what do you do`, `where be|do you`, `how old`)
	offers = phrase.New(`would you like|prefer|want|mind
		do you want|need|mean|think|know|agree|see|understand|have_any_other|have_any_more|have_any_question|have_a_specific|have_any_specific
		can|could|may|shall i|you
		help|assist you
		are you sure|ready|looking|asking|referring|curious|interested|there|still_there|able|ok|okay
		how be|was|have you|your|it
		your mind|thought|take|opinion|perspective|view|question
		did you know|mean
		today|tonight|right_now|this_morning|this_afternoon|this_evening|your_day|your_attention`)
	probes = phrase.New(`why|what_made|what_makes|what_drew|what_draws|what_changed|what_is_it|what_was_it|what_about_it|what_led|what_caused|what_prompted|what_sparked`,
		`it|them|him|her|his|their|its|he|she|they`, `that|this change|shift`)
)

// FollowsUp reports whether a turn asks to hear more of what the statement said.
func (s Statement) FollowsUp(turn, question string) bool {
	words := phrase.Split(question)
	if !listener.In(words) && !probes.In(words) {
		return false
	}
	var topic claim.Terms
	for _, part := range s.Claim.Parts {
		topic = append(topic, claim.Topic(part.Object)...)
	}
	return topic.Shares(claim.Topic(words)) || (probes.In(words) || whys.In(words)) && (topic.Shares(claim.Topic(phrase.Split(turn))) || s.Claim.Has(claim.Taste))
}

// StandsAlone reports whether the statement, made in reply to a follow-up
// question, is plainly a fact of its own rather than a reason or a detail.
func (s Statement) StandsAlone(question string) bool {
	if s.Facet() || s.Dangles() {
		return false
	}
	if s.Claim.Has(claim.Taste) && s.Claim.Key() == "" && !s.Claim.Ends() && AsksWhy(question) {
		return slices.ContainsFunc(s.Claim.Parts[0].Object, phrase.Word.Name)
	}
	return s.Worth == Certain || s.Worth == Likely && !reasons.Has(adverbs.Remove(s.Words), 0) && !referents.In(s.Words)
}

var (
	reasons   = phrase.New(`i have? find|found|think|feel|guess|felt|thought`)
	whys      = phrase.New(`why`, `what .. about`, `what made|makes|drew|draws`, `what|which aspect|part`)
	referents = phrase.New(`on|about|of|with|to them|it|him|her`)
)

// AsksWhy reports whether a question asks for reasons.
func AsksWhy(question string) bool { return whys.In(phrase.Split(question)) }

// Elaborates reports whether the statement can be a reason or a detail, given in reply to a follow-up question.
func (s Statement) Elaborates() bool {
	return s.Worth >= Remark && !listener.In(s.Words) && !asides.Has(s.Words, 0) && len(claim.Topic(s.Words)) >= 2
}

var (
	disclosures = phrase.New(`i|we|my|our`)
	services    = phrase.New(`i can|could|will|would|hope|understand|apologize|see|recommend|suggest|agree|think|appreciate|do_not_have|be_an_ai|be_here|be_glad|be_happy|be_sorry|be_doing|be_ready|be_designed|be_a_large|be_functioning|process`,
		`we can|could|will|should`, `my pleasure|apologies|knowledge|training|purpose`, `can|could|may|shall|should i|we`)
)

// Discloses reports whether a turn tells of its speaker's own life, as a friend's does and a helper's does not.
func Discloses(turn string) bool {
	words := adverbs.Remove(phrase.Split(turn))
	return disclosures.In(services.Remove(words))
}

// Exclaims reports whether the statement is a word or two aimed at somebody by name: "Congrats, Ada".
func (s Statement) Exclaims() bool {
	last := len(s.Words) - 1
	return last > 0 && last < 5 && s.Words[last].Name() && s.Words[last-1].Mark()
}
