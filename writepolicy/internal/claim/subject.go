package claim

import (
	"strings"

	"github.com/carryover-memory/carryover/writepolicy/internal/phrase"
)

var (
	// soleRelations are those of which a person has one at a time.
	soleRelations = phrase.List(`wife husband spouse partner girlfriend boyfriend fiance fiancee fiancé fiancée mother mom
		mum father dad stepmother stepmom stepfather stepdad mother_in_law father_in_law boss manager landlord
		best_friend doctor dentist therapist`)
	otherRelations = phrase.List(`son daughter child children kid baby toddler sister brother sibling twin parent
		grandmother grandma grandfather grandpa grandparent grandson granddaughter grandchild grandchildren grandkid
		aunt uncle cousin niece nephew sister_in_law brother_in_law stepson stepdaughter family friend buddy roommate
		flatmate neighbor neighbour colleague coworker teammate ex ex_wife ex_husband teacher dog puppy pup cat kitten
		pet horse rabbit bunny parrot bird hamster turtle snake`)
	relationNames = map[string]string{
		"mom": "mother", "mum": "mother", "dad": "father", "grandma": "grandmother", "grandpa": "grandfather",
		"kids": "children", "kid": "child", "puppy": "dog", "pup": "dog", "kitten": "cat", "boss": "manager",
	}
	qualifiers = phrase.List(`older younger elder eldest oldest youngest little big baby other new old late first second
		middle twin step good close dear pet teenage adult # year month`)
	speakers   = phrase.New(`i|we`, `the? user`)
	possessors = phrase.New(`my|our`, `the? user 's`)
	// compoundHeads tell "my dog is old" from "my dog walker is late".
	compoundHeads = phrase.List(`walker sitter food name_tag tree doctor business home house car trip vacation reunion
		recipe history shower feeder`)
	namedFrames = phrase.New(`lives|works|drives|likes|loves|hates|prefers|enjoys|dislikes|moved|relocated
		no longer
		does not like|live|work|eat
		used to
		is # year
		's name|birthday|favorite|email`)
	notNames = phrase.List(`he she it they this that there everyone everybody nobody someone who what the a an always
		never now still`)
)

// subject is whom a clause is about, and what it goes on to say.
type subject struct {
	name     string
	which    Terms
	personal bool // the user, or someone in their life
	owns     bool // rest begins with a thing of theirs: "name is Sam"
	lead     phrase.Words
	rest     phrase.Words
}

// findSubject looks past opening phrases such as "last year" for the subject.
func findSubject(clause phrase.Words) subject {
	for i := range clause {
		if i > 0 && clause.Is(i, "and") && palls.Has(clause, i) { // "opera and I have drifted apart"
			break
		}
		if end, ok := possessors.At(clause, i); ok && opensClause(clause[:i]) {
			s := possessed(clause[end:])
			s.lead = clause[:i]
			return s
		}
		if end, ok := speakers.At(clause, i); ok && (clause[i].Text == "i" && !thirdParties.Has(clause, 0) && (i < 4 || !comparisons.Has(clause, i-1)) && !clause.Is(i-1, "something") || opensClause(clause[:i])) && !acronym(clause[i]) {
			return subject{personal: true, lead: clause[:i], rest: clause[end:]}
		}
	}
	if n := nameLength(clause); n > 0 && namedFrames.Has(clause, n) && !formerVerdicts.Has(clause, n) && !clause.Is(len(clause)-1, "me") {
		s := subject{name: title(clause[:n]), personal: true, rest: clause[n:]}
		if s.rest.Is(0, "'s") {
			s.owns, s.rest = true, s.rest[1:]
		}
		return s
	}
	return subject{rest: clause}
}

var comparisons = phrase.List(`like as way`)

var adverbials = phrase.List(`now lately recently nowadays today yesterday then these_days last_* this_* next_* on_* in_*
	since_* # ago and so after_* when every_* sometimes usually at_* as_of_* , that`)

func opensClause(before phrase.Words) bool {
	return len(adverbials.Skip(before)) == 0 || before[len(before)-1].Mark()
}

func nameLength(words phrase.Words) int {
	n := 0
	for n < min(len(words), 3) && words[n].Capital && !notNames.Has(words, n) && !namedFrames.Has(words, n) {
		n++
	}
	return n
}

func title(words phrase.Words) string {
	parts := make([]string, len(words))
	for i, word := range words {
		letters := []rune(word.Text)
		parts[i] = strings.ToUpper(string(letters[:1])) + string(letters[1:])
	}
	return strings.Join(parts, " ")
}

// possessed reads what follows "my": a relation, or a thing of the user's.
func possessed(words phrase.Words) subject {
	for i := range min(len(words), 5) {
		end := relationEnd(words, i)
		if end > i && relationEnd(words, end) == end && !compoundHeads.Has(words, end) {
			return relative(words, i, end)
		}
		if !qualifiers.Has(words, i) {
			break
		}
	}
	return subject{personal: true, owns: true, rest: words}
}

func relationEnd(words phrase.Words, i int) int {
	sole, _ := soleRelations.At(words, i)
	other, _ := otherRelations.At(words, i)
	return max(sole, other)
}

func relative(words phrase.Words, start, end int) subject {
	var name []string
	for _, word := range words[start:end] {
		name = append(name, word.Text)
	}
	s := subject{name: strings.Join(name, " "), personal: true, rest: words[end:]}
	if usual := relationNames[s.name]; usual != "" {
		s.name = usual
	}
	if !words.Is(0, "new") {
		s.which = terms(words[:start])
	}
	for len(s.rest) > 0 && (s.rest[0].Name() || s.rest[0].Text == ",") {
		s.which, s.rest = append(s.which, terms(s.rest[:1])...), s.rest[1:]
	}
	switch {
	case s.rest.Is(0, "and") && s.rest.Is(1, "i"):
		return subject{personal: true, rest: append(s.rest[2:len(s.rest):len(s.rest)], words[start:end]...)}
	case s.rest.Is(0, "'s") && (len(s.rest) < 2 || !s.rest[1].Number()):
		s.owns, s.rest = true, s.rest[1:]
	}
	return s
}

// Sole reports whether a subject names one person: a user may have several sons, but one mother.
func Sole(subject string) bool {
	words := phrase.Split(subject)
	last := len(words) - 1
	return last < 0 || soleRelations.In(words) || !otherRelations.Has(words, last) || words[last].Capital
}

// MentionsRelation reports whether the words name a relative, a friend or a pet.
func MentionsRelation(words phrase.Words) bool {
	return soleRelations.In(words) || otherRelations.In(words)
}
