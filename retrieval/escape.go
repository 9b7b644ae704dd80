package retrieval

import (
	"iter"
	"slices"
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
	openers = "<[＜﹤≮︿‹〈〈⟨❮❬❰˂ᐸ≺⧼《«［⟦〚【〔﹇⁅❲"
	closers = ">]＞﹥≯﹀›〉〉⟩❯❭❱˃ᐳ≻⧽》»］⟧〛】〕﹈⁆❳"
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

// spells reports whether the start of text reads as marker, whatever the case,
// width and accents of its letters, and whatever lies between them but other ASCII
// letters. A letter of an alphabet that has twins of Latin ones can stand for any,
// so long as a few of the word's are Latin.
func spells(text, marker string) bool {
	const fewLatin, unreached = 3, -1
	// latin[i] is the most Latin letters in any reading of the text as marker[:i].
	latin := append(make([]int, 0, 16), 0)
	for range marker {
		latin = append(latin, unreached)
	}
	for r := range leadingLetters(text) {
		foreign, credit := r >= utf8.RuneSelf, 0
		if unicode.Is(unicode.Latin, r) {
			credit = 1
		}
		for i := len(marker); i >= 0; i-- {
			if !foreign {
				latin[i] = unreached
			}
			if i > 0 && latin[i-1] != unreached && (foreign || r == rune(marker[i-1])) {
				latin[i] = max(latin[i], latin[i-1]+credit)
			}
		}
		if latin[len(marker)] >= fewLatin {
			return true
		}
		if slices.Max(latin) == unreached {
			break
		}
	}
	return false
}

// leadingLetters yields the letters that could pass for Latin ones, plain and in
// lower case. It stops at the next bracket, which keeps escaping linear.
func leadingLetters(text string) iter.Seq[rune] {
	return func(yield func(rune) bool) {
		for _, char := range text {
			if isOpener(char) || char == '(' {
				return
			}
			for _, r := range norm.NFKD.String(string(char)) {
				if unicode.In(r, unicode.Lu, unicode.Ll, unicode.Lisu) && !yield(unicode.ToLower(r)) {
					return
				}
			}
		}
	}
}
