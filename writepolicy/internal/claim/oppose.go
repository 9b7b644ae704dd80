package claim

import (
	"slices"
	"strings"
	"unicode"

	"github.com/carryover-memory/carryover/writepolicy/internal/phrase"
)

// opposes compares an assertion with a denial.
func (c Claim) opposes(now, then Part) Clash {
	yes, no := now, then
	if now.Negative {
		yes, no = then, now
	}
	if now.Negative && then.Sort == Taste && now.forgoes() {
		now.Sort, now.Object = Taste, objectEnds.Before(now.Object[partakingEnd(now.Object):])
		no = now
	}
	if yes.Past || no.Past || yes.aside || no.aside || !no.applies(yes) {
		return Clash{}
	}
	how := Reversal
	if now.Ends {
		how = Ending
	}
	if no.endsKey(yes) {
		return Clash{Clear: now.Negative, How: how}
	}
	denied, held := no.about(), yes.about()
	if no.Sort == Taste && yes.Sort == Taste {
		now.Ends = now.Ends || c.Change
		return opposedTastes(now, then, how)
	}
	switch {
	case !denied.within(held) || len(denied) == 1 && len(held) > 1 && unicode.IsDigit(rune(denied[0][0])) || !heads(denied, yes.Object):
		return Clash{}
	case denied.same(held):
		return Clash{Clear: true, How: how}
	case no.Sort == Plain && !sameVerb(no.Object, yes.Object), no.Sort == Parted && yes.Key == "" && !denied.within(terms(yes.Object[1:])):
		return Clash{}
	case !now.Negative:
		return Clash{Clear: c.Change, How: how}
	}
	vague := len(denied) == 1 && no.Sort == Plain && !no.Ends || manySenses.Has(no.Object, 0) && len(terms(no.Object)) == 1 && takesObject(yes.Object)
	return Clash{Clear: !vague && !listsOthers(denied, yes.Object), How: how}
}

var (
	districts  = phrase.List(`central downtown north_of south_of east_of west_of northern southern city area`)
	manySenses = phrase.List(`run running drink drinking play playing work working go going`)
	notObjects = phrase.List(`every # daily on in at a most twice three each regularly`)
	holdings   = phrase.List(`have own rent ride drive work bought got dating married a_member belong`)
	reverts    = phrase.New(`went|gone|switched|changed|moved back|over? to`)
	keyNouns   = map[string]*phrase.Set{
		"vehicle": phrase.List(`car vehicle`), "employer": phrase.List(`job company`), "job": phrase.List(`job`),
	}
)

const partaking = `watch|watching|read|reading|eat|eating|listen_to|listening_to|put_on|reach_for|bother_with|feeling`

var partakes = phrase.New(partaking)

func partakingEnd(predicate phrase.Words) int {
	end, _ := partakes.At(predicate, 0)
	return end
}

// forgoes recognizes "I don't watch westerns any more", which ends a taste as well as a habit.
func (p Part) forgoes() bool {
	return p.Sort == Plain && p.Ends && !p.Former && partakingEnd(p.Object) > 0
}

// sameVerb also lets "no meat" deny "I eat meat".
func sameVerb(denial, assertion phrase.Words) bool {
	return stem(denial[0]) == stem(assertion[0]) || denial[0].Base == assertion[0].Base || consumes.Has(assertion, 0)
}

func takesObject(predicate phrase.Words) bool {
	return len(predicate) > 1 && !notObjects.Has(predicate, 1)
}

// applies reports whether the denial p is of a sort that can undo the assertion.
func (p Part) applies(yes Part) bool {
	// "By train, not car" denies nothing about owning a car.
	if chosen := p.beside; chosen != nil {
		alike := chosen.Sort == Taste && yes.Sort == Taste || terms(chosen.Object).Shares(terms(yes.Object))
		return alike && !chosen.Past || reverts.Has(chosen.Object, 0)
	}
	switch p.Sort {
	case Taste:
		return yes.Sort == Taste || p.Ends && (yes.Wish || partakingEnd(yes.Object) > 0)
	case Parted:
		return yes.Key != "" || yes.Sort == Plain && holdings.Has(yes.Object, 0)
	case Closed:
		return yes.Sort == Plain && yes.Key == "" && (yes.Wish || terms(chores.Remove(p.Object)).within(terms(yes.Object)))
	case Plain:
		return yes.Sort == Plain && p.Wish == yes.Wish && (p.Key == yes.Key || p.Key == "")
	default:
		return true
	}
}

// endsKey recognizes "I sold my car", which ends a vehicle without naming it.
func (p Part) endsKey(yes Part) bool {
	nouns := keyNouns[yes.Key]
	return nouns != nil && p.Sort != Plain && p.Sort != Taste && nouns.In(p.Object) && len(terms(p.Object)) == 1
}

// about returns the terms by which a part is compared with its opposite.
func (p Part) about() Terms {
	switch p.Sort {
	case Plain:
		return terms(p.Object)
	case Dropped, Parted:
		return Topic(posts.Remove(p.Object))
	case Closed:
		return Topic(chores.Remove(p.Object))
	default:
		return Topic(p.Object)
	}
}

var chores = phrase.New(`task|item $`)

var posts = phrase.New(`job|position|role|working at|with|for`, `living in`, `lesson|class $`)

