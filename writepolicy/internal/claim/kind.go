package claim

import (
	"slices"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy/internal/phrase"
)

var (
	imperatives = phrase.List(`answer reply respond use write keep give show include add put call address refer speak talk
		ask check run send format explain avoid be make mention suggest recommend assume start end sign cite list
		remind tell treat prefer skip leave commit push deploy delete touch change modify edit book schedule contact
		email text translate convert round apologize apologise share bring stick default do confirm warn let wrap
		log merge order provide reach spell stop`)
	standingOpeners = phrase.New(`always|never
		do not ever
		make sure to|you always|never
		remember to always|never
		you should|must|can|will always|never
		i want|need|would_like you to always|never`)
	standingPhrases = phrase.New(`from now|here on
		going|moving forward
		in the? future
		henceforth
		by default
		at all times
		whenever|every_time|any_time|anytime|each_time i|you|we
		when i ask|say|send|paste|mention
		in|for all|every|future|any .. answer|reply|response|message|conversation|chat`)
	aboutReplies = phrase.New(`keep|make your? answers|replies|responses
		do_not|stop use|using|add|adding emoji|jargon|bullet
		stop calling|apologizing|apologising|suggesting|recommending
		do not call me`)
	addressed = phrase.New(`you should|must|can|may|need_to|will`, `i want|need|would_like|prefer you to?`, `can|could|would you`)
	sayings   = phrase.New(`never|always mind|give_up|say_never|stop|be_afraid|let_*_tell|let_anyone|remember|keep_*_up`)
	proposes  = phrase.New(`let us go|stick with
		the|our final? decision be|was|:
		decision :
		it be|was|have_been decided|agreed|settled
		the team have? decided|agreed|chose`)
	// workings tell how a team or a system works, which is nobody's profile.
	workings = phrase.New(`we do_not|never|always|only|now? use|deploy|run|ship|release|host|store|build|test|follow|target|support|require|merge|squash
		we switched|migrated|upgraded
		our|my .. api|app|service|server|database|repo|repository|codebase|backend|frontend|stack|ci|pipeline|cluster|project|build|test|branch|code|team`)
	toolings = phrase.New(`i always|only|mostly|never|do_not? use|code|indent`, `my editor|shell|os|ide|terminal|browser`)
	outlooks = phrase.New(`my|our goal|dream|plan|aim|target|ambition`)
)

func (c *Claim) settleKind(words phrase.Words) {
	words = preambles.Skip(words)
	key := c.Key()
	switch {
	case isInstruction(words) || key == "nickname" && !words.Is(0, "my") && c.Subject == "":
		c.Kind, c.Standing = memory.KindInstruction, true
	case key == "reply_language" && !words.Is(0, "i", "we", "my"):
		c.Kind = memory.KindInstruction
	case c.Kind == memory.KindDecision || proposes.In(words):
		c.Kind = memory.KindDecision
	case c.Has(Taste) || banned.In(words) || words.Is(0, "no") && words.Is(len(words.Trim())-1, "me"):
		c.Kind = memory.KindPreference
	case c.Subject == "" && workings.Has(words, 0):
		c.Kind = memory.KindKnowledge
	case c.Subject == "" && toolings.Has(words, 0):
		c.Kind = memory.KindPreference
	case c.Kind == memory.KindKnowledge && imperatives.Has(negations.Skip(auxiliaries.Skip(words)), 0) && !copulas.In(words):
		c.Kind = memory.KindInstruction
	}
}

func isInstruction(words phrase.Words) bool {
	if sayings.Has(words, 0) {
		return false
	}
	if end, ok := standingOpeners.At(words, 0); ok {
		return imperatives.Has(words, end) && words[end].Text == words[end].Base || words.Is(end, "address")
	}
	if aboutReplies.Has(words, 0) {
		return true
	}
	if !standingPhrases.In(words) {
		return false
	}
	for i := range words {
		opensPhrase := i == 0 || words[i-1].Mark() || words.Is(i-1, "on", "forward", "future", "always", "never", "not")
		if opensPhrase && (imperatives.Has(words, i) && words[i].Text == words[i].Base && !words.Is(i-2, "i", "we") || addressed.Has(words, i)) {
			return true
		}
	}
	return false
}

// Aims reports whether the claim is of a goal or a plan.
func (c Claim) Aims() bool {
	return outlooks.In(c.words) || slices.ContainsFunc(c.Parts, func(p Part) bool { return p.Wish })
}

var (
	dangers    = phrase.List(`allergic allergy anaphylaxis anaphylactic epipen intolerant intolerance celiac coeliac`)
	milestones = phrase.List(`married engaged divorced born birth died passed_away graduated retired promoted hired adopted
		grew_up raised moved wedding pregnant`)
)

// Vital reports whether forgetting the claim could do harm.
func (c Claim) Vital() bool { return c.Kind != memory.KindKnowledge && dangers.In(c.words) }

// Milestone reports whether the claim tells of an event that shapes a life.
func (c Claim) Milestone() bool { return milestones.In(c.words) }
