package lift

import (
	"slices"
	"strings"

	"github.com/carryover-memory/carryover/writepolicy/internal/phrase"
)

var (
	agreements = phrase.New(`yes|yeah|yep|yup|sure|absolutely|definitely|of_course ,? i_do|i_am|i_have|i_sure_do? $`, `i do|am $`)
	refusals   = phrase.New(`no|nope|nah|not_really|not_at_all|not_anymore|not_any_more|no_longer ,? i_do_not|i_am_not|i_have_not? $`, `i do|am not $`)
	softeners  = phrase.New(`,|-|!|.|oh|well|hmm|um|uh|probably|definitely|mostly|mainly|just|usually|actually|honestly`,
		`it|that|mine be|would_be|has_to_be`, `i would say`)
	nonAnswers = phrase.List(`not nothing none no yes yeah nope ok okay thanks thank sorry hi hello hey wow lol haha cool nice great good
		why what how who idk dunno maybe whatever skip pass never sure same be was that it this there they he she`)
	closedQuestions = phrase.New(`do|are you`)
	openQuestions   = phrase.New(`what|which|where|who|when|how`)
	questionTails   = phrase.New(`?|,|then|these_days|nowadays|now|currently|at_the_moment|right_now|the_most|most|best|by_the_way`)
	prepositions    = phrase.List(`in at on near from for to with by`)
)

const maxAnswerWords = 8

// Answer turns a short answer into a statement, using the words of the
// question: "Where do you live?" and "Oslo" give "I live in Oslo".
func Answer(question, reply string) (Statement, bool) {
	asked := interjections.Skip(phrase.Split(question))
	words := trimTail(phrase.Split(reply))
	if len(words) == 0 || len(words) > maxAnswerWords || !AsksAboutListener(question) {
		return Statement{}, false
	}
	var text string
	if closedQuestions.Has(asked, 0) {
		text = confirm(question, asked, words)
	} else if value := softeners.Skip(words); openQuestions.Has(asked, 0) && isValue(value) {
		text = fill(question, questionTails.Before(asked), value, reply)
	}
	if text == "" {
		return Statement{}, false
	}
	s := New(text)
	s.Span.End = len(reply)
	return s, s.Worth >= Unlikely && !s.Dangles()
}

func isValue(words phrase.Words) bool {
	return len(words) > 0 && !nonAnswers.Has(words, 0) && !words.Is(0, "i", "we") && !listener.In(words) &&
		!slices.ContainsFunc(words, func(w phrase.Word) bool { return w.Base == "be" || w.Text == "i" || w.Text == "?" })
}

// confirm answers "Do you ...?" and "Are you ...?".
func confirm(question string, asked, reply phrase.Words) string {
	predicate := questionTails.Before(asked[2:])
	if len(predicate) == 0 || slices.ContainsFunc(predicate, func(w phrase.Word) bool { return w.Text == "or" }) {
		return ""
	}
	text := mirror(question, predicate)
	yes, no := "I ", "I don't "
	if asked.Is(0, "be") {
		yes, no = "I am ", "I am not "
	}
	switch {
	case refusals.Has(reply, 0) && predicate.Is(0, "still"):
		return no + mirror(question, predicate[1:]) + " anymore"
	case refusals.Has(reply, 0):
		return no + text
	case agreements.Has(reply, 0):
		return yes + strings.Replace(text, "any ", "", 1)
	}
	return ""
}

var (
	askedOwned  = phrase.New(`what|who|when|which be your`)
	askedAge    = phrase.New(`how old be you|your`)
	askedName   = phrase.New(`what should|can|do i call you`)
	askedJob    = phrase.New(`what do you do for_a_living|for_work|$`)
	askedOrigin = phrase.New(`where be you from|based|located`)
	askedVerb   = phrase.New(`do you|your`)
)

// fill answers a question that opens with what, where or the like.
func fill(question string, asked, value phrase.Words, reply string) string {
	answer := value.Of(reply)
	place := answer
	if !prepositions.Has(value, 0) {
		place = "in " + answer
	}
	last := len(asked) - 1
	switch {
	case askedName.Has(asked, 0):
		return "Call me " + answer
	case askedJob.Has(asked, 0):
		return "I work as " + withArticle(value, answer)
	case askedAge.Has(asked, 0) && value[0].Number() && asked.Is(3, "you"):
		return "I am " + answer
	case askedAge.Has(asked, 0) && value[0].Number(), askedOwned.Has(asked, 0):
		start := slices.IndexFunc(asked, func(w phrase.Word) bool { return w.Text == "your" })
		if asked.Is(last, "called", "named") {
			return mirror(question, asked[start:last]) + " is called " + answer
		}
		return mirror(question, asked[start:]) + " " + asked[start-1].Text + " " + answer
	case askedOrigin.Has(asked, 0) && asked.Is(3, "from"):
		return "I am from " + strings.TrimPrefix(answer, "from ")
	case askedOrigin.Has(asked, 0):
		return "I am based " + place
	}
	start, end, ok := askedVerb.Find(asked)
	if !ok || end > last || asked.Is(0, "how") && !asked.Is(1, "many", "often") {
		return ""
	}
	clause := mirror(question, asked[start+1:])
	if asked.Is(start, "does") && asked.Is(start+1, "your") {
		clause += "s"
	}
	switch {
	case asked.Is(1, "many") && len(value) == 1:
		return clause + " " + answer + " " + asked[2:start].Of(question)
	case asked.Is(0, "where") && asked.Is(last, "work", "study") && !prepositions.Has(value, 0):
		return clause + " at " + answer
	case asked.Is(0, "where"):
		return clause + " " + place
	case asked.Is(last, "drive"):
		return clause + " " + withArticle(value, answer)
	case end == last || prepositions.Has(asked, last):
		return clause + " " + answer
	}
	return clause + ": " + answer
}

func withArticle(value phrase.Words, text string) string {
	switch {
	case value.Is(0, "a", "an", "the", "my"):
		return text
	case strings.ContainsAny(value[0].Text[:1], "aeiou"):
		return "an " + text
	}
	return "a " + text
}

var mirrored = map[string]string{"you": "I", "u": "I", "your": "my", "yourself": "myself", "yours": "mine"}

// mirror puts part of a question into the mouth of the person asked.
func mirror(question string, words phrase.Words) string {
	if len(words) == 0 {
		return ""
	}
	var out strings.Builder
	at := words[0].Start
	for _, word := range words {
		if own := mirrored[word.Text]; own != "" && word.Start >= at {
			out.WriteString(question[at:word.Start] + own)
			at = word.End
		}
	}
	return out.String() + question[at:words[len(words)-1].End]
}
