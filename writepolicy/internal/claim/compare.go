package claim

import (
	"slices"
	"strings"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy/internal/phrase"
)

// Clash says how surely a later claim contradicts an earlier one, and how.
type Clash struct {
	Clear bool
	How   How // empty when the two hold together
}

// How is a way in which claims clash.
type How string

// The ways.
const (
	NewValue How = "same-key"
	Reversal How = "reversal"
	Ending   How = "ending"
	Revision How = "revision"
)

func (c Clash) or(other Clash) Clash {
	if c.How == "" || other.Clear && !c.Clear {
		return other
	}
	return c
}

// Repeats reports whether the claims assert the same, no more and no less.
// Words may come in another order only if reorder is set and order carries no meaning.
func (c Claim) Repeats(other Claim, reorder bool) bool {
	if len(c.signature) == 0 || !namesAgree(c.words, other.words) || !namesAgree(other.words, c.words) {
		return false
	}
	if slices.Equal(c.signature, other.signature) {
		return true
	}
	return reorder && len(c.words) <= maxWords && len(c.Parts) == 1 && len(other.Parts) == 1 &&
		c.signature.same(other.signature) && !c.ordered() && !other.ordered()
}

// namesAgree catches names that stemming would confuse, such as Daniela and Daniel's.
func namesAgree(words, others phrase.Words) bool {
	spelled := make(map[string]bool, len(others))
	for _, other := range others {
		spelled[other.Text] = true
	}
	return !slices.ContainsFunc(words, func(w phrase.Word) bool {
		return w.Name() && !spelled[w.Text] && !w.Number() && !functionWords.Has(phrase.Words{w}, 0) && w.Text != "user"
	})
}

var directions = phrase.List(`to than over from before after not instead into then`)

func (c Claim) ordered() bool {
	values := 0
	for _, word := range c.words {
		if word.Capital && word.Text != "i" && !functionWords.Has(phrase.Words{word}, 0) || word.Number() {
			values++
		}
	}
	return values > 1 || directions.In(c.Parts[0].Object)
}

// Clashes compares the claim with an earlier one about the same subject.
// Only the keys that singleValued accepts count as single-valued.
func (c Claim) Clashes(earlier Claim, singleValued func(key string) bool) Clash {
	if len(c.which) > 0 && len(earlier.which) > 0 && !c.which.Shares(earlier.which) {
		return Clash{}
	}
	var clash Clash
	for _, now := range c.Parts {
		for _, then := range earlier.Parts {
			switch {
			case now.fills() && now.Key == then.Key && then.fills():
				if found := c.newValue(now, then); singleValued(now.Key) {
					clash = clash.or(found)
				} else if now.Custom && found.How != "" && (c.Change || isNamed(now.Object) || now.Object[0].Number()) {
					clash = clash.or(Clash{Clear: c.Change, How: Revision})
				}
			case now.Negative != then.Negative:
				clash = clash.or(c.opposes(now, then))
			}
		}
	}
	if clash.How == "" {
		clash = c.revises(earlier)
	}
	// A user may have two sons, so only a name or a word of change shows that this is the same one.
	if !Sole(c.Subject) && !c.Change && !c.Ends() && !c.which.Shares(earlier.which) {
		clash.Clear = false
	}
	return clash
}

func (c Claim) newValue(now, then Part) Clash {
	value, old := terms(now.Object), terms(then.Object)
	if now.Key == "home" {
		value, old = terms(districts.Remove(now.Object)), terms(districts.Remove(then.Object))
	}
	narrows := value.within(old) || old.within(value)
	if value.same(old) || narrows && now.Key != "home" {
		return Clash{}
	}
	unsure := now.Loose && c.Subject == "" || now.Key == "home" && regions.In(now.Object) != regions.In(then.Object)
	return Clash{Clear: c.Change || !unsure, How: NewValue}
}

