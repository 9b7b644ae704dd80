package claim

import (
	"slices"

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
	if a, b := c.label(), earlier.label(); a != "" && b != "" && a != b {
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
			case now.fulfils(then):
				clash = clash.or(Clash{Clear: true, How: Ending})
			case now.Negative != then.Negative:
				found := c.opposes(now, then)
				found.Clear = found.Clear && !now.unsure
				clash = clash.or(found)
			}
		}
	}
	if c.retargets(earlier) {
		clash = clash.or(Clash{Clear: true, How: Revision})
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

var labelEnds = phrase.List(`be was have now :`)

// label returns the number that says which thing a note is about: the 2 of "node 2 has 8 cores".
func (c Claim) label() string {
	for i := 1; i < min(len(c.words), maxWords); i++ {
		if c.words[i].Number() && len(terms(c.words[i-1:i])) > 0 && labelEnds.Has(c.words, i+1) && i+2 < len(c.words) && !c.words[i+2].Mark() && !speakers.In(c.words[:i]) {
			return stem(c.words[i])
		}
	}
	return ""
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
		return Clash{Clear: len(values) > 0 && (frame.within(oldFrame) || oldFrame.within(frame)), How: Revision}
	case len(values) == 0 || len(oldValues) == 0 || values.within(oldValues) || oldValues.within(values) || !frame.same(oldFrame):
	case sameTopic || c.Change || countOnly(now.Object) || c.Kind == memory.KindDecision && earlier.Kind == memory.KindDecision:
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
