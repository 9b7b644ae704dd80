package show

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// Line makes text safe for one line of a terminal, by spelling out what would
// move the cursor, start an escape sequence or reorder the text.
func Line(text string) string { return escape(text, "", goEscape) }

// Block is Line for text that keeps its line breaks and tabs.
func Block(text string) string {
	return escape(strings.ReplaceAll(text, "\r\n", "\n"), "\n\t", goEscape)
}

// escapeJSON keeps the meaning of a JSON text. Encoders leave DEL, the C1
// controls and the bidi controls as they are, and those occur only in strings.
func escapeJSON(text string) string {
	return escape(text, "\n", func(r rune) string { return fmt.Sprintf(`\u%04x`, r) })
}

func goEscape(r rune) string { return strings.Trim(strconv.QuoteRuneToASCII(r), "'") }

// escape also turns invalid UTF-8, which a terminal may read as C1 controls, into U+FFFD.
func escape(text, allowed string, spell func(rune) string) string {
	var safe strings.Builder
	safe.Grow(len(text))
	for _, r := range text {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) && !strings.ContainsRune(allowed, r) {
			safe.WriteString(spell(r))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}
