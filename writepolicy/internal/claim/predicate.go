package claim

import (
	"slices"
	"strings"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy/internal/phrase"
)

// reader carries a claim's subject and objects from one clause to the next.
type reader struct {
	claim     *Claim
	settled   bool // the claim's subject is known
	contrasts bool // the statement has a "but"
}

func (r *reader) read(clause phrase.Words) {
	c, s := r.claim, findSubject(clause)
	if s.personal && !r.settled {
		c.Kind, c.Subject, c.which, r.settled = memory.KindProfile, s.name, s.which, true
		c.signature = append(c.signature, s.which...)
	} else if s.personal && s.name != c.Subject {
		c.signature = append(c.signature, terms(clause)...)
		return
	}
	c.signature = append(c.signature, terms(s.lead)...)
	part, said := r.parse(s)
	part.aside = len(c.Parts) > 0 && part.Sort != Taste && thirdParties.Has(adverbials.Skip(clause), 0)
	r.inherit(&part)
	r.succeed(&part)
	r.reconsider(part)
	c.signature = append(c.signature, part.marks()...)
	c.signature = append(c.signature, terms(said)...)
	c.Parts = append(c.Parts, part)
	if _, end, ok := pastFeelings.Find(clause); ok && !persists.In(c.words) {
		c.Parts = append(c.Parts, Part{Sort: Taste, Negative: true, Ends: true, Object: objectEnds.Before(clause[end:])})
	} else if _, end, ok := replaced.Find(s.rest); ok && !part.Negative {
		c.Parts = append(c.Parts, Part{Sort: Dropped, Negative: true, Ends: true, Object: objectEnds.Before(s.rest[end:]), beside: &part})
	} else if _, end, ok := outranks.Find(s.rest); ok && part.Sort == Taste && !part.Negative && c.Change {
		c.Parts = append(c.Parts, Part{Sort: Taste, Negative: true, Ends: true, Object: objectEnds.Before(s.rest[end:])})
	}
}

// parse returns what the clause asserts, and those of its words that the part's marks do not stand for.
func (r *reader) parse(s subject) (Part, phrase.Words) {
	if end, finds := findings.At(s.rest, 0); (finds && !s.rest.Is(end, "i", "myself", "how") || s.owns || !s.personal) && s.name == "" && !persists.In(r.claim.words) {
		if part, ok := shifted(s.rest[end:], s.owns); ok {
			return part, s.rest
		}
	}
	if s.owns {
		if part, rest, ok := ownedAttribute(s.rest); ok {
			part.Ends = part.Former || part.Negative && noLonger.In(s.rest)
			return part, rest
		}
	}
	if end, finds := findings.At(s.rest, 0); finds && !s.rest.Is(end, "i", "how") || s.owns || !s.personal {
		if part, said, ok := aboutThing(s.rest[end:]); ok {
			return part, said
		}
	}
	part, rest := r.predicate(s)
	if !s.personal && !r.settled && (part.Key != "" || part.Sort == Taste) {
		r.claim.Kind, r.settled = memory.KindProfile, true
	}
	part.Ends = part.Ends || part.Former || part.Negative && thens.In(s.rest)
	part.bygone = part.Sort == Taste && bygones.In(s.rest[:len(s.rest)-len(rest)])
	if part.Former && !slices.ContainsFunc(r.claim.words, func(w phrase.Word) bool { return w.Text == "still" }) {
		part.Negative = !part.Negative
	}
	return part, rest
}

var avoids = phrase.List(`avoid avoiding steer_clear steering_clear`)

var bygones = phrase.List(`was liked loved enjoyed adored preferred admired hated disliked`)

var noLonger = phrase.List(`anymore any_more any_longer no_longer now nowadays these_days lately`)

// predicate peels auxiliaries off the front until it meets a verb that it knows.
func (r *reader) predicate(s subject) (Part, phrase.Words) {
	var part Part
	words, copula := s.rest, false
	for len(words) > 0 {
		if rest, ok := part.frame(words, copula, s); ok {
			return part, rest
		}
		end, ok := r.peel(&part, words)
		if !ok {
			break
		}
		copula = words.Is(0, "be", "become", "became") || copula && words.Is(0, "not", "no", "now", "still", "kind", "sort", "so")
		words = words[end:]
	}
	part.Object = replaced.Before(words)
	if part.Negative && avoids.In(s.rest[:len(s.rest)-len(words)]) {
		part.Sort, part.Object, part.unsure = Dropped, objectEnds.Before(words), !thens.In(s.rest)
		if part.Former {
			part.Sort, part.unsure = Taste, false
		}
	}
	part.Past = len(words) > 0 && !copula && !part.Former && pastTense(words)
	if !s.personal || s.owns {
		if start, _, ok := copulas.Find(words); ok && start > 0 {
			part.topic = terms(changeCues.Remove(words[:start]))
			part.Negative = words.Is(start+1, "not", "no")
			part.Object = negations.Remove(part.Object)
		}
	}
	if part.Negative && consumes.Has(words, 0) && len(terms(words)) > 1 {
		words = words[1:]
	}
	return part, words
}

