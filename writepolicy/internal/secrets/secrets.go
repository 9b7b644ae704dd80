// Package secrets finds credentials, card numbers and contact details in text.
//
// Regular expressions run only on short windows that a cheap scan picks, so
// ordinary prose costs little more than reading it once.
package secrets

import (
	"strings"

	"github.com/carryover-memory/carryover/memory"
)

// Finding is a span that must not be stored, and the rule that says so.
type Finding struct {
	memory.Span
	Rule string
}

// Finder returns findings in any order. They may overlap.
type Finder func(text string) []Finding

// Credentials finds keys, tokens, passwords and PINs.
func Credentials(text string) []Finding {
	lower := lowerASCII(text)
	findings := gitleaks().find(text, lower)
	findings = append(findings, shaped(text, lower)...)
	return append(findings, told(text, lower)...)
}

// lowerASCII lowers the case of text and keeps every byte where it was.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if isUpper(c) {
			lower[i] += 'a' - 'A'
		}
	}
	return string(lower)
}

func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return isLower(c) || isUpper(c) }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }

// byteAt returns text[i], or a space beyond either end.
func byteAt(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return ' '
	}
	return text[i]
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

// keywords finds many short strings in one pass, by their first two bytes.
type keywords[T any] struct {
	opens   [1 << 16 / 8]byte
	entries map[uint16][]keyword[T]
}

type keyword[T any] struct {
	text  string
	value T
}

func pairAt(text string, i int) uint16 { return uint16(text[i])<<8 | uint16(text[i+1]) }

// add takes a keyword of two bytes or more.
func (k *keywords[T]) add(text string, value T) {
	if k.entries == nil {
		k.entries = map[uint16][]keyword[T]{}
	}
	pair := pairAt(text, 0)
	k.opens[pair/8] |= 1 << (pair % 8)
	k.entries[pair] = append(k.entries[pair], keyword[T]{text, value})
}

// scan visits every occurrence, in the order of their starts.
func (k *keywords[T]) scan(text string, visit func(at memory.Span, value T)) {
	for i := range len(text) - 1 {
		pair := pairAt(text, i)
		if k.opens[pair/8]&(1<<(pair%8)) == 0 {
			continue
		}
		for _, entry := range k.entries[pair] {
			if strings.HasPrefix(text[i:], entry.text) {
				visit(memory.Span{Start: i, End: i + len(entry.text)}, entry.value)
			}
		}
	}
}
