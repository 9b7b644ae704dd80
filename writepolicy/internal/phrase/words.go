// Package phrase matches patterns of words in English text. It stands in for
// regular expressions, which are slower and cannot see past contractions.
// Unlike the tokens of package english, its words keep the marks, capitals and
// possessives that patterns depend on.
package phrase

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Word is a word, a number or a mark. The parts of a contraction share its span.
type Word struct {
	Text       string // lower case
	Base       string // without a final s; "be" for am, is and are
	Start, End int    // bytes of the source
	Capital    bool   // it began with a capital
	Opens      bool   // it began a sentence, so its capital says nothing
}

// Mark reports whether the word is punctuation that separates phrases.
func (w Word) Mark() bool { return len(w.Text) == 1 && strings.Contains(marks, w.Text) }

// Number reports whether the word holds a digit or spells a number.
func (w Word) Number() bool {
	return strings.ContainsFunc(w.Text, unicode.IsDigit) || numerals[w.Text] != ""
}

// Name reports whether the word is written like a proper name.
func (w Word) Name() bool { return w.Capital && !w.Opens && w.Text != "i" }

// Numeral returns the word in digits if it spells a number, else as it is.
func (w Word) Numeral() string {
	if digits := numerals[w.Text]; digits != "" {
		return digits
	}
	return w.Text
}

// Words is a run of words.
type Words []Word

// Of returns the part of the source that the words cover.
func (ws Words) Of(source string) string {
	if len(ws) == 0 {
		return ""
	}
	return source[ws[0].Start:ws[len(ws)-1].End]
}

// Is reports whether there is a word at i, and it is one of texts.
func (ws Words) Is(i int, texts ...string) bool {
	return i >= 0 && i < len(ws) && (slices.Contains(texts, ws[i].Text) || slices.Contains(texts, ws[i].Base))
}

// Trim drops the marks at both ends.
func (ws Words) Trim() Words {
	for len(ws) > 0 && ws[0].Mark() {
		ws = ws[1:]
	}
	for len(ws) > 0 && ws[len(ws)-1].Mark() {
		ws = ws[:len(ws)-1]
	}
	return ws
}

const marks = ",;:.!?()-"

var numerals = map[string]string{
	"two": "2", "three": "3", "four": "4", "five": "5", "six": "6", "seven": "7", "eight": "8", "nine": "9",
	"ten": "10", "eleven": "11", "twelve": "12", "thirteen": "13", "fourteen": "14", "fifteen": "15",
	"sixteen": "16", "seventeen": "17", "eighteen": "18", "nineteen": "19", "twenty": "20", "thirty": "30",
	"forty": "40", "fifty": "50", "sixty": "60", "seventy": "70", "eighty": "80", "ninety": "90",
}

// Split cuts text into words and spells out contractions. Quotation marks and
// emphasis are dropped; a dash becomes the mark "-".
func Split(text string) Words {
	var words Words
	opens := true
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		end := at + size
		switch {
		case inWord(r) || signsNumber(text, at):
			end = wordEnd(text, end)
			words = appendWord(words, text[at:end], Word{Start: at, End: end, Capital: unicode.IsUpper(r), Opens: opens})
			if unicode.IsUpper(r) && endsInPossessive(text, at, end) {
				words = append(words, Word{Text: "'s", Base: "'s", Start: at, End: end})
			}
			opens = false
		case r == '-' && joinsWords(text, at):
		case r == '—' || r == '–':
			words = append(words, Word{Text: "-", Start: at, End: end})
		case strings.ContainsRune(marks, r) || (unicode.IsSymbol(r) && r != '`') || r == '%':
			words = append(words, Word{Text: string(r), Start: at, End: end})
			opens = opens || strings.ContainsRune(".!?", r)
		}
		at = end
	}
	return words
}

