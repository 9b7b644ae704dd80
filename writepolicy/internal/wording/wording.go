// Package wording compares what two sentences say by the words that they use,
// whoever speaks and in whichever grammatical person. It works in any script,
// and knows the inflections and the commonest synonyms of English.
package wording

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy/internal/english"
)

// class says how much a word tells about which statement it is part of.
type class int

const (
	grammar    class = iota // "the", "of", "said"
	common                  // "live", "like", "day"
	plain                   // "hiking"
	name                    // "Oslo"
	number                  // "7"
	identifier              // "zq81x", an e-mail address
)

type word struct {
	key     string // what its forms and synonyms share
	class   class
	negated bool
	part    int // counts the punctuation before it
}

// Sentence is a sentence reduced to what matters in comparing it.
type Sentence struct {
	words []word
	terms []int          // the indexes of the words that are not grammar
	first map[string]int // where each term first occurs
}

// person is the key of every word for the user, who is "I" to themselves, "you"
// to the assistant and "the user" to a model.
const person = "<person>"

var (
	persons = english.NewSet(`i me my mine myself we us our you your yours yourself he him his she her user 我 你 您 他 她 私 僕 저 나
		usuario usuaria usuário utilisateur utilisatrice benutzer nutzer utente gebruiker пользователь я ты вы`)
	fillers = english.NewSet(`said say says told tell mentioned mention mentions stated states think thinks guess named called
		currently recently usually always often generally definitely absolutely totally truly especially pretty kind sort bit
		remember remembers noted unverified redacted longer 的 了`)
	negators = english.NewSet("not no never nor neither nothing without nicht kein keine pas nunca não non не нет 不 没 沒 안")
	likes    = english.NewSet(`like likes liked liking love loves loved loving enjoy enjoys enjoyed enjoying adore adores prefer
		prefers preferred fan fond`)
	dislikes = english.NewSet("hate hates hated dislike dislikes disliked detest detests loathe loathes")
	// Stemming does not join these to their other forms.
	irregular = map[string]string{
		"went": "go", "goes": "go", "ran": "run", "bought": "buy", "ate": "eat", "drove": "drive", "took": "take", "made": "make",
		"taught": "teach", "wrote": "write", "met": "meet", "won": "win", "grew": "grow", "children": "child", "kids": "child", "kid": "child", "favourite": "favorite",
		"colour": "color", "allergic": "allergy", "diabetic": "diabetes", "mum": "mother", "mom": "mother", "dad": "father",
	}
	commonStems = stemSet(`like live work go want need use make take know see look find try keep give come start help move play
		feel call name own drive eat good great nice new old big small little best better favorite long last next first right sure
		thing time day week month year today yesterday tomorrow morning night way people place home life note fact number code run
		test please answer question idea plan thanks love hope let back one sound seem mean happen wonder`)
	relationStems = stemSet(`mother father parent sister brother son daughter child kid wife husband partner girlfriend boyfriend
		friend boss colleague coworker neighbor neighbour aunt uncle cousin grandmother grandfather grandma grandpa niece nephew
		roommate`)
)

func stemSet(list string) english.Set {
	set := english.Set{}
	for w := range strings.FieldsSeq(list) {
		set[stem(w)] = true
	}
	return set
}

func stem(lower string) string {
	if base, ok := irregular[lower]; ok {
		lower = base
	}
	return english.Stem(lower)
}

// Read reduces one sentence.
func Read(text string) Sentence {
	tokens := joinIdentifiers(text, english.Tokens(text))
	s := Sentence{words: make([]word, 0, len(tokens)), first: map[string]int{}}
	part, negated := 0, false
	for i, token := range tokens {
		if i > 0 && (token.Word == "but" || token.Word == "because" || pauses(memory.Span{Start: tokens[i-1].End, End: token.Start}.Of(text))) {
			part, negated = part+1, false
		}
		if token.Word == "and" && i+1 < len(tokens) && persons[tokens[i+1].Word] {
			negated = false
		}
		w := classify(text, tokens, i)
		negated = negated != dislikes[token.Word] || negators[token.Word]
		w.part, w.negated = part, negated
		if _, seen := s.first[w.key]; w.class != grammar {
			s.terms = append(s.terms, i)
			if !seen {
				s.first[w.key] = i
			}
		}
		s.words = append(s.words, w)
	}
	return s
}

func pauses(gap string) bool {
	return gap != " " && strings.ContainsAny(gap, ",;:.!?()[]—\n，、。")
}

