package secrets

import (
	"regexp"
	"strings"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy/internal/english"
)

var (
	// The longer form comes first; the shorter is tried if it fails.
	cardForms = []*regexp.Regexp{
		regexp.MustCompile(`^\d{4}(?:[ -]\d{4}){3}[ -]\d{3}\b`),
		regexp.MustCompile(`^(?:\d{13,19}|\d{4}(?:[ .-]\d{4}){3}|\d{4}[ -]\d{6}[ -]\d{4,5}|\d{4}(?:[ -]\d{4}){2}[ -]\d{3})\b`),
	}
	// Visa; Mastercard and Mir; American Express; Diners Club; JCB; Discover, UnionPay and RuPay.
	issuers = regexp.MustCompile(`^(?:4(?:\d{12}|\d{15}|\d{18})|(?:5[1-5]|2[2-7])\d{14}|3[47]\d{13}|3(?:0[0-5]|[689]\d)\d{11}|35\d{14}|6[0245]\d{14}(?:\d{3})?)$`)
	// One number in ten passes the checksum, so its label matters.
	otherNumbers = english.NewSet("order tracking invoice ticket reference ref serial imei isbn shipment parcel confirmation booking transaction")
	cardWords    = english.NewSet("card visa mastercard amex credit debit pay paid charge with using")
)

// Cards finds payment card numbers by their issuer, length and checksum.
func Cards(text string) []Finding {
	var findings []Finding
	for i := 0; i+13 <= len(text); i++ {
		if text[i] < '2' || text[i] > '6' || !isDigit(text[i+3]) || !isDigit(text[i+12]) && !isDigit(text[i+11]) || joined(text, i-1, -1) {
			continue
		}
		for _, form := range cardForms {
			number := form.FindString(text[i:min(len(text), i+24)])
			if isCard(number) && !joined(text, i+len(number), 1) && !labelledOtherwise(text[max(0, i-32):i]) {
				findings = append(findings, Finding{memory.Span{Start: i, End: i + len(number)}, "card-number"})
				break
			}
		}
	}
	return findings
}

// joined reports whether text[i], read outwards in the direction of step, makes
// a number part of something longer, such as a UUID or a decimal.
func joined(text string, i, step int) bool {
	c, beyond := byteAt(text, i), byteAt(text, i+step)
	escaped := step < 0 && beyond == '\\' // a line break in pasted JSON
	return isAlnum(c) && !escaped || c == '-' && isAlnum(beyond) || c == '.' && isDigit(beyond)
}

func labelledOtherwise(before string) bool {
	words := english.Words(before)
	words = words[max(0, len(words)-3):]
	return otherNumbers.Any(words) && !cardWords.Any(words)
}

func isCard(number string) bool {
	number = onlyDigits(number)
	sum := 0
	for i := range len(number) {
		digit := int(number[len(number)-1-i] - '0')
		if i%2 == 1 {
			digit = digit*2%10 + digit/5
		}
		sum += digit
	}
	return sum%10 == 0 && issuers.MatchString(number)
}

func onlyDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text)
}

var (
	emails = Pattern("email", regexp.MustCompile(`[\pL\d][\pL\d._%+-]*@[\pL\d-]+(?:\.[\pL\d-]+)*\.\pL{2,}`))
	phones = Pattern("phone", regexp.MustCompile(`\+\d{1,3}(?:[ .-]?\(?\d{1,4}\)?){2,5}\d|`+
		`(?:\(\d{3}\) ?|\b(?:1-)?\d{3}[ .-])\d{3}[ .-]\d{4}\b|\b0\d{1,4}(?:[ -]\d{2,6}){1,4}\b|\b\d{10,11}\b`))
	calls = english.NewSet("phone mobile cell tel telephone call text reach whatsapp fax")
)

// Emails finds e-mail addresses.
func Emails(text string) []Finding {
	if !strings.Contains(text, "@") {
		return nil
	}
	return emails(text)
}

// Phones finds telephone numbers. Bare digits count only after a word such as "call".
func Phones(text string) []Finding {
	if !hasDigit(text) {
		return nil
	}
	var findings []Finding
	for _, found := range phones(text) {
		number, before := found.Of(text), text[max(0, found.Start-32):found.Start]
		count := len(onlyDigits(number))
		if count >= 9 && count <= 15 && !joined(text, found.Start-1, -1) && !joined(text, found.End, 1) &&
			!labelledOtherwise(before) && (count < len(number) || calls.Any(english.Words(before))) {
			findings = append(findings, found)
		}
	}
	return findings
}

// Pattern returns a Finder of whatever a regular expression matches.
func Pattern(rule string, re *regexp.Regexp) Finder {
	return func(text string) []Finding {
		var findings []Finding
		for _, match := range re.FindAllStringIndex(text, -1) {
			findings = append(findings, Finding{memory.Span{Start: match[0], End: match[1]}, rule})
		}
		return findings
	}
}
