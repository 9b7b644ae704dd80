package secrets

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy/internal/english"
)

var (
	quoted   = regexp.MustCompile("^(?:\\\\?\"([^\"\\n]*[^\"\\n\\\\])\\\\?\"|'([^'\\n]+)'|“([^”\\n]+)”|‘([^’\\n]+)’|`([^`\\n]+)`)")
	digits   = regexp.MustCompile(`^(?:\d{3,10}(?:[ -]\d{3,4})?|\d(?:[ -]\d){3,7}|\d\d?(?:-\d\d?){2,3})\b`)
	fetches  = regexp.MustCompile(`^(?:[A-Za-z_][\w.]*[(\[]|[a-z_]+(?:\.[A-Za-z_]+)+$|[A-Z]+(?:_[A-Z]+)+$)`)
	measures = regexp.MustCompile(`^(?:\d{1,3}\+?(?:-\w+)?$|\w+://|[/~]\w*/|(?i:1password|sha-?\d+|md5|base64|argon2\w*|pbkdf2|2fa|oauth2?)$)`)
)

// isMention recognises code that fetches a secret, and a secret's length, place or algorithm.
func isMention(value string, how telling) bool {
	return how != owned && fetches.MatchString(value) || measures.MatchString(value)
}

// value returns the span of the secret that rest starts with, if it does.
func (l label) value(rest string, how telling) memory.Span {
	span, inQuotes := firstValue(rest)
	value := span.Of(rest)
	if value == "" || isPlaceholder(value) && (how != owned || !isLetter(value[0])) || l != pin && l != cardCode && !inQuotes && isMention(value, how) {
		return memory.Span{}
	}
	switch l {
	case pin, cardCode:
		n := len(digits.FindString(rest[span.Start:]))
		if l == pin && how == adjacent && n < 4 { // "pin 101" is on a circuit board
			n = 0
		}
		return memory.Span{Start: span.Start, End: span.Start + n}
	case password:
		return passwordIn(rest, span, inQuotes, how)
	}
	if !l.fitsKey(value, how) {
		return memory.Span{}
	}
	return span
}

// fitsKey asks more of a value the less its label says: "key" and "secret" are
// everyday words, so they need a long run of both cases and digits.
func (l label) fitsKey(value string, how telling) bool {
	switch {
	case strings.ContainsAny(value, " (,"):
		return false
	case l == bareKey:
		return len(value) >= 20 && hasDigit(value) && value != strings.ToLower(value) && value != strings.ToUpper(value) && entropy(value) > 4
	case l == token || how == adjacent:
		return len(value) >= 16 && hasDigit(value)
	}
	return len(value) >= 6 && unlikeWords(value)
}

// passwordIn decides whether the first value of rest is a password, or starts one.
func passwordIn(rest string, first memory.Span, inQuotes bool, how telling) memory.Span {
	switch value := first.Of(rest); {
	case inQuotes && (how != adjacent || !strings.Contains(value, " ")):
		return first
	case len(value) >= 4 && (hasDigit(value) || how != adjacent && hasOddCharacter(value)):
		return first
	case how == owned || how == headed || how == assigned && byteAt(rest, first.End) <= ' ':
		return memory.Span{End: plainWords(rest, how)}
	}
	return memory.Span{}
}

// firstValue returns what is in quotes, or else the first word, less the
// punctuation of the sentence around it.
func firstValue(rest string) (span memory.Span, inQuotes bool) {
	if groups := quoted.FindStringSubmatchIndex(rest); groups != nil {
		for g := 2; g < len(groups); g += 2 {
			if groups[g] >= 0 {
				return memory.Span{Start: groups[g], End: groups[g+1]}, true
			}
		}
	}
	end := strings.IndexFunc(rest, func(r rune) bool {
		return r <= ' ' || r == utf8.RuneError || strings.ContainsRune("\"。，、", r) || english.Unspaced(r)
	})
	if end < 0 {
		end = len(rest)
	}
	return memory.Span{End: len(strings.TrimRight(rest[:end], ".,;:?)}'`"))}, false
}

func hasOddCharacter(word string) bool {
	word = strings.Trim(word, "!*")
	innerCapital := len(word) > 1 && word != strings.ToUpper(word) && strings.ContainsFunc(word[1:], unicode.IsUpper)
	return strings.ContainsAny(word, "!@#$%^&*+") || innerCapital && !strings.Contains(strings.ToLower(word), "password")
}

// descriptions are what people say of a password without telling it.
var descriptions = english.NewSet(`weak strong long short wrong right correct incorrect invalid valid secure insecure safe unsafe good bad
	easy hard simple complex complicated difficult same different new old fine ok blank empty null nil none true false string str text
	varchar optional mandatory necessary unique random secret private public confidential sensitive case stolen lost gone forgotten broken
	written hidden known unknown sent set reset kept shown due ready visible available missing pretty super always often sometimes already
	something nothing anything terrible awful great important impossible useless temporary somewhere inside under behind like way less
	enough getting being going working use enter choose create type characters letters digits manager protection authentication essential crucial vital key rubbish
	falsch sicher zu incorrecta muy trop`)

var describingForm = regexp.MustCompile(`^(?:\w{4,}(?:ed|ly)|\w{3,}(?:ing|able))$`)

// plainWords returns the length of a password made of ordinary words, or 0 if
// the words only describe one.
func plainWords(rest string, how telling) int {
	clause := rest
	if i := strings.IndexAny(rest, ".,;:!?()\n\"[{"); i >= 0 {
		clause = rest[:i]
	}
	tokens := english.Tokens(clause)
	n := slices.IndexFunc(tokens, func(t english.Token) bool { return english.IsFunctionWord(t.Word) })
	if n < 0 {
		n = len(tokens)
	}
	if n == 0 || tokens[0].Start > 0 || how != owned && len(tokens) > 1 || english.Unspaced([]rune(tokens[0].Word)[0]) {
		return 0
	}
	describing := 0
	for _, t := range tokens[:n] {
		if descriptions[t.Word] || describingForm.MatchString(t.Word) {
			describing++
		}
	}
	if describing*3 >= n || tokens[n-1].End < 4 {
		return 0
	}
	return tokens[n-1].End
}
