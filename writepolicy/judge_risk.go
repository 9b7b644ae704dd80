package writepolicy

import (
	"regexp"
	"slices"
	"strings"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy/internal/english"
	"github.com/carryover-memory/carryover/writepolicy/internal/sensitive"
)

// risk is what the policy makes of a text's sensitive content.
type risk struct {
	label     string // a category, or the name of a pattern that holds
	safety    bool
	held      bool
	forbidden bool
}

// assess reads the text that would be stored and the words that it came from.
func (p *Policy) assess(text, quote string) risk {
	disclosed := sensitive.Read(text)
	if source := sensitive.Read(quote); len(disclosed.Categories) == 0 {
		disclosed = source
	} else if !disclosed.Safety {
		// An allergy in the quote does not excuse another condition in the text.
		disclosed.Categories = append(disclosed.Categories, source.Categories...)
	}

	r := risk{safety: disclosed.Safety}
	_, r.forbidden = p.neverStore.pick(disclosed.Categories, text, quote)
	waiting := disclosed.Categories
	if r.safety {
		waiting = slices.DeleteFunc(slices.Clone(waiting), func(category string) bool { return category == sensitive.Health })
	}
	if r.label, r.held = p.hold.pick(waiting, text, quote); !r.held && len(disclosed.Categories) > 0 {
		r.label = disclosed.Categories[0]
	}
	return r
}

// pick returns the first of the categories or patterns that the selection names.
func (s selection) pick(categories []string, texts ...string) (name string, ok bool) {
	for _, category := range categories {
		if slices.Contains(s.categories, category) {
			return category, true
		}
	}
	for _, pattern := range s.patterns {
		if slices.ContainsFunc(texts, pattern.re.MatchString) {
			return pattern.name, true
		}
	}
	return "", false
}

// ruleFor returns the rule that the risk puts an offer under, if any.
func (r risk) ruleFor(o offer) gateRule {
	switch {
	case r.held && o.Source == memory.SourceAdmin:
		return ruleAdminWrote
	case r.held && o.Remember:
		return ruleRequested
	case r.held:
		return ruleSensitive
	case r.safety:
		return ruleSafety
	}
	return ""
}

var (
	statementBreak = regexp.MustCompile(`[.!?;,]\s|\n| and | but `)
	// This ends a statement that only gives a value: "the key for staging is [REDACTED]".
	givesRedacted = regexp.MustCompile(`(?:\b(?:is|was|are|be|to)|['’]s|[:=])\s*\W?` + regexp.QuoteMeta(redactionMark) + `\W*$`)
	secretTalk    = english.NewSet(`redacted password passphrase passcode pin code key keys token secret api access card credit debit number
		credentials creds login username email phone new use remember save store keep note forget safe later expires expiry exp cvv cvc bearer`)
)

// onlyTellsSecret reports whether redaction took the point out of a text.
func onlyTellsSecret(text string) bool {
	if !strings.Contains(text, redactionMark) {
		return false
	}
	for _, part := range statementBreak.Split(text, -1) {
		words := slices.DeleteFunc(english.Words(part), func(word string) bool {
			return secretTalk[word] || english.IsFunctionWord(word) || word[0] <= '9'
		})
		if strings.Contains(part, redactionMark) {
			if len(words) > 2 && !givesRedacted.MatchString(part) && !english.Foreign(words) {
				return false
			}
		} else if !english.IsChatter(words) && !isAboutIt(english.Words(part)) {
			return false
		}
	}
	return true
}

// isAboutIt reports whether a part only says more of what was just told, as "use it for the order" does.
func isAboutIt(words []string) bool {
	return slices.Contains(words, "it") && !english.FirstPerson(words)
}
