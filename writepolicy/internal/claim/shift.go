package claim

import (
	"slices"

	"github.com/carryover-memory/carryover/writepolicy/internal/phrase"
)

// People end a taste in endless ways, but build them from few pieces: a word of
// feeling, a word of decline or denial, and a word that sets now against then.
const (
	feelings = "love|passion|interest|enthusiasm|fondness|affection|appetite|taste|liking|fascination|obsession|admiration|" +
		"appreciation|excitement|enjoyment|craving|preference|appeal|charm|magic|allure|novelty|thrill|spark|joy|shine|luster|lustre|attraction|pull"
	faults = "boring|dull|tedious|repetitive|awful|terrible|annoying|overrated|unbearable|exhausting|disgusting|stale|tiresome|dated|" +
		"predictable|bland|grating|draining|depressing|pretentious|formulaic|unappealing|uninteresting|overwhelming|hollow|less_*|too_*"
)

var (
	// feelingFor opens "my fondness for opera" and "the charm of opera".
	feelingFor = phrase.New(`the|my|our|that? old|early|initial|former? ` + feelings + ` for|of|in|with`)
	declines   = phrase.New(`faded|fading|waned|waning|cooled|cooling|dwindled|dwindling|diminished|dimmed|ebbed|evaporated|vanished|fizzled|died|gone|passed|dropped|declined|lessened|disappeared|ended
		worn|wore|wearing off|thin
		run|ran its course
		not what it`)
	// palls follow the thing that has stopped pleasing.
	palls = phrase.New(`lost|losing its|their|his|her|the|some_of_its|some_of_their .. ` + feelings + `|me
		lost me
		put me off
		stopped interesting|exciting|moving|thrilling|appealing_to|working_for me
		dropped|fallen|slipped out_of|off|from my favorites|favourites
		bore|bored|annoy|irritate|exhaust|depress|tire|drain me
		leave|left me cold
		grate|grating|wearing on me
		a thing of the past
		fallen|fell out of favor|favour
		run|ran its|their course
		worn|wore thin
		and i have? drifted|grown|parted
		more? of? a chore`)
	faulted = phrase.New(`be|feel|seem|sound|become|became|got|gotten|grown|getting a_little|kind_of|rather|so? ` + faults)
	// pleases are what a thing does to someone who likes it.
	pleases = phrase.New(`me|` + feelings + `|fun|enjoyable|appealing|interesting|exciting|resonate|excite|hit_the_same
		my attention|thing|cup|style|scene|favorite|go_to
		i enjoy|like|love|care|be_into`)
	// thens set now against an earlier time.
	thens = phrase.New(`anymore|now|nowadays|lately|become|became|gotten|grown
		any more|longer
		no longer
		these days
		at this point
		like|as before
		like|as|way i|it|they|he|she once|used|did|was`)
	denials   = phrase.List(`not no_longer never hardly barely rarely`)
	verbGroup = phrase.List(`be was have do did has had will can now kind_of sort_of rather somewhat slowly gradually largely all started starting to`)
	persists  = phrase.List(`still also even_more than_ever`)
)

// shifted reads a clause whose subject is a thing that has stopped pleasing, or the feeling for it.
func shifted(words phrase.Words, owned bool) (Part, bool) {
	lapsed := func(object phrase.Words) (Part, bool) {
		object = objectEnds.Before(subjectEnds.Before(adverbials.Skip(object)))
		for len(object) > 1 && verbGroup.Has(object, len(object)-1) {
			object = object[:len(object)-1]
		}
		return Part{Sort: Taste, Negative: true, Ends: true, Object: object}, len(object) > 0
	}
	if end, ok := feelingFor.At(words, 0); ok {
		if thing := declines.Before(words[end:]); len(thing) < len(words)-end && !denials.In(thing) {
			return lapsed(thing)
		}
	}
	if owned { // a complaint about "my job" ends no taste
		return Part{}, false
	}
	if start, end, ok := denials.Find(words); ok {
		if rest := words[end:]; thens.In(words) && pleases.In(rest) && !palls.In(rest) && !declines.In(rest) && !faulted.In(words) {
			return lapsed(words[:start])
		}
		return Part{}, false
	}
	if start, _, ok := palls.Find(words); ok {
		return lapsed(words[:start])
	}
	if start, _, ok := faulted.Find(words); ok && thens.In(words) && (pleases.In(words[start:]) || words.Is(start, "feel", "seem", "sound")) {
		part, ok := lapsed(words[:start])
		part.unsure = !pleases.In(words[start:]) // a complaint may be about today only
		return part, ok
	}
	return Part{}, false
}

var subjectEnds = phrase.New(`, once|which|a|an|my`)

// pastFeelings name an ended taste in passing: "a change from my old love of opera".
var pastFeelings = phrase.New(`from|than|over|unlike|replaced|replacing my old|former|previous|earlier|past ` + feelings + ` for|of|in|with`)