// endsInPossessive recognizes "Dickens' novels".
func endsInPossessive(text string, start, end int) bool {
	quoted := strings.HasSuffix(text[:start], "'") || strings.HasSuffix(text[:start], "‘")
	return text[end-1] == 's' && !quoted && (strings.HasPrefix(text[end:], "' ") || strings.HasPrefix(text[end:], "’ "))
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) }

func signsNumber(text string, at int) bool {
	next, _ := utf8.DecodeRuneInString(text[at+1:])
	return text[at] == '-' && unicode.IsDigit(next) && (at == 0 || text[at-1] == ' ')
}

func joinsWords(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at+1:])
	return inWord(before) && inWord(after)
}

// wordEnd keeps addresses, versions, times, dates and initials in one piece.
func wordEnd(text string, at int) int {
	for at < len(text) {
		r, size := utf8.DecodeRuneInString(text[at:])
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		after, _ := utf8.DecodeRuneInString(text[at+size:])
		switch {
		case inWord(r), r == '+', r == '#':
		case strings.ContainsRune("'’.@_/", r) && inWord(after):
		case r == '.' && unicode.IsUpper(before) && at >= 2 && text[at-2] == '.':
		case strings.ContainsRune(",:-", r) && unicode.IsDigit(before) && unicode.IsDigit(after):
		default:
			return at
		}
		at += size
	}
	return at
}

func appendWord(words Words, source string, word Word) Words {
	for _, part := range expand(strings.ReplaceAll(strings.ToLower(source), "’", "'")) {
		word.Text, word.Base = part, base(part)
		words = append(words, word)
		word.Capital = false
	}
	return words
}

var spelledOut = map[string][]string{
	"can't": {"can", "not"}, "cant": {"can", "not"}, "cannot": {"can", "not"}, "won't": {"will", "not"},
	"ain't": {"am", "not"}, "im": {"i", "am"}, "ive": {"i", "have"}, "dont": {"do", "not"},
	"doesnt": {"does", "not"}, "didnt": {"did", "not"}, "isnt": {"is", "not"}, "havent": {"have", "not"},
	"thats": {"that", "is"}, "whats": {"what", "is"}, "let's": {"let", "us"}, "lets": {"let", "us"},
	"gonna": {"going", "to"}, "wanna": {"want", "to"}, "gotta": {"got", "to"}, "favourite": {"favorite"},
	"fave": {"favorite"}, "fav": {"favorite"}, "colour": {"color"},
}

var endings = [][2]string{{"n't", "not"}, {"'m", "am"}, {"'re", "are"}, {"'ve", "have"}, {"'ll", "will"}, {"'d", "would"}}

func expand(word string) []string {
	if parts := spelledOut[word]; parts != nil {
		return parts
	}
	for _, ending := range endings {
		if stem, ok := strings.CutSuffix(word, ending[0]); ok && stem != "" {
			return []string{stem, ending[1]}
		}
	}
	stem, ok := strings.CutSuffix(word, "'s")
	if !ok {
		return []string{word}
	}
	switch stem {
	case "it", "that", "he", "she", "there", "here", "what", "who", "where", "how", "name":
		return []string{stem, "is"}
	}
	return []string{stem, "'s"}
}

func base(word string) string {
	switch word {
	case "am", "is", "are":
		return "be"
	case "were":
		return "was"
	case "has":
		return "have"
	case "does", "goes":
		return word[:2]
	case "its", "his", "this", "as", "us", "yes", "was", "'s", "news":
		return word
	}
	switch {
	case len(word) > 4 && strings.HasSuffix(word, "ies") && word != "movies":
		return word[:len(word)-3] + "y"
	case strings.HasSuffix(word, "ches"), strings.HasSuffix(word, "shes"), strings.HasSuffix(word, "sses"):
		return word[:len(word)-2]
	case len(word) < 3 || strings.HasSuffix(word, "ss"):
		return word
	}
	return strings.TrimSuffix(word, "s")
}
