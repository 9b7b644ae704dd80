package secrets

import (
	"regexp"

	"github.com/carryover-memory/carryover/memory"
)

// retelling matches the words that bring a password at some distance from its
// label: "is not X, it's Y", "and the new one is Y", "for the router? It's Y".
var retelling = regexp.MustCompile(`(?i)\b(?:it(?:['’]?s| is| was)(?: now| actually| not)?|(?:new|old|real|right|current) one(?: is| was|['’]s)|(?:is|was) not|isn['’]t|wasn['’]t|but)[:,]? +`)

// sentenceEnd leaves out the question mark, since an answer may follow it.
var sentenceEnd = regexp.MustCompile(`[.!] |\n`)

const maxRetellingBytes = 160

// retold finds the passwords in the rest of a label's sentence. That far from
// the label, only a value with both letters and digits counts.
func retold(text string, at memory.Span) []Finding {
	rest := text[at.End:min(len(text), at.End+maxRetellingBytes)]
	if end := sentenceEnd.FindStringIndex(rest); end != nil {
		rest = rest[:end[0]]
	}
	if !hasDigit(rest) {
		return nil
	}
	var findings []Finding
	for _, joint := range retelling.FindAllStringIndex(rest, -1) {
		start := at.End + joint[1]
		after := text[start:min(len(text), start+maxTellingBytes)]
		if span := password.value(after, adjacent); mixesLettersAndDigits(span.Of(after)) {
			findings = append(findings, Finding{memory.Span{Start: start + span.Start, End: start + span.End}, string(password)})
		}
	}
	return findings
}

var lettersAndDigits = regexp.MustCompile(`[A-Za-z]{3}.*\d|\d.*[A-Za-z]{3}|[A-Za-z]\d[A-Za-z]`)

func mixesLettersAndDigits(value string) bool {
	return len(value) >= 5 && lettersAndDigits.MatchString(value)
}
