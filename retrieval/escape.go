package retrieval

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// lineBreakMark stands for a run of line breaks in stored text. Unlike \n, it
// cannot be taken for part of the code that it appears in.
const lineBreakMark = '↵'

// Brackets, with the characters that can pass for them.
const (
	openers = "<[＜﹤‹〈〈⟨❮❬❰˂ᐸ≺⧼《«［⟦〚【〔﹇⁅❲"
	closers = ">]＞﹥›〉〉⟩❯❭❱˃ᐳ≻⧽》»］⟧〛】〕﹈⁆❳"
	quotes  = "\"＂“”„‟″ʺ˝〃"
)

// markers are the letters that follow the bracket in the block's own tags, and
// at the start of its lines.
var markers = []string{"recalledmemory", "unverified"}

// escapeText makes stored text safe within a line of the block. It marks line
// breaks, removes what is invisible, and turns the bracket of anything that reads
// like one of the block's markers into a parenthesis. The rest is untouched.
func escapeText(text string) string {
	var last rune
	text = strings.Map(func(r rune) rune {
		if r = visible(r); r < 0 || r == lineBreakMark && last == lineBreakMark {
			return -1
		}
		last = r
		return r
	}, strings.TrimSpace(text))

	var out strings.Builder
	kept := 0
	for i, r := range text {
		if end := i + utf8.RuneLen(r); isOpener(r) && startsWithMarker(text[end:]) {
			out.WriteString(text[kept:i])
			out.WriteByte('(')
			kept = end
		}
	}
	out.WriteString(text[kept:])
	return out.String()
}

// escapeName is escapeText for a label, which also must not end its quotes or
// the brackets around the labels.
func escapeName(name string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case isOpener(r):
			return '('
		case strings.ContainsRune(closers, r):
			return ')'
		case strings.ContainsRune(quotes, r):
			return '\''
		case r == '\\':
			return '/'
		default:
			return visible(r)
		}
	}, name)
}

// visible returns what to show for r, or -1 for nothing. The two joiners stay,
// since emoji and Persian are spelled with them.
func visible(r rune) rune {
	switch {
	case ' ' <= r && r <= '~', r == '\t', r == '\u200c', r == '\u200d':
		return r
	case '\n' <= r && r <= '\r', '\x1c' <= r && r <= '\x1e', r == '\u0085', r == '\u2028', r == '\u2029':
		return lineBreakMark
	case unicode.IsControl(r):
		return unicode.ReplacementChar
	case unicode.In(r, unicode.Cf, unicode.Other_Default_Ignorable_Code_Point):
		return -1
	default:
		return r
	}
}

func isOpener(r rune) bool {
	return r == '<' || r == '[' || r >= utf8.RuneSelf && strings.ContainsRune(openers, r)
}

func startsWithMarker(text string) bool {
	for _, marker := range markers {
		if spells(text, marker) {
			return true
		}
	}
	return false
}

// spells reports whether the letters at the start of text read as marker,
// whatever their case, width and accents, and whatever lies between them. A
// letter of an alphabet that has twins of Latin ones stands for any, so long as
// some of the word is Latin. Reading stops at the next bracket, which keeps the
// work linear.
func spells(text, marker string) bool {
	var (
		latin bool
		buf   [utf8.UTFMax]byte
	)
	for _, char := range text {
		if isOpener(char) || char == '(' {
			return false
		}
		plain := utf8.AppendRune(buf[:0], char)
		if parts := norm.NFKD.Properties(plain).Decomposition(); parts != nil {
			plain = parts
		}
		for _, r := range string(plain) {
			switch {
			case unicode.ToLower(r) == rune(marker[0]):
				latin = true
			case !unicode.In(r, unicode.Lu, unicode.Ll):
				if unicode.Is(unicode.Lo, r) {
					return false
				}
				continue
			case r < utf8.RuneSelf:
				return false
			default:
				latin = latin || unicode.Is(unicode.Latin, r)
			}
			if marker = marker[1:]; marker == "" {
				return latin
			}
		}
	}
	return false
}
