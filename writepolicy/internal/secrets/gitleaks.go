package secrets

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/zricethezav/gitleaks/v8/config"

	"github.com/carryover-memory/carryover/memory"
)

// ruleSet runs the rules that gitleaks maintains. Its own detector is built
// for repositories: it compiles every rule at once, reads a whole text for
// each keyword, and lets a comment in the text switch it off.
type ruleSet struct {
	Allowlist allowlist
	Rules     []*rule
	keywords  keywords[int] // the value indexes Rules
}

type rule struct {
	ID          string
	Regex       string
	Path        string
	SecretGroup int
	Entropy     float64
	Keywords    []string
	Allowlists  []*allowlist

	compiled func() *regexp.Regexp
}

type allowlist struct {
	Condition   string
	RegexTarget string
	Paths       []string
	Regexes     []string
	Stopwords   []string

	once      sync.Once
	regexps   []*regexp.Regexp
	stopwords *keywords[struct{}]
}

// forProse adapts a pattern written for source code. Its optional lead-in only
// costs time, and in a sentence any punctuation may follow a secret.
var forProse = strings.NewReplacer(`[\w.-]{0,50}?`, ``, `(?:[\x60'"\s;]|\\[nr]|$)`, `(?:[^\w-]|$)`)

var gitleaks = sync.OnceValue(func() *ruleSet {
	set := &ruleSet{}
	if err := toml.Unmarshal([]byte(config.DefaultConfig), set); err != nil {
		panic(fmt.Sprintf("secrets: the embedded gitleaks rules do not parse: %v", err))
	}
	set.Rules = slices.DeleteFunc(set.Rules, func(r *rule) bool { return r.Path != "" })
	for i, r := range set.Rules {
		r.compiled = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(forProse.Replace(r.Regex)) })
		for _, keyword := range r.Keywords {
			set.keywords.add(keyword, i)
		}
	}
	return set
})

func (s *ruleSet) find(text, lower string) []Finding {
	opaque := opaqueWords(text)
	if len(opaque) == 0 && !strings.Contains(lower, "curl") {
		return nil
	}
	windows := make([][]memory.Span, len(s.Rules))
	s.keywords.scan(lower, func(keyword memory.Span, i int) {
		for len(opaque) > 0 && opaque[0].End <= keyword.Start {
			opaque = opaque[1:]
		}
		if window, ok := windowAround(text, keyword, opaque, reach[s.Rules[i].ID]); ok {
			windows[i] = append(windows[i], window)
		}
	})
	var findings []Finding
	for i, spans := range windows {
		if len(spans) == 0 {
			continue
		}
		for _, window := range memory.MergeSpans(spans) {
			findings = append(findings, s.match(s.Rules[i], text, window)...)
		}
	}
	return findings
}

// reach is for the rules whose secret may lie lines away from their keyword.
var reach = map[string]int{"curl-auth-header": 600, "curl-auth-user": 600, "kubernetes-secret-yaml": 400, "private-key": 4000}

const (
	minOpaqueBytes = 10
	maxLabelGap    = 48  // from a keyword to the secret that it names
	maxInsideBytes = 200 // read on from a keyword in the midst of a long word, such as an encoded file
)

// windowAround returns the text in which a keyword's rule could match. Opaque
// starts with the first opaque word that ends after the keyword starts.
func windowAround(text string, keyword memory.Span, opaque []memory.Span, reach int) (memory.Span, bool) {
	window := memory.Span{Start: keyword.Start, End: keyword.End + reach}
	if reach > 0 {
		window.Start = max(0, keyword.Start-reach)
	}
	for _, word := range opaque {
		if word.Start > keyword.End+max(maxLabelGap, reach) {
			break
		}
		if keyword.Start-word.Start > maxInsideBytes && isAlnum(text[keyword.Start-1]) {
			word.End = min(word.End, keyword.End+maxInsideBytes)
		}
		window.End = max(window.End, word.End+1)
	}
	if window.End == keyword.End {
		return window, false
	}
	for limit := window.Start - maxLabelGap*2; window.Start > max(0, limit) && text[window.Start-1] > ' '; {
		window.Start--
	}
	window.End = min(window.End, len(text))
	return window, true
}

