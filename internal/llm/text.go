package llm

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// tidy makes text fit for a prompt and for a database.
func tidy(text string) string {
	return strings.TrimSpace(strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", ""))
}

// head returns as many of the first characters as fit in limit bytes.
func head(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit]
}

// abridge cuts the middle out of a long text. The end stays, because that is
// where a turn asks the question that the next one answers.
func abridge(text string, limit int) string {
	const gap = " […] "
	if len(text) <= limit {
		return text
	}
	each := (limit - len(gap)) / 2
	return head(text, each) + gap + strings.ToValidUTF8(text[len(text)-each:], "")
}

// breaks are the places to split a text, best first.
var breaks = []string{"\n\n", ".\n", ". ", "。", "\n", " "}

// split divides valid UTF-8 into parts of at most limit bytes, between sentences where it can.
func split(text string, limit int) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := text; rest != ""; {
			part := firstPart(rest, limit)
			if !yield(part) {
				return
			}
			rest = rest[len(part):]
		}
	}
}

func firstPart(text string, limit int) string {
	part := head(text, limit)
	if len(part) == len(text) {
		return part
	}
	for _, mark := range breaks {
		if at := strings.LastIndex(part, mark); at >= limit/2 {
			return part[:at+len(mark)]
		}
	}
	return part
}
