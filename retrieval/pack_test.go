package retrieval

import (
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/carryover-memory/carryover/memory"
)

func turnItem(text string, total float64) Item {
	return Item{
		Tier: memory.TierEpisodic, Text: text, Source: memory.SourceUser, Role: memory.RoleUser,
		Time: now.Add(-3 * day), Score: Score{Total: total},
	}
}

// factItem returns a fact whose id is its text.
func factItem(text string, total float64, age time.Duration, conflictsWith ...string) Item {
	return Item{
		Tier: memory.TierSemantic, Text: text, Source: memory.SourceUser, Time: now.Add(-age),
		Score: Score{Total: total}, Fact: &memory.Fact{ID: text, ConflictsWith: conflictsWith},
	}
}

func textsOf(c Block) []string {
	var texts []string
	for _, item := range c.Items {
		texts = append(texts, item.Text)
	}
	return texts
}

func TestCountTokensAgreesWithTiktoken(t *testing.T) {
	for text, want := range map[string]int{
		"hello world":                                       2,
		"I'd say they're 12345 CamelCase words.":            10,
		"我下周去京都出差 😀 สวัสดี":                                 12,
		"<|endoftext|>":                                     7,
		"- [unverified turn] a↵b\t  c \n</recalled-memory>": 18,
	} {
		assert.Equal(t, want, countTokens(text), text)
	}
}

func TestCountingByWordsAgreesWithCountingWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := textOf(30, " ", "  ", "\n", "\t", "word", "I'd", "2026-03-01", "]", "/", "↵", "京都", "\u00a0", "...").Draw(t, "text")
		whole, err := o200k().Count(text)
		require.NoError(t, err)
		require.Equal(t, whole, countTokens(text))
	})
}

func TestPackTakesTheBestUpToTheLimit(t *testing.T) {
	items := []Item{turnItem("c", 0.2), factItem("a", 0.9, day), turnItem("d", 0.1), turnItem("b", 0.5)}
	given := slices.Clone(items)
	assert.Equal(t, []Item{items[1], items[3], items[0]}, Pack(items, 3, 1000, now).Items)
	assert.Equal(t, given, items)
}

func TestPackIsEmptyWithoutItemsOrRoom(t *testing.T) {
	items := []Item{turnItem("hello", 1)}
	assert.Zero(t, Pack(nil, 10, 1000, now))
	assert.Zero(t, Pack(items, 0, 1000, now))
	for _, budget := range []int{-1, 0, frameTokens(), frameTokens() + 5} {
		assert.Zero(t, Pack(items, 10, budget, now))
	}
}

func TestPackUsesTheWholeBudget(t *testing.T) {
	items := []Item{turnItem("first", 0.9), turnItem("second", 0.8)}
	whole := Pack(items, 10, 1000, now)
	assert.Equal(t, whole, Pack(items, 10, whole.Tokens, now))
	assert.Equal(t, []string{"first"}, textsOf(Pack(items, 10, whole.Tokens-1, now)))
}

func TestPackSkipsWhatDoesNotFit(t *testing.T) {
	items := []Item{turnItem("best", 0.9), turnItem(strings.Repeat(prose, 50), 0.8), turnItem("small", 0.1)}
	assert.Equal(t, []string{"best", "small"}, textsOf(Pack(items, 2, 150, now)))
}

func TestPackShortensTheBestItem(t *testing.T) {
	for _, unit := range []string{prose, "a", "京", "👩🏽‍🚀", "\u0301"} {
		text := strings.Repeat(unit, memory.MaxEventTextBytes/len(unit))
		packed := Pack([]Item{turnItem(text, 1)}, 10, 200, now)
		require.Len(t, packed.Items, 1, unit)
		item := packed.Items[0]
		assert.True(t, item.Truncated)
		assert.True(t, strings.HasPrefix(text, item.Text))
		assert.Contains(t, packed.Text, "truncated] "+strings.TrimSpace(item.Text)+"…\n")
		assert.InDelta(t, 195, packed.Tokens, 5, unit)
		if unit != prose {
			assert.Zero(t, len(item.Text)%len(unit), "a character was cut")
		}
	}
}

func TestOutdatedTurnsFollowEveryFact(t *testing.T) {
	stale := turnItem("in Oslo", 0.9)
	stale.Outdated = true
	items := []Item{stale, turnItem("moving", 0.8), factItem("in Lima", 0.7, day), factItem("a cat", 0.2, day), turnItem("hi", 0.1)}
	assert.Equal(t, []string{"moving", "in Lima", "a cat", "in Oslo", "hi"}, textsOf(Pack(items, 5, 1000, now)))
	assert.Equal(t, []string{"moving", "in Lima", "in Oslo"}, textsOf(Pack(items, 3, 1000, now)))
	assert.Equal(t, []string{"moving", "in Lima"}, textsOf(Pack(items, 2, 1000, now)))
}

