package wordpiece_test

import (
	"flag"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/carryover-memory/carryover/internal/embed/wordpiece"
)

// The default model's tokens are compared with the reference's in package embed.
const definition = `{
	"added_tokens": [{"id": 2, "content": "[SEP]", "normalized": false}, {"id": 12, "content": "[SEP]!"}],
	"normalizer": {"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "strip_accents": null, "lowercase": true},
	"pre_tokenizer": {"type": "BertPreTokenizer"},
	"model": {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 8,
		"vocab": {"[UNK]": 0, "[CLS]": 1, "[SEP]": 2, "cafe": 3, "café": 4, "Café": 5, "Cafe": 6, "##s": 7, "##ss": 8, "!": 9, "茶": 10, "##茶": 11}}}`

func parse(t *testing.T, replacements ...string) *wordpiece.Tokenizer {
	t.Helper()
	tokenizer, err := wordpiece.Parse([]byte(strings.NewReplacer(replacements...).Replace(definition)))
	require.NoError(t, err)
	return tokenizer
}

func TestPieces(t *testing.T) {
	tokenizer := parse(t)
	assert.Equal(t, 12, tokenizer.MaxID())
	for text, want := range map[string][]int32{
		"":                {1, 2},
		"cafesss!":        {1, 3, 8, 7, 9, 2},
		"cafesx":          {1, 0, 2},
		"cafessss":        {1, 3, 8, 8, 2},
		"cafesssss":       {1, 0, 2},
		"ca\xff\x00fe":    {1, 3, 2},
		"cafe[SEP][SEP]!": {1, 3, 2, 12, 2},
	} {
		assert.Equal(t, want, tokenizer.Encode(text, 20), "%q", text)
	}
}

func TestNormalizerSettings(t *testing.T) {
	const lower, cased = `"lowercase": true`, `"lowercase": false`
	assert.Equal(t, []int32{1, 3, 10, 10, 2}, parse(t).Encode("Café茶茶", 9))
	assert.Equal(t, []int32{1, 3, 11, 11, 2}, parse(t, `chars": true`, `chars": false`).Encode("Café茶茶", 9))
	assert.Equal(t, []int32{1, 4, 2}, parse(t, "null", "false").Encode("Café", 9))
	assert.Equal(t, []int32{1, 5, 2}, parse(t, lower, cased).Encode("Café", 9))
	assert.Equal(t, []int32{1, 6, 2}, parse(t, lower, cased, "null", "true").Encode("Café", 9))
}

func TestALimitOnlyCutsTheTokensShort(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	tokenizer := parse(t)
	parts := rapid.OneOf(rapid.StringN(0, 2, -1), rapid.SampledFrom([]string{"Café", "cafesss", "s", " ", "!", "茶", "[SEP]", "\xe8"}))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(parts).Draw(t, "parts"), "")
		all := tokenizer.Encode(text, 1<<20)
		for limit := 2; limit <= len(all); limit++ {
			require.Equal(t, append(all[:limit-1:limit-1], 2), tokenizer.Encode(text, limit))
		}
	})
}

func TestAHugeTextCostsNoMemory(t *testing.T) {
	tokenizer := parse(t)
	for _, unit := range []string{"cafe ", "s"} {
		text := strings.Repeat(unit, 1<<20/len(unit))
		assert.LessOrEqual(t, testing.AllocsPerRun(1, func() { tokenizer.Encode(text, 256) }), 4.0, unit)
	}
}

func TestOtherTokenizersAreRefused(t *testing.T) {
	for _, c := range []struct{ old, replacement, want string }{
		{`"WordPiece"`, `"BPE"`, `the tokenizer is "BPE"`},
		{"BertNormalizer", "NFKC", "only the BertNormalizer"},
		{"BertPreTokenizer", "Metaspace", "only the BertPreTokenizer"},
		{`"[CLS]": 1`, `"<s>": 1`, `lacks "[CLS]"`},
		{`"normalized": false`, `"normalized": true`, `the added token "[SEP]"`},
	} {
		_, err := wordpiece.Parse([]byte(strings.Replace(definition, c.old, c.replacement, 1)))
		assert.ErrorContains(t, err, c.want)
	}
}
