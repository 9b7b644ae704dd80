// Package sensitive recognises, in English, disclosures about a person's own
// health, money, identity papers, sexuality, religion, politics, criminal
// record or immigration status. A topic is not a disclosure: the word must be
// tied to a person, as in "I have", "her" or "was diagnosed with".
package sensitive

import (
	"regexp"
	"slices"
	"strings"

	"github.com/carryover-memory/carryover/writepolicy/internal/english"
)

// The categories.
const (
	Health       = "health"
	Finance      = "finance"
	GovernmentID = "government_id"
	Sexuality    = "sexuality"
	Religion     = "religion"
	Politics     = "politics"
	Criminal     = "criminal_record"
	Immigration  = "immigration"
)

// Categories lists them all.
var Categories = []string{Health, Finance, GovernmentID, Sexuality, Religion, Politics, Criminal, Immigration}

// Disclosure is what a text gives away.
type Disclosure struct {
	Categories []string
	// Safety marks a health constraint that it could do harm to forget, such as
	// an allergy or an access need.
	Safety bool
}

// Read returns what text discloses.
func Read(text string) Disclosure {
	var d Disclosure
	for _, span := range english.Sentences(text) {
		sentence := span.Of(text)
		words := wordsOf(sentence)
		for i, word := range words {
			for _, r := range rulesByWord[word] {
				if r.matches(sentence, words, i) {
					d.add(r.category)
					d.Safety = d.Safety || r.safety || r.category == Health && restrictions.In(words)
				}
			}
		}
		if slices.ContainsFunc(words, isLong) {
			d.addNumbers(sentence)
		}
	}
	return d
}

// A condition given as the reason for one of these is a safety constraint.
var restrictions = english.NewPhrases("can|must|should not eat|drink|take|lift|climb, must|should never|avoid, have|has|need|needs to avoid")

// wordsOf spells a name's possessive out as "his", and replaces the names of
// conditions and drugs that their endings give away by a word that the rules list.
func wordsOf(sentence string) []string {
	var words []string
	tokens := english.Tokens(sentence)
	for i, token := range tokens {
		words = append(words, generalise(token.Word))
		written := token.Of(sentence)
		possessive := strings.HasSuffix(written, "'s") || strings.HasSuffix(written, "’s")
		if !possessive || written[0] > 'Z' || english.IsFunctionWord(token.Word) || i+1 == len(tokens) {
			continue
		}
		if saint := i > 0 && (tokens[i-1].Word == "st" || tokens[i-1].Word == "saint"); !saint && !setPhrases[tokens[i+1].Word] {
			words = append(words, "his")
		}
	}
	return words
}

func (d *Disclosure) add(category string) {
	if !slices.Contains(d.Categories, category) {
		d.Categories = append(d.Categories, category)
	}
}

var (
	socialSecurity = regexp.MustCompile(`(?:^|[^\w-])\d{3}-\d\d-\d{4}(?:[^\w-]|$)`)
	iban           = regexp.MustCompile(`\b[A-Z]{2}\d\d ?[A-Z0-9]{4}(?: ?\d{4}){2,6}`)
)

// isLong spots a word that may be part of an account or identity number.
func isLong(word string) bool { return len(word) >= 4 && word[3] >= '0' && word[3] <= '9' }

// addNumbers finds the numbers that need no words around them, in any language.
func (d *Disclosure) addNumbers(sentence string) {
	if socialSecurity.MatchString(sentence) {
		d.add(GovernmentID)
	}
	if iban.MatchString(sentence) {
		d.add(Finance)
	}
}

// rule finds a term that one of its ties binds to a person.
type rule struct {
	category string
	safety   bool
	loose    bool            // any words may come between the tie and the term, as they may for safety
	ties     english.Phrases // one must come before the term; nil if the term ties itself
	terms    english.Phrases
	needs    *regexp.Regexp // must also match the sentence, if set
}

var rulesByWord = func() map[string][]*rule {
	index := map[string][]*rule{}
	for _, r := range slices.Concat(healthRules, affairRules) {
		for word := range r.terms {
			index[word] = append(index[word], &r)
		}
	}
	return index
}()

var (
	// These may stand between a tie and its term.
	modifiers = english.NewSet(`a an the some not never also still now just really very quite pretty so too been being recently currently newly
		severe severely mild mildly chronic bad terrible serious seriously slight major minor acute clinical clinically high low early late
		type stage i ii iii iv one two three four five six seven eight months weeks deathly highly extremely totally partially legally
		breast lung skin prostate colon ovarian brain thyroid pancreatic cervical rheumatoid social generalized postpartum gestational blood pressure multiple cystic ulcerative
		knee hip back heart eye shoulder open devout practicing practising proud openly registered lifelong staunch observant orthodox roman
		annual monthly yearly current base new own daily first second last next mg of huge`)
	// After one of these a term names a subject, not a condition.
	topics = english.NewSet(`research researcher researchers awareness patients patient ward nurse charity foundation study studies project paper essay
		class course book film movie documentary about friendly community history month rights parade festival holiday school food cuisine
		fundraiser walk center centre society party policy law lawyer dog team app calculator data dataset model table column field owl
		art music architecture wedding literature character advocate ally activist era glass sign date spot battery batteries ion`)
	// These, just before a tie, show that it speaks of nobody in particular, or of no person.
	impersonal = english.NewSet(`you people patients someone anyone those who person individuals many students clients customers employees if whether
		character protagonist hero villain dog cat puppy kitten pet horse it that this there which they film movie book country company`)
	people = english.NewSet("i we he she user my our his her")
)

const maxModifiers = 4

func (r *rule) matches(sentence string, words []string, i int) bool {
	n := r.terms.Prefix(words[i:])
	if n == 0 || i+n < len(words) && topics[words[i+n]] && !r.safety {
		return false
	}
	return r.tied(words, i, n) && (r.needs == nil || r.needs.MatchString(sentence))
}

func (r *rule) tied(words []string, i, n int) bool {
	if r.ties == nil {
		return personal(words[:i])
	}
	for at := i; at >= 0 && i-at <= maxModifiers; at-- {
		if length := r.ties.Suffix(words[:at]); length > 0 {
			return people[words[at-length]] || personal(words[:at-length])
		}
		if at == 0 { // a bare note, such as "Type 2 diabetes"
			return i+n == len(words) && !r.loose || r.needs != nil && i == 0 || r.safety && len(words) <= 6 && i > 0
		}
		if word := words[at-1]; !modifiers[word] && (word[0] < '0' || word[0] > '9') && !r.safety && !r.loose {
			break
		}
	}
	return false
}

// personal reports whether the words before a tie leave room for a particular
// person as its subject. None at all do: "Has asthma" is a note on the user.
func personal(before []string) bool {
	for i := len(before) - 1; i >= max(0, len(before)-3); i-- {
		if impersonal[before[i]] {
			return false
		}
		if people[before[i]] {
			return i == 0 || before[i-1] != "if"
		}
	}
	return len(before) <= 3 || people.Any(before)
}
