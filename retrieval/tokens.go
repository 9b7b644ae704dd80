package retrieval

import (
	"sync"
	"unicode"

	"github.com/tiktoken-go/tokenizer/codec"

	"github.com/carryover-memory/carryover/memory"
)

// o200k is built on first use. Naming the codec, where tokenizer.Get would choose
// one at run time, keeps the other vocabularies out of the binary.
var o200k = sync.OnceValue(codec.NewO200kBase)

// frameTokens is the cost of a block with no items.
var frameTokens = sync.OnceValue(func() int { return countTokens(blockHead + memory.RecalledClose) })

// countTokens agrees with tiktoken on a block. On raw text it may not: the
// library skips DEL, and parts lines that hold only spaces. Escaping leaves neither.
func countTokens(text string) int {
	n, err := o200k().Count(text)
	if err != nil {
		return len(text) // no token is shorter than a byte
	}
	return n
}

// surelyExceeds reports whether text is so long that it need not be counted: no
// token is longer than 128 bytes, and none holds letters from both sides of a space.
func surelyExceeds(text string, tokens int) bool {
	const longestToken = 128
	if len(text)/longestToken > tokens {
		return true
	}
	words, inWord := 0, false
	for _, r := range text {
		if r == ' ' {
			inWord = false
		} else if !inWord && unicode.IsLetter(r) {
			inWord = true
			if words++; words > tokens {
				return true
			}
		}
	}
	return false
}