func (r *reader) peel(part *Part, words phrase.Words) (end int, ok bool) {
	if end, ok = negations.At(words, 0); ok {
		part.Negative = !part.Negative
		return end, true
	}
	if end, ok = formerly.At(words, 0); ok {
		part.Former = true
		return end, true
	}
	if end, ok = decides.At(words, 0); ok && !words.Is(end, "up", "my", "her", "him", "i") {
		r.claim.Kind = memory.KindDecision
		return end, true
	}
	if end, ok = wishes.At(words, 0); ok {
		part.Wish = true
		return end, true
	}
	if words.Is(0, "have") && (perfect.Has(words, 0) || auxiliaries.Has(words, 0)) || words.Is(0, "would", "was") && (likes.Has(words, 1) || fans.In(words) || words.Is(1, "not", "never") && likes.Has(words, 2)) || words.Is(0, "would") && words.Is(2, "call", "say") {
		return 1, true
	}
	if words.Is(0, "become", "became") || words.Is(0, "can") && words.Is(1, "not") && partakes.Has(words, 2) {
		return 1, true
	}
	return auxiliaries.At(words, 0)
}

// frame reads words that open with a verb of taste, of ending, or of an attribute.
func (p *Part) frame(words phrase.Words, copula bool, s subject) (rest phrase.Words, ok bool) {
	if rest, ok := p.attribute(words, copula, s); ok {
		return rest, true
	}
	if p.appraisal(words) {
		return words, true
	}
	if end, ok := overs.At(words, 0); ok && copula && s.personal && !s.owns && !p.Negative && end < len(words) && !notTastes.Has(words, end) {
		p.Sort, p.Negative, p.Ends, p.Object = Dropped, true, true, successors.Before(objectEnds.Before(words[end:]))
		return words[end:], true
	}
	if start, _, ok := fans.Find(words); ok && start > 1 && words.Is(0, "a", "an") {
		p.Sort, p.Object = Taste, degrees.Skip(words[1:start])
		if len(p.Object) > 0 {
			return p.Object, true
		}
	}
	for _, f := range frames {
		end, ok := f.verbs.At(words, 0)
		if !ok || f.sort != Taste && (p.Negative || p.Wish || p.Former) {
			continue
		}
		p.Sort, p.Negative, p.Ends = f.sort, p.Negative != f.negative, f.ends
		p.Object = objectEnds.Before(words[end:])
		if f.sort == Dropped || f.sort == Parted {
			p.Object = successors.Before(p.Object)
		} else if words.Is(end-1, "from") {
			p.Object = destinations.Before(p.Object)
		}
		return words[end:], true
	}
	return nil, false
}

// inherit gives "but I don't like it any more" the object of the clause before.
func (r *reader) inherit(part *Part) {
	parts := r.claim.Parts
	if len(parts) == 0 || part.Sort == Plain || len(part.Object) > 0 && !anaphors.Has(part.Object, 0) {
		return
	}
	for _, earlier := range slices.Backward(parts) {
		object := earlier.Object
		if earlier.Sort != Taste {
			object = mentioned(object)
		}
		if len(object) > 0 && !anaphors.Has(object, 0) {
			part.Object, part.inherited = object, earlier.Former
			return
		}
	}
}

// succeed reads whatever follows "I used to like Ada's books, but" as a liking, if it names somebody new.
func (r *reader) succeed(part *Part) {
	parts := r.claim.Parts
	if len(parts) != 1 || part.Sort != Plain || part.Negative || part.Key != "" || !isNamed(part.Object) {
		return
	}
	if old, name := parts[0], mentioned(part.Object); old.Sort == Taste && old.Former && old.Negative && !terms(name).Shares(terms(old.Object)) {
		part.Sort, part.Object, part.Past = Taste, name, false
	}
}

var aboutness = phrase.New(`mind|heart|opinion|feeling|view about|on|of|toward`, `lot of`)

// mentioned returns what a pronoun after the predicate stands for: its first name, or else its object.
func mentioned(predicate phrase.Words) phrase.Words {
	if start := slices.IndexFunc(predicate, phrase.Word.Name); start >= 0 {
		end := start
		for end < len(predicate) && predicate[end].Name() {
			end++
		}
		return predicate[start:end]
	}
	if _, end, ok := aboutness.Find(predicate); ok {
		return objectEnds.Before(predicate[end:])
	}
	return objectEnds.Before(predicate[min(1, len(predicate)):])
}

func pastTense(words phrase.Words) bool {
	return !lastingPasts.Has(words, 0) && (irregularPasts.Has(words, 0) || regularPast(words[0].Text))
}

func regularPast(verb string) bool {
	return len(verb) > 4 && strings.HasSuffix(verb, "ed") && !strings.HasSuffix(verb, "eed")
}

// marks stands in a signature for the wording that parsing took away.
func (p Part) marks() Terms {
	var marks Terms
	for mark, set := range map[string]bool{
		"=taste": p.Sort == Taste, "=closed": p.Sort == Closed, "=parted": p.Sort == Parted, "=not": p.Negative,
		"=former": p.Former, "=past": p.Past, "=wish": p.Wish, "=" + p.Key: p.Key != "",
	} {
		if set {
			marks = append(marks, mark)
		}
	}
	slices.Sort(marks)
	return marks
}