// opposes compares an assertion with a denial.
func (c Claim) opposes(now, then Part) Clash {
	yes, no := now, then
	if now.Negative {
		yes, no = then, now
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
		return opposedTastes(now, then, how)
	}
	switch {
	case !denied.within(held) || !heads(denied, yes.Object):
		return Clash{}
	case denied.same(held):
		return Clash{Clear: true, How: how}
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
	holdings   = phrase.List(`have own rent ride drive work bought got dating married`)
	keyNouns   = map[string]*phrase.Set{
		"vehicle": phrase.List(`car vehicle`), "employer": phrase.List(`job company`), "job": phrase.List(`job`),
	}
)

func takesObject(predicate phrase.Words) bool {
	return len(predicate) > 1 && !notObjects.Has(predicate, 1)
}

// applies reports whether the denial p is of a sort that can undo the assertion.
func (p Part) applies(yes Part) bool {
	switch p.Sort {
	case Taste:
		return yes.Sort == Taste || yes.Wish && p.Ends
	case Parted:
		return yes.Key != "" || yes.Sort == Plain && holdings.Has(yes.Object, 0)
	case Closed:
		return yes.Sort == Plain && yes.Key == ""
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
	default:
		return Topic(p.Object)
	}
}

var posts = phrase.New(`job|position|role|working at|with|for`, `living in`)

func opposedTastes(now, then Part, how How) Clash {
	object, old := now.about(), then.about()
	a, b := medium(now.Object), medium(then.Object)
	switch {
	case a != "" && b != "" && a != b:
		return Clash{}
	case object.same(old):
		return Clash{Clear: true, How: how}
	case now.Ends && owner(then.Object).within(object) && allNames(object, now.Object):
		return Clash{Clear: true, How: how}
	case object.within(old) && heads(object, then.Object):
		return Clash{Clear: now.Ends && !listsOthers(object, then.Object), How: how}
	case old.within(object) && heads(old, now.Object) && now.Ends:
		return Clash{Clear: listsOthers(old, now.Object) || isNamed(then.Object), How: how}
	}
	return Clash{}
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
		if len(terms(next)) == 0 || word.Name() || genericWords.Has(next, 0) || medium(next) != "" || notObjects.Has(next, 0) ||
			i == 0 && habits.Has(words, 0) || strings.HasSuffix(next[0].Text, "ly") {
			return true
		}
	}
	return false
}

var habits = phrase.List(`smoke vape run drink play work swim cycle teach coach volunteer drive study gamble`)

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
		if item := terms(words[start:i]); len(item) > 0 && !item.Shares(these) {
			return true
		}
		start = i + 1
	}
	return false
}

// revises recognizes the same statement with another number or name in it.
func (c Claim) revises(earlier Claim) Clash {
	if len(c.Parts) == 0 || len(earlier.Parts) == 0 || len(c.words) > maxWords || len(earlier.words) > maxWords {
		return Clash{}
	}
	now, then := c.Parts[0], earlier.Parts[0]
	if now.Past || then.Past || now.Negative != then.Negative || now.Sort != Plain || then.Sort != Plain || now.Key != "" {
		return Clash{}
	}
	frame, values := now.split()
	oldFrame, oldValues := then.split()
	sameTopic := now.topic.same(then.topic)
	switch {
	case len(now.topic) > 0 && !sameTopic:
	case sameTopic && c.Change && !terms(now.Object).within(terms(then.Object)) && (len(values) > 0) == (len(oldValues) > 0):
		return Clash{Clear: len(values) > 0, How: Revision}
	case len(values) == 0 || len(oldValues) == 0 || values.within(oldValues) || oldValues.within(values) || !frame.same(oldFrame):
	case sameTopic || c.Change || countOnly(now.Object) || c.Kind == earlier.Kind && c.Kind == memory.KindDecision:
		return Clash{Clear: c.Change && (countOnly(now.Object) || insteads.In(c.words)), How: Revision}
	}
	return Clash{}
}

var insteads = phrase.List(`instead correction meant switched changed`)

// split separates the names and numbers of a part from the words around them.
func (p Part) split() (frame, values Terms) {
	for _, word := range changeCues.Remove(p.Object) {
		if word.Number() || word.Name() {
			values = append(values, stem(word))
		} else {
			frame = append(frame, terms(phrase.Words{word})...)
		}
	}
	return frame, values
}

func countOnly(words phrase.Words) bool { return !isNamed(words) }
