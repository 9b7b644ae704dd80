package secrets

import (
	"regexp"
	"strings"
	"sync"

	"github.com/carryover-memory/carryover/memory"
)

// shape is a secret known by how it starts. The vendors' exact lengths and
// alphabets are not required: a mistyped or new kind of key is still a key.
type shape struct {
	rule    string
	starts  string // keywords, in lower case
	pattern string // matched from the keyword on; its group, if any, is the secret
	accept  func(secret string) bool
}

var shapes = []shape{
	{"key-lookalike", "sk- sk_ rk_", `(?:sk[-_]|rk_(?:live|test)_)[\w-]{8,}`, unlikeWords},
	{"key-lookalike", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- whsec_ xox", `(?:gh[pousr]_|github_pat_|glpat-|whsec_|xox[a-z]-)[\w-]{8,}`, nil},
	{"key-lookalike", "akia asia aiza", `AKIA[A-Z0-9]{8,}|ASIA[A-Z]*\d[A-Z0-9]{10,}|AIza[\w-]{16,}`, nil},
	{"key-lookalike", "hf_ npm_ gsk_ xai- pplx- shpat_ dop_v1_ ya29.", `(?:[a-z]+[_-](?:v1_)?|ya29\.)[A-Za-z0-9]{20}[\w-]*`, nil},
	{"carryover-key", "carryover_", `carryover_[A-Z2-7]{26}`, nil},
	{"jwt", "eyj", `eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`, nil},
	{"bearer-token", "bearer", `(?i)bearer:?[ \t]+([\w.~+/-]{7,}[\w~+/-]=*)`, unlikeWords},
	{"authorization-header", "authorization", `(?i)authorization["']?[ \t]*[:=][ \t]*["']?(?:basic|token|apikey)[ \t]+([\w.~+/-]{8,}=*)`, unlikeWords},
	{"url-credentials", "://", `://[^\s:/@]{0,128}:([^\s/]{1,128})@[\w\[]`, isLiteral},
	{"command-password", "mysql mariadb", `(?:mysql|mariadb)\w{0,8}(?: [^\s|;&]{1,64}){0,8}? -p` + argument, isLiteral},
	{"command-password", "sshpass", `sshpass -p ?` + argument, isLiteral},
	{"command-password", "redis-cli", `redis-cli(?: [^\s|;&]{1,64}){0,8}? -a ` + argument, isLiteral},
	{"command-password", "docker podman mongo", `(?:(?:docker|podman) login|mongo(?:sh|dump|restore)?)(?: [^\s|;&]{1,64}){0,8}? -p ` + argument, isLiteral},
	{"login-pair", "login cred", `(?i)(?:logins?|creds|credentials)(?: (?:details|info))?(?: (?:for|to)(?: [\w.-]{1,32}){1,3}?)?(?: is| are|:) +[\w.@+-]{1,64}(?: / |[/:])([^\s/]{2,128}[^\s/.,;)])`, isLoginSecret},
	// A key that is cut short has no last line.
	{"private-key", "-----begin", `-----BEGIN[ A-Z0-9]{0,40}PRIVATE KEY[ A-Z]{0,8}-----` +
		`(?:(?:\s|\\[nr])*(?:[A-Za-z0-9+/=]{16,}|(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]*))*` +
		`(?:(?:\s|\\[nr]|[A-Za-z0-9+/=]){0,80}-----END[ A-Z0-9]{0,60}-----)?`, nil},
}

// argument is a shell word, less its quotation marks.
const argument = `['"]?([^\s'"]{1,128})`

func isLiteral(secret string) bool { return !isPlaceholder(secret) }

// isLoginSecret tells "ann / hunter2" from "login is slow / broken".
func isLoginSecret(secret string) bool {
	return isLiteral(secret) && (mixesLettersAndDigits(secret) || hasOddCharacter(secret)) && !measures.MatchString(secret)
}

type compiledShape struct {
	shape
	re *regexp.Regexp
}

var shapeStarts = sync.OnceValue(func() *keywords[*compiledShape] {
	starts := &keywords[*compiledShape]{}
	for _, s := range shapes {
		compiled := &compiledShape{s, regexp.MustCompile(`^(?:` + s.pattern + `)`)}
		for start := range strings.FieldsSeq(s.starts) {
			starts.add(start, compiled)
		}
	}
	return starts
})

func shaped(text, lower string) []Finding {
	var findings []Finding
	// Skipping what a shape has read keeps a long run of its keyword linear.
	read := map[*compiledShape]int{}
	shapeStarts().scan(lower, func(at memory.Span, s *compiledShape) {
		if at.Start < read[s] || isLetter(text[at.Start]) && !startsWord(text, at.Start) {
			return
		}
		groups := s.re.FindStringSubmatchIndex(text[at.Start:])
		if groups == nil {
			read[s] = at.End + len(text[at.End:]) - len(strings.TrimLeftFunc(text[at.End:], continuesKey))
			return
		}
		read[s] = at.Start + groups[1]
		span := memory.Span{Start: at.Start + groups[len(groups)-2], End: at.Start + groups[len(groups)-1]}
		if s.accept == nil || s.accept(span.Of(text)) {
			findings = append(findings, Finding{span, s.rule})
		}
	})
	return findings
}

func continuesKey(r rune) bool { return r < 0x80 && isAlnum(byte(r)) || r == '-' || r == '_' }

// startsWord also counts an escaped line break, as in pasted JSON, as a gap.
func startsWord(text string, i int) bool {
	return !isAlnum(byteAt(text, i-1)) || byteAt(text, i-2) == '\\'
}

// unlikeWords tells a key from a name such as "sk-learn-compatible" or "YOUR_TOKEN".
func unlikeWords(text string) bool {
	if hasDigit(text) {
		return true
	}
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("-_./", r) }) {
		if len(part) >= 16 || len(part) >= 8 && part != strings.ToUpper(part) && part[1:] != strings.ToLower(part[1:]) && !isPlaceholder(part) {
			return true
		}
	}
	return false
}

var placeholder = regexp.MustCompile(`(?i)^(?:\$[a-z_]+$|\$[{(]|[<{\[]|%\w+%$|%[sv]$|[*x•.…_-]+$|` +
	`(?:your|my|the|enter|new|old|db|user)?[\W_]*(?:[a-z]+[\W_]+)?(?:pass(?:word)?|pwd|token|secret|(?:api.?)?key)(?:[\W_]*here)?$)`)

// isPlaceholder recognises what stands in for a secret in code and manuals.
func isPlaceholder(value string) bool { return placeholder.MatchString(value) }
