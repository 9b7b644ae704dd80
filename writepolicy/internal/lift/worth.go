package lift

import (
	"slices"
	"strings"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy/internal/claim"
	"github.com/carryover-memory/carryover/writepolicy/internal/english"
	"github.com/carryover-memory/carryover/writepolicy/internal/phrase"
)

// Worth is what rules alone make of a statement, in rising order.
type Worth int

// The worths. Only a model can tell Unlikely from Likely for sure.
const (
	Request  Worth = iota // asks for something, once
	Reaction              // about the conversation itself, or a passing state
	Remark                // about the world or the listener, not the speaker
	Unlikely
	Likely
	Certain
)

var (
	firstPerson = phrase.List(`i me my mine myself we our us`)
	listener    = phrase.List(`you your yours yourself u`)
	adverbs     = phrase.List(`really actually just totally absolutely definitely honestly also so very still always particularly especially quite pretty certainly`)

	requests = phrase.New(`i|we be|was|have_been? wondering|curious|asking
		i|we be|was|have_been hoping you|to_get|to_ask|to_chat|to_learn|to_find
		i|we be|was|have_been looking for some|a_few|more? advice|tip|idea|help|recommendation|suggestion|information|way|inspiration
		i|we need|want|would_like|would_love|could_use some|a_little|your|more? help|advice|you|tip|idea|recommendation|suggestion|information
		i|we need|want|wanted|would_like|would_love to know|ask|hear|understand|learn_more|discuss|talk|chat
		i have a|another|one .. question
		i be|was looking for .. recommendation|suggestion|advice|tip|idea|recipe
		let us
		what|which .. * * do|can|should|would|could i
		i be trying to decide|choose|understand|figure|work_out`)
	inversions = phrase.New(`how|where|why|what|when .. do|can|should|would|could i|we`)
	markup     = phrase.List(`= < > ^`)
	reactions  = phrase.New(`i agree|see|understand|bet|wonder|suppose|imagine|apologize|mean|meant|get_it|get_that|know_$|know_what|know_right|hear_you
		i appreciate|appreciated it|that|you|your|this|all|the_help|the_advice|the_tip|the_information|the_info|the_chat|the_explanation|the_insight|our
		i hope you|that|it|this|so|your
		i be|was? glad|sorry|sure|happy_to|happy_for|afraid_i
		i be|have_been? doing? good|well|fine|great|ok|okay|alright|all_right $|too|thanks|thank|today|and|as_well
		i be|feel|be_feeling a_bit|a_little|kind_of? tired|sleepy|hungry|bored|confused|back|here|ready|excited|done $|today|now|right_now|tonight
		i have|had|have_got|got|need|should|must|better|had_better to? go|run|get_going|head_out|head_off|leave|sign_off $|now|for_now|soon
		i had|have|did? not|never even? thought|considered|realized|realize|think_of|think_about|looked_at_it
		i did_not|never know|knew
		i had|have no idea
		i have? learned|learnt a_lot|so_much|something
		i have heard
		i heard|read that|somewhere
		i have? changed|updated my|some .. mind|preference|taste $|;|-|:
		my|our .. taste|tastes|preference|interest|opinion .. have|be|changed|shifted changed|shifted|evolved|changing|evolving? a_bit|a_lot|lately|recently|over_*_*? $
		i be|was|have_been thinking|wondering about how|what|why|the|different
		i would imagine|assume|guess|think|say_that|argue
		i be looking forward to it|that|this|hearing|seeing_*_$
		i will keep|bear|check|look|try|give|think|let|do|make_sure|be_sure|take_a_look|consider|talk|be_back|remember|get_back
		i think|guess i will
		i can|could see|imagine|tell|understand
		i can not wait|believe|imagine
		i like|love|liked|loved|enjoyed the|that|this|these|those|your|our idea|suggestion|tip|sound|analogy|advice|answer|explanation|chat|conversation|discussion|point|example|plan|approach
		i like|love|liked|loved|enjoyed chatting|talking|your|you|that_$|this_$`)
	opinions = phrase.New(`i do_not? think|guess|believe|feel_like|feel_that|find_it|hope|wish|heard|have_heard|read_that|doubt|assume|expect|thought|know`,
		`i be|was|have_been? interested|thinking|trying_to_decide|trying_to_understand|trying_to_figure|looking|getting_an|getting_this|considering`,
		`we can|could|should|need|must|all`, `i will|would|should|could`, `i be excited|eager|looking_forward to`)
	// facets are what is admired about a thing named elsewhere: "I love how he writes".
	facets = phrase.New(`how|what|when|that|something|anything|everything|it|them|him|her|his|their|its|this|these|those|both|all`, `the way|fact|feeling`)
	// passing is what someone happens to be doing or discussing.
	passing       = phrase.New(`like that|this|these|those $`, `learning these|this|that|about_them|about_it|about_this|about_that`, `have|need|got to go now`)
	reminiscences = phrase.New(`that|this|it reminds|reminded me`, `it be|was|have_been interesting|fascinating to`, `if`)
	// quotas make an aim a lasting goal.
	quotas = phrase.New(`# .. per|a|every|each day|week|month|year|night|morning`)
	// diaryStyle opens a sentence whose "I" is left out.
	diaryStyle = phrase.New(`just|been|got|never|used_to|born|grew_up|went|moved|started|trying|getting|working|studying|living`)
	hearsay    = phrase.New(`seems|sounds|looks`)
)

