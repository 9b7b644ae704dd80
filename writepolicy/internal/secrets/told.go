package secrets

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy/internal/english"
)

// A label is a word that announces a secret with no shape of its own. Its
// value is the name of the rule.
type label string

const (
	password label = "password"
	pin      label = "pin"
	cardCode label = "card-code"
	token    label = "labelled-token"
)

var labels = sync.OnceValue(func() *keywords[label] {
	all := &keywords[label]{}
	for kind, names := range map[label]string{
		password: "password,passwd,passphrase,pass phrase,passcode,pwd,pw,wifi key,wi-fi key,seed phrase,recovery phrase," +
			"passwort,kennwort,contraseña,mot de passe,senha,wachtwoord,пароль,Пароль,密码,密碼,パスワード,비밀번호",
		pin: "pin,pin code,pin number,pincode,otp,security code,verification code,one-time code,2fa code,recovery code," +
			"backup code,unlock code,alarm code,door code",
		cardCode: "cvv,cvc,cvv2",
		token:    "api key,api_key,api-key,apikey,access key,access_key,secret key,secret_key,client secret,client_secret,private key,license key,token",
	} {
		for name := range strings.SplitSeq(names, ",") {
			all.add(name, kind)
		}
	}
	return all
})

const maxTellingBytes = 400

// joint matches what comes between a label and its value: first what the
// secret is for, then a verb or a sign.
var joint = regexp.MustCompile(`^(?i)(?:(?: (?:for|to|of|on|at|i|we|für|de|del|du)(?: [^\s:=,;]*[^\s:=,;.?!]){1,5}?|,(?: \w+){1,4},)??` +
	`(?P<verb>(?:['’]s| is| was| will be| should be| (?:has been |was |is )?(?:changed|set|reset) to| ist| lautet| es| est| é)\b[:,]?(?: (?:now|still|just|actually|currently|simply|probably))*:?\s+|\s*(?:是|は|는|은)\s*)` +
	`|(?: for [\w .@-]{1,30}?)?(?:\\?["']|\*\*)?[ \t]*(?P<sign>=>|:=|=|:|：|[-–—] )(?:\*\* )?[ \t]*` +
	`|(?P<to> to )| )`)

var (
	owners  = english.NewSet("my our his her their the new wifi admin root mein mi mon minha")
	changes = english.NewSet("change changed set reset update updated changing setting")
)

// told finds secrets that are given after, or just before, their name.
func told(text, lower string) []Finding {
	var findings []Finding
	labels().scan(lower, func(at memory.Span, kind label) {
		camel := isUpper(text[at.Start]) && isLower(byteAt(text, at.Start-1))
		if text[at.Start] < utf8.RuneSelf && (isLetter(byteAt(text, at.Start-1)) && !camel && !strings.HasPrefix(lower[at.Start:], "password") || isAlnum(byteAt(text, at.End))) {
			return
		}
		if span, ok := valueAfter(text, at, kind); ok {
			findings = append(findings, Finding{span, string(kind)})
		} else if span, ok := valueBefore(text, at, kind); ok {
			findings = append(findings, Finding{span, string(kind)})
		}
	})
	return findings
}

// telling is how firmly the words around a label say that a value follows.
type telling int

const (
	adjacent telling = iota // "password hunter2"
	assigned                // "password = hunter2", which may be code
	headed                  // "password: hunter2"
	stated                  // "a password is hunter2"
	owned                   // "my password is hunter2"
)

func valueAfter(text string, at memory.Span, kind label) (memory.Span, bool) {
	rest := text[at.End:min(len(text), at.End+maxTellingBytes)]
	groups := joint.FindStringSubmatchIndex(rest)
	if groups == nil {
		return memory.Span{}, false
	}
	has := func(name string) bool { return groups[2*joint.SubexpIndex(name)] >= 0 }
	before := english.Words(text[max(0, at.Start-32):at.Start])
	how := adjacent
	switch {
	case has("verb") && owners.Any(before[max(0, len(before)-3):]), has("to") && changes.Any(before):
		how = owned
	case has("verb"):
		how = stated
	case has("to"):
		return memory.Span{}, false
	case has("sign") && strings.Contains(rest[:groups[1]], "="):
		how = assigned
	case has("sign"):
		how = headed
	}
	value := kind.value(rest[groups[1]:], how)
	start := at.End + groups[1]
	return memory.Span{Start: start + value.Start, End: start + value.End}, value.End > value.Start
}

