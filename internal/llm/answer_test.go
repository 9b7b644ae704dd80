package llm

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/llm/llmtest"
	"github.com/carryover-memory/carryover/memory"
)

const (
	goodAnswer  = `{"facts": [{"event": "e1", "quote": "I live in Tartu.", "text": "I live in {Tartu}."}], "summary": "Home."}`
	emptyAnswer = `{"facts": [], "summary": ""}`
)

func TestAnAnswerIsFoundInItsWrapping(t *testing.T) {
	t.Parallel()
	for name, text := range map[string]string{
		"bare":                 goodAnswer,
		"code fence":           "```json\n" + goodAnswer + "\n```",
		"prose with braces":    "Sure {as asked}, an unpaired { too:\n" + goodAnswer + "\nThat is all }{ for {now}.",
		"other JSON":           `Given {"role": "user"}: ` + goodAnswer + ` and {"done": true} {"`,
		"the format recited":   `You want {"facts": [...]}, so: ` + goodAnswer,
		"a draft":              `<think>{"facts": [{"text": "draft"}]}</think>` + goodAnswer,
		"an empty example too": goodAnswer + " With none I would say " + emptyAnswer,
	} {
		t.Run(name, func(t *testing.T) {
			withEachProvider(t, always(llmtest.Reply{Text: text}), func(t *testing.T, m model) {
				result, err := m.extract(t, said(testFact))
				require.NoError(t, err)
				require.Len(t, result.Proposals, 1)
				assert.Equal(t, "I live in {Tartu}.", result.Proposals[0].Text)
			})
		})
	}
}

func TestAnEmptyListIsSuccess(t *testing.T) {
	withEachProvider(t, always(llmtest.Reply{Text: emptyAnswer}), func(t *testing.T, m model) {
		result, err := m.extract(t, said("hmm"))
		require.NoError(t, err)
		assert.Equal(t, Result{InputTokens: llmtest.InputTokens, OutputTokens: llmtest.OutputTokens}, result)
	})
}

func TestABadAnswerIsAnError(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		reply llmtest.Reply
		says  string
	}{
		"bad escape":             {llmtest.Reply{Text: `{"facts": [{"text": "Tartu \u00zz"}]}`}, "invalid JSON"},
		"cut short":              {llmtest.Reply{Text: strings.TrimSuffix(goodAnswer, `"}`)}, "cut short"},
		"cut short after a list": {llmtest.Reply{Text: emptyAnswer + ` No, wait: {"facts": [{"text": "Tartu`}, "cut short"},
		"empty object":           {llmtest.Reply{Text: `{}`}, `no JSON object with a "facts" list`},
		"null":                   {llmtest.Reply{Text: `{"facts": null, "summary": "Tartu"}`}, `no JSON object with a "facts" list`},
		"only prose":             {llmtest.Reply{Text: "They live in Tartu."}, `no JSON object with a "facts" list`},
		"wrong type":             {llmtest.Reply{Text: `{"facts": ["Tartu"]}`}, "wrong type"},
		"endless list":           {llmtest.Reply{Facts: make([]llmtest.Fact, maxFacts+1)}, "more than 500 facts"},
		"endless nesting":        {llmtest.Reply{Text: strings.Repeat(`{"facts":`, 80_000) + "["}, "the answer"},
		"length stop":            {llmtest.Reply{Text: goodAnswer, CutShort: true}, "length limit"},
		"refusal":                {llmtest.Reply{Text: "Not Tartu. " + emptyAnswer, Refused: true}, "refused"},
	} {
		t.Run(name, func(t *testing.T) {
			withEachProvider(t, always(tc.reply), func(t *testing.T, m model) {
				result, err := m.extract(t, said(testFact))
				requireSafeError(t, err, tc.says)
				assert.False(t, Transient(err))
				assert.Len(t, m.Calls(), 1)
				assert.Equal(t, Result{InputTokens: llmtest.InputTokens, OutputTokens: llmtest.OutputTokens}, result)
			})
		})
	}
}

func TestOddValuesAreMadeSafe(t *testing.T) {
	const text = `{"facts": [{"event": "E1", "text": "a\u0000b \ud83d", "kind": "Profile", "importance": 7}], "summary": "c\u0000d"}`
	withEachProvider(t, always(llmtest.Reply{Text: text}), func(t *testing.T, m model) {
		result, err := m.extract(t, said(testFact))
		require.NoError(t, err)
		require.Len(t, result.Proposals, 1)
		assert.Equal(t, "turn-1", result.Proposals[0].EventID)
		assert.Equal(t, "ab \uFFFD", result.Proposals[0].Text)
		assert.Equal(t, memory.KindProfile, result.Proposals[0].Kind)
		assert.Nil(t, result.Proposals[0].Importance)
		assert.Equal(t, "cd", result.Summary)
	})
}