func (s Statement) rate() Worth {
	c, words := s.Claim, adverbs.Remove(s.Words)
	personal := firstPerson.In(words)
	switch {
	case len(words) == 0:
		return Reaction
	case (markup.In(words) || strings.Contains(s.Text, "{")) && !ownSubject.Has(words, 0):
		return Remark
	case c.Standing, c.Vital() && personal:
		return Certain
	case c.Has(claim.Closed) && !ownSubject.Has(words, 0) && (personal || words.Is(0, "the")) && !s.Dangles(), s.lists():
		return Likely
	case s.asks(words) && c.Kind != memory.KindDecision && c.Key() != "reply_language":
		return Request
	case reactions.Has(words, 0) || passing.In(words) || reminiscences.Has(words, 0) && !c.Has(claim.Taste):
		return Reaction
	case c.Kind == memory.KindDecision && !s.Dangles(), c.Fills() && c.Kind != memory.KindInstruction && (personal || c.Subject == ""):
		return Certain
	case !personal && (c.Ends() || c.Kind == memory.KindPreference && c.Subject == "" || diaryStyle.Has(s.Words, 0)):
		return Unlikely
	case !personal:
		return Remark
	case s.namesTaste(), s.endsTaste(), c.Aims() && quotas.In(words) && !listener.In(words):
		return Certain
	case opinions.Has(words, 0) || hearsay.In(words) || listener.In(words) || len(claim.Topic(words)) == 0:
		return Unlikely
	case ownSubject.Has(words, 0) || c.Kind != memory.KindKnowledge:
		return Likely
	}
	return Unlikely
}

func (s Statement) asks(words phrase.Words) bool {
	return requests.Has(words, 0) || inversions.In(words) || words.Is(len(words)-1, "?") || english.IsRequest(english.Words(s.Text))
}

var plainTastes = phrase.New(`i have? do_not|never|no_longer|used_to|much|can_not|always? like|love|enjoy|prefer|hate|dislike|adore|loved|stand`,
	`i be|have_been not? a|an? big|huge? fan|into`, `for me $`)

var ownVerdicts = phrase.New(`not|no_longer appeal|resonate|click with|to me`, `not my thing|cup_of_tea`)

// namesTaste reports whether the statement plainly likes or dislikes something that it names.
func (s Statement) namesTaste() bool {
	if len(s.Claim.Parts) == 0 || s.Claim.Kind != memory.KindPreference || listener.In(s.Words) {
		return false
	}
	words := adverbs.Remove(s.Words)
	return !s.Facet() && (plainTastes.Has(words, 0) || ownVerdicts.In(words) || !s.Claim.Has(claim.Taste) && !ownSubject.Has(words, 0))
}

