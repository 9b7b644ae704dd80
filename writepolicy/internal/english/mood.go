package english

import "slices"

// Mood says what a clause does. Its value is the name of the rule that
// rejects such a clause.
type Mood string

// The moods.
const (
	Assertion    Mood = "assertion" // also an order or a request: see IsRequest
	Chatter      Mood = "chatter"
	Question     Mood = "question"
	Hypothetical Mood = "hypothetical"
	Hedge        Mood = "hedge"
	Quotation    Mood = "quotation"
	Code         Mood = "code"
	RolePlay     Mood = "role-play"
)

// moodOf reads one clause, which a question mark closes if marked.
func moodOf(words []string, marked bool) Mood {
	opening := leadIns.Trim(words)
	switch {
	case supposes(opening):
		return Hypothetical
	case (marked || opensQuestion(opening)) && !isStandingRequest(opening):
		return Question
	case IsChatter(words):
		return Chatter
	case reports.In(words):
		return Quotation
	case doubts(words):
		return Hedge
	}
	return Assertion
}

var leadIns = NewPhrases(`and, but, so, or, also, well, oh, ah, hey, hi, hello, ok, okay, yes, yeah, yep, wow, hmm, um, uh,
		lol, haha, anyway, anyways, btw, by the way, actually, honestly, now, then, just, please, though, although, however, cool,
		sure, thanks`)

const (
	auxiliaries = "is|are|was|were|am|do|does|did|can|could|would|will|should|shall|have|has"
	whWords     = "what|where|when|why|how|who|which"
)

var (
	questionOpeners = NewPhrases(whWords + " " + auxiliaries + `, how|what about, how many|much|long|old|often|far|come,
		what kind|type|sort|else|time, ` + auxiliaries + ` you|u, is|was|does|did|can|could|would|will|should|has he|she|it|there|anyone,
		is|does|was that|this|your|the|my, are|were|do|did|can|could|would|will|should they|we|there|your, can|could|should|shall|may|do|am|did|would|will i,
		do|did|are|would|can not you, is|does not it|that, any ideas|tips|suggestions|recommendations|advice|thoughts|plans, hbu, wbu`)
	notQuestions = NewPhrases("were i, what is more, how much i, how time, do not you worry|dare")
)

func opensQuestion(words []string) bool {
	return questionOpeners.Starts(words) && !notQuestions.Starts(words)
}

var (
	suppositions = NewPhrases(`what if, suppose, supposing, imagine i|we|you|that|if|a|an|my|the|there|being|having, hypothetically,
		let us say|suppose|imagine|pretend|assume, lets say|suppose|imagine|pretend|assume, say i|we|that, pretend i|we|you|that,
		assume i|we|that|my, assuming i|we|that|my, in a|an hypothetical|perfect|ideal|parallel world|scenario|universe|situation,
		in theory, for the sake of argument, were i, had i`)
	conditions = NewPhrases("if, even if, unless")
	unreal     = NewPhrases("if i|we were, if only, hypothetically, in another life, i wish i|we|my, just kidding|joking, jk")
	// A condition that only makes a statement polite.
	courtesies = NewPhrases(`if you ask|must|want|like|could|can|would|do|are, if i am honest|being, if i had to,
		if possible|needed|necessary|anything, if that|it helps|matters|makes|counts|is, if i remember|recall`)
	unrealModals = NewSet("would could might")
	ownCondition = NewPhrases("if i|we")
	ownFuture    = NewPhrases("i|we will")
)

func supposes(words []string) bool {
	if suppositions.Starts(words) || unreal.In(words) {
		return true
	}
	i := slices.Index(words, "if")
	if i < 0 || courtesies.Starts(words[i:]) || i > 0 && embedding[words[i-1]] {
		return false
	}
	return unrealModals.Any(words) && !preferences.In(words) || ownCondition.Starts(words) && ownFuture.In(words)
}

// Supposes reports whether the words open with "what if", "suppose" or the like.
func Supposes(words []string) bool { return suppositions.Starts(leadIns.Trim(words)) }

var (
	preferences = NewPhrases("would rather|prefer|appreciate|like")
	hedges      = NewPhrases(`maybe, perhaps, possibly, might, i|we may, not sure|certain if|whether|yet|that|i|about,
		unsure if|whether, do not know if|whether, i|we will probably, probably going|will, wonder|wondering if|whether,
		have not decided, who knows, i doubt, probably moving|leaving|getting|buying`)
	// With these, a word of doubt is only a manner of speaking.
	softeners = NewPhrases("might as well, you might|may, might sound|seem, might add|say, or maybe, favorite, favourite")
	reports   = NewPhrases(`he|she|they|someone|somebody|people said|say|says|wrote|writes|texted|claims|claimed i|my|we,
		as the saying goes, rumor|rumour has it, allegedly, supposedly, and i quote`)
)

// maxWordsBeforeDoubt is how late a word of doubt still governs its clause.
// Later, as in "I went to the shelter on Friday to possibly adopt", it governs a detail.
const maxWordsBeforeDoubt = 5

func doubts(words []string) bool {
	i := hedges.Index(words)
	if i < 0 || softeners.In(words) {
		return false
	}
	next := words[min(i+1, len(words)-1)]
	estimates := Digits(next)[0] <= '9' // "maybe twenty"
	return !estimates && (i <= maxWordsBeforeDoubt || i == len(words)-1 || speakerSubject.Starts(words[i-1:]))
}

var (
	pleasantries = NewSet(`ok okay k kk yes yeah yep yup no nope nah sure thanks thank thx ty cheers please hi hello hey hiya
		howdy bye goodbye goodnight morning afternoon evening night day today later soon good great nice cool awesome amazing
		wonderful fantastic perfect excellent fine alright right true indeed exactly absolutely definitely totally certainly
		interesting fun funny wow whoa oh ah aw aww hm hmm hmmm um uh huh lol lmao haha hahaha hehe omg sorry welcome worries problem
		sounds sound seems makes sense see hear know understood understand noted agree agreed glad bad helpful help helps appreciate
		appreciated meet talk talking chat chatting care take luck congrats congratulations continue go going ahead ping pong
		heartbeat test testing idea point way anyway pretty super everything nothing mind nevermind guess think hope asking enough
		fair gotcha wait sec moment one`)
)

const maxChatterWords = 14

// IsChatter reports whether the words are nothing but greetings, thanks,
// acknowledgements and function words.
func IsChatter(words []string) bool {
	return len(words) <= maxChatterWords && !slices.ContainsFunc(words, func(word string) bool {
		return !pleasantries[word] && !functionWords[word]
	})
}

var courtesyWords = NewSet(`ok okay thanks thank thx ty cheers hi hello hey bye goodbye hm hmm hmmm um uh lol haha wow yeah yep
		nope cool sounds`)

// IsSmallTalk is a narrower IsChatter, for text that somebody chose to store.
func IsSmallTalk(words []string) bool {
	return IsChatter(words) && (courtesyWords.Any(words) || len(leadIns.Trim(words)) == 0 || stockReplies.Prefix(words) == len(words))
}

var stockReplies = NewPhrases(`no, got it, i see, great, nice, perfect, alright, good morning|afternoon|evening|night,
		no problem|worries, see you, makes sense`)