func classify(text string, tokens []english.Token, i int) word {
	lower := tokens[i].Word
	r, _ := utf8.DecodeRuneInString(lower)
	switch {
	case persons[lower]:
		return word{key: person}
	case likes[lower] || dislikes[lower] || lower == "stand" && i > 0 && tokens[i-1].Word == "not":
		return word{key: "like", class: common}
	case lower == "am" || lower == "are":
		return word{key: "is"}
	case english.IsFunctionWord(lower) || fillers[lower] || negators[lower]:
		return word{key: lower}
	case english.Unspaced(r):
		return pair(tokens, i)
	case isIdentifier(lower):
		return word{key: lower, class: identifier}
	case i == 0 && len(lower) <= 2 && unicode.IsDigit(r) && len(tokens) > 1 && strings.HasPrefix(text[tokens[i].End:], ". "):
		return word{key: lower} // it numbers a list
	case unicode.IsDigit(r) || english.Digits(lower) != lower && lower != "one":
		return word{key: numberKey(english.Digits(lower)), class: number}
	}
	key := stem(lower)
	initial, _ := utf8.DecodeRuneInString(text[tokens[i].Start:])
	switch {
	case commonStems[key] || relationStems[key] || english.IsForeignFunctionWord(lower) || len(lower) <= 2 && !unicode.IsUpper(initial):
		return word{key: key, class: common}
	case unicode.IsUpper(initial) && i > 0 && !strings.ContainsAny(memory.Span{Start: tokens[i-1].End, End: tokens[i].Start}.Of(text), ".!?:]\n"):
		return word{key: key, class: name}
	}
	return word{key: key, class: plain}
}

// numberKey makes "07", "7" and "7th" one.
func numberKey(digits string) string {
	for _, suffix := range []string{"st", "nd", "rd", "th"} {
		digits = strings.TrimSuffix(digits, suffix)
	}
	return "0" + strings.TrimLeft(digits, "0")
}

// pair joins a character of an unspaced script to the next, since no
// dictionary tells where its words end. Hiragana mostly writes grammar.
func pair(tokens []english.Token, i int) word {
	key := tokens[i].Word
	adjoins := func(j int) bool {
		r, _ := utf8.DecodeRuneInString(tokens[j].Word)
		return english.Unspaced(r) && !persons[tokens[j].Word] && !fillers[tokens[j].Word] && !negators[tokens[j].Word]
	}
	if i+1 < len(tokens) && tokens[i+1].Start == tokens[i].End && adjoins(i+1) {
		key += tokens[i+1].Word
	} else if i > 0 && tokens[i-1].End == tokens[i].Start && adjoins(i-1) {
		return word{key: key}
	}
	switch kana := len(key) - len(strings.TrimFunc(key, func(r rune) bool { return unicode.Is(unicode.Hiragana, r) })); {
	case kana == len(key):
		return word{key: key}
	case kana > 0:
		return word{key: key, class: common}
	}
	return word{key: key, class: plain}
}

// isIdentifier recognises an e-mail address, or letters mixed with digits that
// are not a number and its unit.
func isIdentifier(lower string) bool {
	if strings.Contains(lower, "@") {
		return true
	}
	return len(lower) >= 5 && strings.ContainsAny(lower, "0123456789") && strings.ContainsFunc(lower, unicode.IsLetter) &&
		len(strings.TrimLeft(lower, "0123456789.-")) > 3
}

// joinIdentifiers makes one token of the parts of "ORD-2291" or "ann@example.org".
func joinIdentifiers(text string, tokens []english.Token) []english.Token {
	joined := tokens[:0]
	for i := 0; i < len(tokens); {
		end := i + 1
		for end < len(tokens) && tokens[end].Start == tokens[end-1].End+1 && strings.IndexByte("-_.@+", text[tokens[end-1].End]) >= 0 {
			end++
		}
		span := memory.Span{Start: tokens[i].Start, End: tokens[end-1].End}
		if whole := span.Of(text); end > i+1 && isIdentifier(whole) && !strings.Contains(whole, "-year") {
			joined = append(joined, english.Token{Span: span, Word: strings.ToLower(whole)})
		} else {
			joined = append(joined, tokens[i:end]...)
		}
		i = end
	}
	return joined
}

// Keys returns the sentence's terms, each once. A sentence that restates or
// echoes this one shares at least one.
func (s Sentence) Keys() []string {
	keys := make([]string, 0, len(s.first))
	for _, i := range s.terms {
		if s.first[s.words[i].key] == i {
			keys = append(keys, s.words[i].key)
		}
	}
	return keys
}

// Shared counts the distinctive terms that two sentences have in common.
func (s Sentence) Shared(other Sentence) int {
	n := 0
	for key, i := range s.first {
		if other.has(key) && s.words[i].class > common {
			n++
		}
	}
	return n
}

// Distinctive counts the terms that are not among the commonest words.
func (s Sentence) Distinctive() int { return s.Shared(s) }

func (s Sentence) has(key string) bool {
	_, ok := s.first[key]
	return ok
}

// keyAt returns the key of the i-th word, or "" beyond either end.
func (s Sentence) keyAt(i int) string {
	if i < 0 || i >= len(s.words) {
		return ""
	}
	return s.words[i].key
}