func TestTheNewerOfConflictingFactsComesFirst(t *testing.T) {
	for _, pair := range [][]Item{
		{factItem("tea", 0.9, 9*day, "coffee"), factItem("coffee", 0.1, day)},
		{factItem("tea", 0.9, 9*day), factItem("coffee", 0.1, day, "tea")},
	} {
		items := append([]Item{factItem("a cat", 0.5, day)}, pair...)
		packed := Pack(items, 10, 1000, now)
		assert.Equal(t, []string{"coffee", "tea", "a cat"}, textsOf(packed))
		assert.Contains(t, packed.Text, "may conflict] coffee\n")
		assert.Contains(t, packed.Text, "may conflict] tea\n")
		assert.Contains(t, packed.Text, "ago] a cat\n")
		assert.Equal(t, []string{"coffee"}, textsOf(Pack(items, 1, 1000, now)))
	}
}

func TestAFactPrecedesTheTurnThatItCameFrom(t *testing.T) {
	cited := []memory.Evidence{{Conversation: "c", EventID: "e", Seq: 1}}
	said, learned := turnItem("said", 0.9), factItem("learned", 0.5, day)
	said.Evidence, learned.Fact.Evidence = cited, cited
	said.Score.Similarity, learned.Score.Similarity = 0.6, 0.55
	order := func() []string { return textsOf(Pack([]Item{said, turnItem("other", 0.7), learned}, 10, 1000, now)) }
	assert.Equal(t, []string{"learned", "said", "other"}, order())

	said.Space = "team"
	assert.Equal(t, []string{"said", "other", "learned"}, order(), "the same ids in another scope")

	said.Space, learned.Score.Similarity = "", 0.2
	assert.Equal(t, []string{"said", "other", "learned"}, order(), "the turn was found for something else")
}

func TestPackKeepsItsPromises(t *testing.T) {
	text := textOf(40, prose, " ", "\n", "\n \n", "京都", "😀", "123", "/", "'s", "<|endoftext|>", "\x7f", "!")
	id := rapid.SampledFrom([]string{"a", "b", "c", "d", "e", "f"})
	rapid.Check(t, func(t *rapid.T) {
		var items []Item
		total := rapid.Float64Range(0, 1)
		for _, factID := range rapid.SliceOfDistinct(id, rapid.ID).Draw(t, "facts") {
			age := time.Duration(rapid.IntRange(0, 3).Draw(t, "age")) * day
			item := factItem(factID, total.Draw(t, "total"), age, rapid.SliceOfN(id, 0, 2).Draw(t, "rivals")...)
			item.Text = text.Draw(t, "text")
			items = append(items, item)
		}
		for seq := range rapid.Int64Range(0, 6).Draw(t, "turns") {
			item := turnItem(text.Draw(t, "text"), total.Draw(t, "total"))
			item.Outdated, item.Evidence = rapid.Bool().Draw(t, "outdated"), []memory.Evidence{{Seq: seq}}
			items = append(items, item)
		}
		limit, budget := rapid.IntRange(1, 10).Draw(t, "limit"), 50*rapid.IntRange(0, 20).Draw(t, "budget")+len(items)

		packed := Pack(items, limit, budget, now)
		require.Equal(t, countTokens(packed.Text), packed.Tokens)
		require.LessOrEqual(t, packed.Tokens, budget)
		require.LessOrEqual(t, len(packed.Items), limit)
		require.Equal(t, len(packed.Items), strings.Count(packed.Text, memory.RecalledItem))
		require.Equal(t, packed, Pack(rapid.Permutation(items).Draw(t, "order"), limit, budget, now))
		if len(items) > 0 && budget >= 150 {
			require.NotEmpty(t, packed.Items)
		}
		for i, item := range packed.Items {
			require.True(t, utf8.ValidString(item.Text))
			for _, later := range packed.Items[i+1:] {
				require.False(t, item.Outdated && later.Fact != nil, "an outdated turn precedes a fact")
				if item.Fact != nil && later.Fact != nil && slices.Contains(item.Fact.ConflictsWith, later.Fact.ID) {
					require.False(t, later.Time.After(item.Time), "the older rival is first")
				}
			}
		}
	})
}