// endsTaste reports whether the statement says that a liking or a dislike, which it names, is over.
func (s Statement) endsTaste() bool {
	return !s.Facet() && slices.ContainsFunc(s.Claim.Parts, func(p claim.Part) bool { return p.Sort == claim.Taste && p.Ends }) && !s.Dangles()
}

var listings = phrase.New(`to|on|from|off my|our .. list|watchlist|wishlist|favorites|favourites`)

// lists reports whether the statement puts something on a list of the speaker's, or takes it off.
func (s Statement) lists() bool {
	return listings.In(s.Words) && !ownSubject.Has(s.Words, 0) && (s.Claim.Aims() || s.Claim.Ends()) && !s.Dangles()
}

// Facet reports whether the statement likes or dislikes only some side of a
// thing that it does not name: "I love the pacing", "I love how he writes".
func (s Statement) Facet() bool {
	i := slices.IndexFunc(s.Claim.Parts, func(p claim.Part) bool { return p.Sort == claim.Taste })
	if i < 0 {
		return false
	}
	object := s.Claim.Parts[i].Object
	if len(claim.Topic(object)) == 0 || facets.Has(object, 0) {
		return true
	}
	if s.Claim.Parts[i].Former {
		return false
	}
	head := object[:min(len(object), 6)]
	return (head.Is(0, "the") && !head.Is(1, "idea") || head.Is(1, "the", "all", "its", "their") && !head.Is(0, "to")) && !slices.ContainsFunc(head, func(w phrase.Word) bool { return w.Name() || w.Number() })
}

// Reason reports whether the statement reads as why the speaker likes something just
// named: a liking for a long-winded activity, with no name and no "also" in it.
func (s Statement) Reason() bool {
	if len(s.Claim.Parts) == 0 || additions.In(s.Words) {
		return false
	}
	part := s.Claim.Parts[0]
	return part.Sort == claim.Taste && !part.Ends && len(part.Object) > 3 && strings.HasSuffix(part.Object[0].Text, "ing") &&
		!slices.ContainsFunc(part.Object, phrase.Word.Name)
}

var (
	additions = phrase.List(`also too as_well`)
	tentative = phrase.New(`thinking of|about`, `considering|debating|toying|tempted|wonder|curious|intrigued`, `interested in how|learning|hearing|the`, `looking for|into|to`)
	moments   = phrase.New(`today|tonight|later`, `right now`, `this morning|afternoon|evening`, `for breakfast|lunch|dinner`, `about|off to`)
	emotions  = phrase.New(`grateful|thankful|blessed|lucky|proud|excited|thrilled|glad|inspired|inspiring|motivated|cherish`, `make|made|remind|reminded|give|gave me|us`)
)

// Passing reports whether the statement is worded like a feeling or an idle thought.
func (s Statement) Passing() bool { return emotions.In(s.Words) || tentative.In(s.Words) }

// Features describes the statement's grammar to the classifier, each as 0 or 1.
func (s Statement) Features() []float32 {
	c := s.Claim
	var first claim.Part
	if len(c.Parts) > 0 {
		first = c.Parts[0]
	}
	words := adverbs.Remove(s.Words)
	flags := []bool{
		s.Worth >= Likely, s.Worth <= Reaction, firstPerson.In(words), words.Is(0, "i"), words.Is(0, "my", "our"),
		listener.In(words), opinions.Has(words, 0), claim.MentionsRelation(words), c.Has(claim.Taste), c.Ends(),
		first.Past, first.Wish, s.Facet(), s.Dangles(), len(claim.Topic(words)) < 2,
		slices.ContainsFunc(words, phrase.Word.Name), slices.ContainsFunc(words, phrase.Word.Number),
		tentative.In(words), moments.In(words), emotions.In(words),
	}
	features := make([]float32, len(flags))
	for i, set := range flags {
		if set {
			features[i] = 1
		}
	}
	return features
}
