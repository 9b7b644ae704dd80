package jsonfilter

import (
	"cmp"
	"strconv"
	"strings"
)

// number is sign × 0.digits × 10^exponent, spelt one way only so that == compares values.
// Unlike a big.Rat, it costs no more for 1e999999999 than for 1.
type number struct {
	sign     int
	exponent int64
	digits   string // with no zero at either end
}

// parseNumber reads a valid JSON number.
func parseNumber(text string) number {
	n := number{sign: 1}
	if unsigned, negative := strings.CutPrefix(text, "-"); negative {
		n.sign, text = -1, unsigned
	}
	mantissa, exponent, _ := strings.Cut(strings.ToLower(text), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	significant := strings.TrimLeft(whole+fraction, "0")
	if significant == "" {
		return number{}
	}
	n.exponent, _ = strconv.ParseInt(exponent, 10, 62) // none is 0, and one out of range is the nearest in it
	n.exponent += int64(len(significant) - len(fraction))
	n.digits = strings.TrimRight(significant, "0")
	return n
}

func (n number) compare(other number) int {
	if n.sign != other.sign {
		return cmp.Compare(n.sign, other.sign)
	}
	return n.sign * cmp.Or(cmp.Compare(n.exponent, other.exponent), strings.Compare(n.digits, other.digits))
}