// reconsider rereads the first part in the light of a later one. "I was a fan of
// opera" and "I used to binge thrillers" end a taste when a new one follows.
func (r *reader) reconsider(part Part) {
	c := r.claim
	if len(c.Parts) == 0 || !c.Change && !thens.In(c.words) && !part.Negative || persists.In(c.words) {
		return
	}
	old := &c.Parts[len(c.Parts)-1]
	reaffirms := part.Sort == Taste && part.Negative == old.Negative && part.about().Shares(old.about())
	switch {
	case old.Sort == Taste && old.bygone && !old.Former && r.contrasts && (part.Sort == Taste || part.Negative || part.aside || len(terms(part.Object)) == 0) && !reaffirms:
		old.Former, old.Ends, old.Negative = true, true, !old.Negative
	case old.Sort == Plain && old.Former && old.Key == "" && (part.Sort == Taste || part.Negative && len(terms(part.Object)) == 0):
		end, ok := enthusings.At(old.Object, 0)
		if !ok {
			return
		}
		liked := Part{Sort: Taste, Former: true, Ends: true, Negative: old.Negative, Object: objectEnds.Before(amounts.Skip(old.Object[end:]))}
		if part.Negative || !part.about().Shares(liked.about()) {
			c.Parts = append(c.Parts, liked)
		}
	}
}

var (
	enthusings = phrase.New(partaking, `excited|serious|obsessive|nuts|rave|gush about|over`, `look|live forward_to|for`, `binge|collect|follow|seek_out`)
	amounts    = phrase.New(`a? lot|ton|load of`, `anything|everything about|by|with`)
)

var (
	// pasts are the irregular forms of the verbs that tasks are usually worded with.
	pasts = map[string]string{
		"bought": "buy", "sent": "send", "paid": "pay", "wrote": "write", "written": "write", "made": "make", "took": "take",
		"taken": "take", "got": "get", "saw": "see", "seen": "see", "sold": "sell", "gave": "give", "given": "give",
		"met": "meet", "spoke": "speak", "spoken": "speak", "told": "tell", "found": "find", "built": "build", "did": "do", "done": "do",
	}
	justNow     = phrase.New(`already|yesterday|today|earlier|(|,`, `this morning|afternoon|evening|week`, `last night|week`)
	taskDetails = phrase.New(`about|by|before|tomorrow|today|tonight|soon|(|,`, `this|next *`)
)

// fulfils reports whether p tells that the very thing planned has been done.
func (p Part) fulfils(plan Part) bool {
	if !plan.Wish || plan.Negative || plan.Sort != Plain || p.Wish || p.Negative || p.Former || len(p.Object) < 2 {
		return false
	}
	deed := slices.Clone(justNow.Before(p.Object))
	if deed.Is(0, "have") {
		deed = deed[1:]
	}
	if len(deed) < 2 || len(plan.Object) < 2 {
		return false
	}
	if last := len(deed) - 1; regularPast(deed[last].Text) && !regularPast(deed[0].Text) { // "Form signed"
		deed = append(deed[last:], deed[:last]...)
	}
	if verb := pasts[deed[0].Text]; verb != "" {
		deed[0] = phrase.Word{Text: verb, Base: verb}
	} else if !regularPast(deed[0].Text) {
		return false
	}
	done := terms(deed)
	return len(done) > 1 && stem(deed[0]) == stem(plan.Object[0]) &&
		(done.same(terms(plan.Object)) || done.same(terms(taskDetails.Before(plan.Object))))
}

var (
	targets     = phrase.List(`goal target budget limit quota aim aiming`)
	adjustments = phrase.List(`change changed changing raise raised raising lower lowered lowering bump bumped bumping increase increased
		increasing reduce reduced reducing cut cutting update updated updating adjust adjusted adjusting make new now`)
	wordsOfTargets = phrase.List(`let want would like need try trying up down from only`)
	measures       = phrase.List(`day week month year night daily weekly monthly yearly every per hour minute km mile dollar euro`)
)

// retargets recognizes a new figure for the same goal or budget.
func (c Claim) retargets(earlier Claim) bool {
	if !targets.In(c.words) || !adjustments.In(c.words) || !targets.In(earlier.words) && !earlier.Aims() || c.Ends() {
		return false
	}
	figures, what := figuresIn(c.words)
	oldFigures, old := figuresIn(earlier.words)
	return len(figures) > 0 && len(oldFigures) > 0 && !figures.within(oldFigures) && what.within(old)
}

// figuresIn separates the numbers of a goal from what it is about.
func figuresIn(words phrase.Words) (figures, about Terms) {
	for _, set := range []*phrase.Set{intensifiers, targets, adjustments, wordsOfTargets, measures} {
		words = set.Remove(words)
	}
	for _, word := range words {
		if word.Number() {
			figures = append(figures, stem(word))
		} else if word.Text != "$" {
			about = append(about, terms(phrase.Words{word})...)
		}
	}
	return figures, about
}
