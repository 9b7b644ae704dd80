// Package english reads just enough grammar to tell what a speaker asserts
// from what they ask, suppose, doubt or quote. It splits text in any script;
// its word lists are English. Everything is linear in the length of the text.
package english

import (
	"cmp"
	"iter"
	"maps"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	snowball "github.com/blevesearch/snowballstem/english"

	"github.com/carryover-memory/carryover/memory"
)

// Token is a word in lower case and where it stands. The parts of a
// contraction share a span.
type Token struct {
	memory.Span
	Word string
}

// Tokens splits text into words. Contractions are spelt out, with or without
// their apostrophe ("don't" and "dont" give "do", "not"), and a possessive "'s"
// is dropped. In scripts written without spaces, each character is a word.
func Tokens(text string) []Token {
	tokens := make([]Token, 0, len(text)/5+1)
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		end := i + size
		switch {
		case Unspaced(r):
			tokens = append(tokens, Token{memory.Span{Start: i, End: end}, text[i:end]})
		case isWordRune(r):
			end = wordEnd(text, end)
			span := memory.Span{Start: i, End: end}
			first, second := spellOut(strings.ToLower(text[i:end]))
			tokens = append(tokens, Token{span, first})
			if second != "" {
				tokens = append(tokens, Token{span, second})
			}
		}
		i = end
	}
	return tokens
}

// Words returns the words of Tokens.
func Words(text string) []string { return WordsOf(Tokens(text)) }

// WordsOf returns the word of each token.
func WordsOf(tokens []Token) []string {
	words := make([]string, len(tokens))
	for i, token := range tokens {
		words[i] = token.Word
	}
	return words
}

// Unspaced reports whether r belongs to a script that does not space its words
// apart, or that joins particles to them.
func Unspaced(r rune) bool {
	return r >= 0x0E00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func wordEnd(text string, i int) int {
	for i < len(text) {
		r, size := utf8.DecodeRuneInString(text[i:])
		if r == '\'' || r == '’' {
			if next, _ := utf8.DecodeRuneInString(text[i+size:]); !unicode.IsLetter(next) {
				break
			}
		} else if Unspaced(r) || !isWordRune(r) && !unicode.IsMark(r) {
			break
		}
		i += size
	}
	return i
}

var contractions = map[string][2]string{
	"can't": {"can", "not"}, "cant": {"can", "not"}, "cannot": {"can", "not"}, "won't": {"will", "not"},
	"wont": {"will", "not"}, "ain't": {"am", "not"}, "shan't": {"shall", "not"}, "let's": {"let", "us"},
	"im": {"i", "am"}, "ive": {"i", "have"}, "dont": {"do", "not"}, "doesnt": {"does", "not"},
	"didnt": {"did", "not"}, "isnt": {"is", "not"}, "arent": {"are", "not"}, "wasnt": {"was", "not"},
	"havent": {"have", "not"}, "wouldnt": {"would", "not"}, "couldnt": {"could", "not"},
	"whats": {"what", "is"}, "thats": {"that", "is"}, "hows": {"how", "is"}, "youre": {"you", "are"},
	"gonna": {"going", "to"}, "wanna": {"want", "to"},
}

var (
	clitics = map[string]string{"m": "am", "re": "are", "ve": "have", "ll": "will", "d": "would"}
	takesIs = NewSet("it that this what who where when how why there here he she")
)

func spellOut(word string) (first, second string) {
	word = strings.ReplaceAll(word, "’", "'")
	if parts, ok := contractions[word]; ok {
		return parts[0], parts[1]
	}
	i := strings.LastIndexByte(word, '\'')
	if i < 0 {
		return word, ""
	}
	switch base, clitic := word[:i], word[i+1:]; {
	case clitic == "t" && len(base) > 1 && strings.HasSuffix(base, "n"):
		return base[:len(base)-1], "not"
	case clitic == "s" && takesIs[base]:
		return base, "is"
	case clitic == "s":
		return base, ""
	case clitics[clitic] != "":
		return base, clitics[clitic]
	}
	return word, ""
}

// Stem returns the Snowball stem of a word in lower case.
func Stem(word string) string {
	if len(word) < 4 || len(word) > 40 {
		return word
	}
	env := snowballstem.NewEnv(word)
	snowball.Stem(env)
	return env.Current()
}

var numberWords = map[string]string{
	"one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6", "seven": "7", "eight": "8", "nine": "9", "ten": "10",
	"eleven": "11", "twelve": "12", "thirteen": "13", "fourteen": "14", "fifteen": "15", "sixteen": "16", "seventeen": "17",
	"eighteen": "18", "nineteen": "19", "twenty": "20", "thirty": "30", "forty": "40", "fifty": "50",
}

// NumberWords yields each spelt-out number that Digits knows, and its digits.
func NumberWords() iter.Seq2[string, string] { return maps.All(numberWords) }

// Digits returns a small number that is spelt out in digits, and any other word as it is.
func Digits(word string) string { return cmp.Or(numberWords[word], word) }

var functionWords = NewSet(`a an the this that these those some any all each every both either other another such own same i me
		my mine myself we us our ours ourselves you your yours yourself he him his himself she her hers herself it its itself they
		them their theirs themselves user am is are was were be been being do does did doing done have has had having will would
		shall should can could may might must not no never nor neither and or but so if then than because as while although though
		since until unless whether of in on at to from by with without for about into onto over under up down out off through between
		after before what which who whom whose when where why how there here very really just also too quite rather actually even
		still now only much many more most lot lots get got gets please well oh yes yeah ok okay anymore`)

// IsFunctionWord reports whether a word carries grammar rather than content.
func IsFunctionWord(word string) bool { return functionWords[word] }

var (
	negations   = NewSet("not no never nor neither none nothing nobody")
	firstPerson = NewSet("i me my mine myself we us our ours")
	// These are common in English and are words in few other languages.
	englishMarks = NewSet(`the and you your my it its is are were this that these what how why who where when which with have
		has had would could should not of if be been they she we our does did can to for maybe please`)
	foreignMarks = NewSet(`el la los las es y que por con una yo mi soy estoy muy pero le les je est et une des du suis pas
		avec mon ich und der das ist nicht ein eine bin mein meine habe il di che sono non ho eu não sou uma meu minha ik het een
		niet mijn jag och är inte jeg og er ikke jest nie się jestem bir ve saya`)
)

// IsForeignFunctionWord reports whether a word is one of the commonest in
// another language that uses the Latin script.
func IsForeignFunctionWord(word string) bool { return foreignMarks[word] }

// Negated reports whether the words hold a negation.
func Negated(words []string) bool { return negations.Any(words) }

// FirstPerson reports whether the speaker mentions themselves.
func FirstPerson(words []string) bool { return firstPerson.Any(words) }

// Foreign reports whether the words are more likely another language than
// English. When nothing tells, it reports false.
func Foreign(words []string) bool {
	lean := 0
	for _, word := range words {
		switch r, _ := utf8.DecodeRuneInString(word); {
		case englishMarks[word] || word == "i":
			lean--
		case foreignMarks[word] || unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r):
			lean++
		}
	}
	return lean > 0
}