func isTokenByte(c byte) bool {
	return isAlnum(c) || c != ' ' && strings.IndexByte(`_-.+/=~%:\`, c) >= 0
}

// opaqueWords finds the runs of characters that no dictionary would hold: those
// with a digit or an inner capital, and very long ones. Every rule needs one.
func opaqueWords(text string) []memory.Span {
	var words []memory.Span
	for i := 0; i < len(text); i++ {
		start, odd := i, false
		for ; i < len(text) && isTokenByte(text[i]); i++ {
			odd = odd || isDigit(text[i]) || i > start && isUpper(text[i])
		}
		if n := i - start; odd && n >= minOpaqueBytes || n >= 2*minOpaqueBytes {
			words = append(words, memory.Span{Start: start, End: i})
		}
	}
	return words
}

// plainID matches what the catch-all rule must leave: UUIDs, commit hashes,
// dates and other numbers. After a clear label, told takes them all the same.
var plainID = regexp.MustCompile(`^(?i:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{40}|[a-z]{0,5}[\d._-]+)$`)

func (s *ruleSet) match(r *rule, text string, window memory.Span) []Finding {
	var findings []Finding
	part := window.Of(text)
	for _, groups := range r.compiled().FindAllStringSubmatchIndex(part, -1) {
		span := r.secretIn(groups)
		span.End = span.Start + len(strings.TrimRight(span.Of(part), "."))
		secret, match := span.Of(part), part[groups[0]:groups[1]]
		// Allowlists expect the whole name, such as "primary_key", before the secret.
		named := part[nameStart(part, groups[0]):groups[1]]
		if entropy(secret) <= r.Entropy || s.Allowlist.allows(secret, named) ||
			r.ID == "generic-api-key" && (plainID.MatchString(secret) || strings.Contains(match[:span.Start-groups[0]], ",")) ||
			slices.ContainsFunc(r.Allowlists, func(a *allowlist) bool { return a.allows(secret, named) }) {
			continue
		}
		findings = append(findings, Finding{memory.Span{Start: window.Start + span.Start, End: window.Start + span.End}, r.ID})
	}
	return findings
}

func nameStart(text string, i int) int {
	for limit := max(0, i-50); i > limit && isTokenByte(text[i-1]); {
		i--
	}
	return i
}

// secretIn picks the rule's named group, or the first that holds most of a
// secret, or else the whole match.
func (r *rule) secretIn(groups []int) memory.Span {
	for g := cmp.Or(r.SecretGroup, 1); 2*g < len(groups); g++ {
		if span := (memory.Span{Start: groups[2*g], End: groups[2*g+1]}); span.End-span.Start > 5 {
			return span
		}
	}
	return memory.Span{Start: groups[0], End: groups[1]}
}

func (a *allowlist) allows(secret, match string) bool {
	if a.Condition == "AND" && len(a.Paths) > 0 {
		return false // a conversation has no path
	}
	a.once.Do(func() {
		for _, pattern := range a.Regexes {
			a.regexps = append(a.regexps, regexp.MustCompile(pattern))
		}
		a.stopwords = &keywords[struct{}]{}
		for _, word := range a.Stopwords {
			a.stopwords.add(word, struct{}{})
		}
	})
	stopped := false
	a.stopwords.scan(lowerASCII(secret), func(memory.Span, struct{}) { stopped = true })
	// A list aimed at the line sees only the match, so that the words around a secret cannot excuse it.
	target := secret
	if a.RegexTarget != "" {
		target = match
	}
	return stopped || slices.ContainsFunc(a.regexps, func(re *regexp.Regexp) bool { return re.MatchString(target) })
}

// entropy returns the Shannon entropy of text, in bits a byte.
func entropy(text string) float64 {
	var counts [256]int
	for i := range len(text) {
		counts[text[i]]++
	}
	bits := 0.0
	for _, count := range counts {
		if count > 0 {
			share := float64(count) / float64(len(text))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
