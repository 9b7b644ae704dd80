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
	apiKey   label = "labelled-key"
	token    label = "labelled-token"
	bareKey  label = "labelled-secret"
)

var labels = sync.OnceValue(func() *keywords[label] {
	all := &keywords[label]{}
	for kind, names := range map[label]string{
		password: "password,passwd,passphrase,pass phrase,passcode,my pass,wifi pass,wi-fi pass,pwd,pw,wifi key,wi-fi key,seed phrase,recovery phrase," +
			"passwort,kennwort,contraseña,mot de passe,senha,wachtwoord,пароль,Пароль,密码,密碼,パスワード,비밀번호",
		pin: "pin,pin code,pin number,pincode,otp,security code,verification code,one-time code,2fa code,recovery code," +
			"backup code,unlock code,alarm code,door code,gate code,safe code,safe combination,lock combination",
		cardCode: "cvv,cvc,cvv2",
		token:    "token",
		bareKey:  "key,secret",
		apiKey: "api key,api_key,api-key,apikey,access key,access_key,secret key,secret_key,client secret,client_secret,private key,license key," +
			"access token,auth token,api token,api secret",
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
var joint = regexp.MustCompile(`^(?i)(?:(?: (?:for|to|of|on|at|i|we|für|de|del|du)(?: [^\s:=,;]*[^\s:=,;.?!]){1,5}?|,(?: \w+){1,6},)??` +
	`(?P<verb>(?:['’]s| is| was| will be| should be| (?:has been |was |is )?(?:changed|set|reset) to| ist| lautet| es| est| é)\b[:,]?` +
	`(?: (?:now|still|just|actually|currently|simply|probably))*:?\s+|\s*(?:是|は|는|은)\s*)` +
	`|(?: for [\w .@-]{1,30}?)?(?:\\?["']|\*\*)?[ \t]*(?P<sign>=>|:=|=|:|：|[-–—] )(?:\*\* )?[ \t]*` +
	`|(?P<to> to )| )`)

var (
	owners        = english.NewSet("my our his her their the new wifi admin root mein mi mon minha")
	afterthoughts = english.NewSet("everywhere now btw too though")
	changes       = english.NewSet("change changed set reset update updated changing setting")
)

// told finds secrets that are given after, or just before, their name.
func told(text, lower string) []Finding {
	var findings []Finding
	labels().scan(lower, func(at memory.Span, kind label) {
		if insideWord(text, at) {
			return
		}
		if span, ok := valueAfter(text, at, kind); ok {
			findings = append(findings, Finding{span, string(kind)})
		} else if span, ok := valueBefore(text, at, kind); ok {
			findings = append(findings, Finding{span, string(kind)})
		}
		if kind == password {
			findings = append(findings, retold(text, at)...)
		}
	})
	return findings
}

// insideWord is true of the "pin" in "spin", and false of the label in "dbPassword" or "PGPASSWORD".
func insideWord(text string, at memory.Span) bool {
	if text[at.Start] >= utf8.RuneSelf {
		return false
	}
	before := byteAt(text, at.Start-1)
	starts := !isLetter(before) || isLower(before) && isUpper(text[at.Start]) || strings.EqualFold(at.Of(text), "password")
	return !starts || isAlnum(byteAt(text, at.End))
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
	case has("verb") && (len(before) == 0 || owners.Any(before[max(0, len(before)-3):])), has("sign") && slices.Contains(before[max(0, len(before)-2):], "my"),
		has("to") && changes.Any(before):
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
	if groups == nil || byteAt(text, at.End) == ' ' && len(next) > 0 && !english.IsFunctionWord(next[0]) && !afterthoughts[next[0]] { // "my password manager"
		return memory.Span{}, false
	}
	span := memory.Span{Start: from + groups[2], End: from + groups[3]}
	return span, kind.value(span.Of(text), adjacent).End > 0
}