var namedAfter = regexp.MustCompile(`(?i)(?:^|\s)["'“‘]?([^\s"'“”‘’]+)["'”’]? (?:is|was|as) (?:my|our|the) (?:[\w-]+ )?$`)

// valueBefore reads "hunter2 is my password".
func valueBefore(text string, at memory.Span, kind label) (memory.Span, bool) {
	from := max(0, at.Start-80)
	before := text[from:at.Start]
	if !hasDigit(before) || !strings.Contains(before, "s my ") && !strings.Contains(before, "s our ") && !strings.Contains(before, "s the ") {
		return memory.Span{}, false
	}
	groups := namedAfter.FindStringSubmatchIndex(before)
	next := english.Words(text[at.End:min(len(text), at.End+16)])
	if groups == nil || byteAt(text, at.End) == ' ' && len(next) > 0 && !english.IsFunctionWord(next[0]) { // "my password manager"
		return memory.Span{}, false
	}
	span := memory.Span{Start: from + groups[2], End: from + groups[3]}
	return span, kind.value(span.Of(text), adjacent).End > 0
}

var (
	quoted   = regexp.MustCompile("^(?:\\\\?\"([^\"\\n]*[^\"\\n\\\\])\\\\?\"|'([^'\\n]+)'|“([^”\\n]+)”|‘([^’\\n]+)’|`([^`\\n]+)`)")
	digits   = regexp.MustCompile(`^(?:\d{3,10}(?:[ -]\d{3,4})?|\d(?:[ -]\d){3,7})\b`)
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
	switch {
	case l == pin || l == cardCode:
		n := len(digits.FindString(rest[span.Start:]))
		if l == pin && how == adjacent && n < 4 { // "pin 101" is on a circuit board
			n = 0
		}
		return memory.Span{Start: span.Start, End: span.Start + n}
	case l == token:
		if len(value) >= 12 && hasDigit(value) && (how != adjacent || len(value) >= 20) && !strings.Contains(value, " ") {
			return span
		}
	case inQuotes && (how != adjacent || !strings.Contains(value, " ")), len(value) >= 4 && (hasDigit(value) || how != adjacent && hasOddCharacter(value)):
		return span
	case how == owned || how == headed || how == assigned && byteAt(rest, span.End) <= ' ':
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
	return strings.ContainsAny(word, "!@#$%^&*+") || len(word) > 1 && word != strings.ToUpper(word) && word[1:] != strings.ToLower(word[1:]) && !strings.Contains(strings.ToLower(word), "password")
}

// descriptions are what people say of a password without telling it.
var descriptions = english.NewSet(`weak strong long short wrong right correct incorrect invalid valid secure insecure safe unsafe good bad
	easy hard simple complex complicated difficult same different new old fine ok blank empty null nil none true false string str text
	varchar optional mandatory necessary unique random secret private public confidential sensitive case stolen lost gone forgotten broken
	written hidden known unknown sent set reset kept shown due ready visible available missing pretty super always often sometimes already
	something nothing anything terrible awful great important impossible useless temporary somewhere inside under behind like way less
	enough getting being going working use enter choose create type characters letters digits manager protection authentication
	falsch sicher zu incorrecta muy trop`)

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
		if descriptions[t.Word] || slices.ContainsFunc([]string{"ed", "ly", "ing", "able"}, func(suffix string) bool { return len(t.Word) > 5 && strings.HasSuffix(t.Word, suffix) }) {
			describing++
		}
	}
	if describing*3 >= n || tokens[n-1].End < 4 {
		return 0
	}
	return tokens[n-1].End
}
