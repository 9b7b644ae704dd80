package retrieval_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/embed/embedtest"
	"github.com/carryover-memory/carryover/retrieval"
)

// The model reads only its first 256 wordpieces, so a passage is short enough
// if a word added after it still moves its vector.
func TestTheModelReadsAllOfEachPassage(t *testing.T) {
	model := embedtest.Encoder(t)
	for _, unit := range []string{
		"The ferry leaves the harbour at dawn and ", "lentokonesuihkuturbiinimoottori ", "Съешь же ещё этих булок ",
		"我下周去京都出差", "닭갈빗집 앞 삼겹살 ", "がぎぐげご ぱぴぷ ", "qzxv jkwq ", "9f8a7c6b-5d4e-", `{"a":[1,2]},`,
	} {
		text := strings.Repeat(unit, 200)
		passage := retrieval.Split(text)[0].Span.Of(text)
		vectors, err := model.Embed(t.Context(), []string{passage, passage + " end"})
		require.NoError(t, err)
		assert.NotEqual(t, vectors[0], vectors[1], unit)
	}
}

func TestRecallByMeaning(t *testing.T) {
	model := embedtest.Encoder(t)
	embed := func(text string) []float32 {
		vectors, err := model.Embed(t.Context(), []string{text})
		require.NoError(t, err)
		return vectors[0]
	}
	questions := map[string]string{
		"I am allergic to peanuts.":      "Which snacks should be avoided?",
		"My daughter plays the cello.":   "Is anyone in the family a musician?",
		"I commute by bicycle.":          "How do I get to work?",
		"Our services run on Kubernetes": "Where are the containers deployed?",
	}
	var ix retrieval.Index
	for text := range questions {
		ix.Put(retrieval.Record{
			Ref: retrieval.Ref{Fact: text}, Time: time.Now(), Importance: 0.5,
			Terms: retrieval.Terms(text), Vector: retrieval.Quantize(embed(text)),
		})
	}
	for text, question := range questions {
		hits := ix.Search(retrieval.Query{Text: question, Vector: embed(question), Limit: 1})
		require.Len(t, hits, 1)
		assert.Equal(t, text, hits[0].Ref.Fact)
		assert.Zero(t, hits[0].Score.Words)
	}
}
