package jsonfilter

import (
	"flag"
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestNumbersCompareAsExactFractionsDo(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	require.NoError(t, flag.Set("rapid.nofailfile", "true"))
	numbers := rapid.StringMatching(`-?(0|[19][019]{0,2})(\.[019]{1,3})?([eE][-+]?0?[0-2])?`)
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(numbers, 20, 20).Draw(t, "numbers")
		for _, a := range texts {
			for _, b := range texts {
				x, _ := new(big.Rat).SetString(a)
				y, _ := new(big.Rat).SetString(b)
				require.Equal(t, x.Cmp(y), parseNumber(a).compare(parseNumber(b)), "%s and %s", a, b)
				require.Equal(t, x.Cmp(y) == 0, parseNumber(a) == parseNumber(b), "%s and %s", a, b)
			}
		}
	})
}

func TestMatch(t *testing.T) {
	const value = `{"n": 1e999999999, "on": true, "day": "2026-03-01", "tags": ["a", "b"], "who": {"name": "Ada", "age": 36}, "a.b": null}`
	for text, want := range map[string]bool{
		`{}`: true, `{"on": true}`: true, `{"on": 1}`: false, `{"n": {"$gt": 9e999999998}}`: true,
		`{"day": {"$gte": "2026-01-01"}}`: true, `{"day": {"$lt": 3000}}`: false, `{"on": {"$gte": 0}}`: false,
		`{"tags": ["a", "b"]}`: true, `{"tags": ["a"]}`: false, `{"tags": "a"}`: false,
		`{"who": {"age": {"$lt": 40}}}`: true, `{"who": {"$eq": {"age": 36}}}`: false, `{"who": {"name": "Ada", "age": 37}}`: false, `{"on": {"x": null}}`: false,
		`{"a.b": null}`: true, `{"absent": null}`: true, `{"absent": {"$ne": 1}}`: true, `{"absent": {"$lt": 1}}`: false, `{"on": {"$in": []}}`: false,
	} {
		filter, err := Parse(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, filter.Match(value), text)
	}
}

func TestWhatIsNotSupportedIsAnError(t *testing.T) {
	for _, text := range []string{
		`[]`, `null`, `{"$or": []}`, `{"a": {"$like": "x"}}`, `{"a": {"$gt": 1, "b": 2}}`, `{"a": {"b": {"$in": 1}}}`, `{"a": {"$gt": null}}`, `{"a": {"$lt": [1]}}`,
	} {
		_, err := Parse(text)
		assert.Error(t, err, text)
	}
}
