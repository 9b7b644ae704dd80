package writepolicy

import (
	"slices"
	"strings"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy/internal/secrets"
)

// redactionMark stands where something was redacted.
const redactionMark = "[REDACTED]"

// maxRedactionPasses bounds the search for secrets that show only once their
// neighbour is gone.
const maxRedactionPasses = 8

type redaction struct {
	secrets, cards, emails, phones bool
	patterns                       []namedPattern
}

// Redact replaces secrets, and whatever else the policy lists, by "[REDACTED]".
// It returns the sorted names of the rules that matched. Redacting the result
// again changes nothing, and nothing in the text can switch redaction off.
func (p *Policy) Redact(text string) (redacted string, rules []string) {
	return p.redact.after("", text)
}

// after redacts text as it would if it followed label, such as a JSON key.
func (r redaction) after(label, text string) (redacted string, rules []string) {
	for range maxRedactionPasses {
		var spans []memory.Span
		for _, found := range r.find(label + text) {
			span := memory.Span{Start: max(0, found.Start-len(label)), End: found.End - len(label)}
			if parts := outsideMarks(text, span); len(parts) > 0 {
				spans = append(spans, parts...)
				rules = append(rules, found.Rule)
			}
		}
		if len(spans) == 0 {
			break
		}
		text = memory.Mask(text, spans, redactionMark)
	}
	slices.Sort(rules)
	return text, slices.Compact(rules)
}

func (r redaction) find(text string) []secrets.Finding {
	var findings []secrets.Finding
	run := func(on bool, find secrets.Finder) {
		if on {
			findings = append(findings, find(text)...)
		}
	}
	run(r.secrets, secrets.Credentials)
	run(r.cards, secrets.Cards)
	run(r.emails, secrets.Emails)
	run(r.phones, secrets.Phones)
	for _, pattern := range r.patterns {
		run(true, secrets.Pattern(pattern.name, pattern.re))
	}
	return findings
}

// outsideMarks returns the parts of a span that are not redacted already.
func outsideMarks(text string, span memory.Span) []memory.Span {
	var parts []memory.Span
	limit := min(len(text), span.End+len(redactionMark)-1)
	for from := max(0, span.Start-len(redactionMark)+1); span.Start < span.End; {
		i := strings.Index(text[from:limit], redactionMark)
		if i < 0 {
			return append(parts, span)
		}
		if from+i > span.Start {
			parts = append(parts, memory.Span{Start: span.Start, End: from + i})
		}
		from += i + len(redactionMark)
		span.Start = from
	}
	return parts
}