func opposedTastes(now, then Part, how How) Clash {
	object, old := now.about(), then.about()
	a, b := medium(now.Object), medium(then.Object)
	switch {
	case a != "" && b != "" && a != b:
		return Clash{}
	case object.same(old):
		// "Cooking shows" are not cooking, though "jazz music" is jazz.
		return Clash{Clear: a == b || a+b != "show" && a+b != "game" || isNamed(then.Object), How: how}
	case now.Ends && owner(then.Object).within(object) && allNames(object, now.Object):
		return Clash{Clear: true, How: how}
	case object.within(old) && heads(object, then.Object):
		return Clash{Clear: now.Ends && !listsOthers(object, then.Object), How: how}
	case old.within(object) && heads(old, now.Object) && now.Ends:
		return Clash{Clear: !narrows(now.Object, old) && (now.Former || now.inherited || activity(now.Object) || listsOthers(old, now.Object) || isNamed(then.Object)), How: how}
	case now.Ends && (core(now.Object).same(core(then.Object)) || len(old) > 1 && core(then.Object).within(object) && len(core(then.Object)) > 1):
		return Clash{Clear: now.Former && !narrows(now.Object, core(then.Object)) && !restricts.In(then.Object), How: how}
	}
	return Clash{}
}

var (
	coreEnds  = phrase.New(`that|who|where|for|because|,|and_how|and_the|and_all|in|on|at|with|from`)
	restricts = phrase.New(`in|at|on|from|with|without|before|after|during the|a|an? *`)
)

// activity recognizes "wandering around markets", which is as good as "markets".
func activity(object phrase.Words) bool {
	return strings.HasSuffix(object[0].Text, "ing") && object.Is(1, "around", "through", "about", "to", "in", "at", "into")
}

// core returns the first phrase of an object that names something: the "war" of "books about war that I read at school".
func core(object phrase.Words) Terms {
	for len(object) > 0 {
		head := object[:1+len(coreEnds.Before(object[1:]))]
		if found := terms(specific(head)); len(found) > 0 {
			return found
		}
		object = object[len(head):]
	}
	return nil
}

// narrows reports whether an object is only some of the thing: "Paris traffic", "coffee in the evening".
func narrows(object phrase.Words, thing Terms) bool {
	last := -1
	for i, word := range object {
		if slices.Contains(thing, stem(word)) {
			last = i
		}
	}
	rest := object[last+1:]
	if end, ok := restricts.At(rest, 0); ok {
		return len(terms(specific(rest[:end]))) > 0 && !isNamed(object[:last+1])
	}
	return len(rest) > 0 && !rest[0].Name() && !coreEnds.Has(rest, 0) && !classNouns.Has(rest, 0) && !strings.HasSuffix(rest[0].Text, "ly") && len(terms(specific(rest[:1]))) > 0
}

func allNames(these Terms, words phrase.Words) bool {
	return these.within(terms(slices.DeleteFunc(slices.Clone(words), func(w phrase.Word) bool { return !w.Name() })))
}

// owner returns the "Le Guin" of "Le Guin's prose".
func owner(words phrase.Words) Terms {
	end := slices.IndexFunc(words, func(w phrase.Word) bool { return w.Text == "'s" })
	if end < 1 || !words[end-1].Capital {
		return nil
	}
	return Topic(words[:end])
}

// heads reports whether a lone term ends a noun phrase of words, or is a name:
// "coffee" heads "iced coffee" but not "coffee ice cream". A verb heads its predicate.
func heads(these Terms, words phrase.Words) bool {
	if len(these) > 1 {
		return true
	}
	for i, word := range words {
		if !slices.Contains(these, stem(word)) {
			continue
		}
		next := words[i+1 : min(i+2, len(words))]
		if len(terms(next)) == 0 || word.Name() || genericWords.Has(next, 0) || classNouns.Has(next, 0) || medium(next) != "" || notObjects.Has(next, 0) ||
			i == 0 && habits.Has(words, 0) || strings.HasSuffix(next[0].Text, "ly") {
			return true
		}
	}
	return false
}

// classNouns add little to the word before them, though they can name a topic themselves.
var classNouns = phrase.List(`climate weather fiction era period culture scene setting`)

var habits = phrase.List(`smoke vape run drink play work swim cycle teach coach volunteer drive study gamble`)

// joinsAdjectives recognizes the comma between two adjectives: "cold, wet winters".
func joinsAdjectives(words phrase.Words, i int) bool {
	rest := words[min(i+1, len(words)):]
	return i == 1 && words.Is(i, ",") && !words[0].Capital && len(rest) == 2 && !rest.Is(0, "and", "or")
}

// listsOthers reports whether words list something besides these, which ending them all would lose.
func listsOthers(these Terms, words phrase.Words) bool {
	start := 0
	for i := 0; i <= len(words); i++ {
		if words.Is(i, "'s") || words.Is(i, "in", "with", "for", "on") && terms(words[:i]).Shares(these) {
			return false
		}
		if i < len(words) && !words.Is(i, "and", "or", ",") {
			continue
		}
		if item := terms(specific(words[start:i])); len(item) > 0 && !item.Shares(these) && !joinsAdjectives(words, i) {
			return true
		}
		start = i + 1
	}
	return false
}
