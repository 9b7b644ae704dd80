package lift

import (
	"slices"
	"strings"

	"github.com/carryover-memory/carryover/writepolicy/internal/claim"
	"github.com/carryover-memory/carryover/writepolicy/internal/phrase"
)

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
