package window_test

import (
	"cmp"
	"flag"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/carryover-memory/carryover/internal/window"
	"github.com/carryover-memory/carryover/memory"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

// history reads words such as "user", "think", "say", "call:a,b" and "result:a".
func history(words ...string) (events []memory.Event) {
	roles := map[string]memory.Role{"user": memory.RoleUser, "result": memory.RoleTool}
	for i, word := range words {
		what, ids, _ := strings.Cut(word, ":")
		events = append(events, memory.Event{
			Seq: int64(i + 1), Text: word, Role: cmp.Or(roles[what], memory.RoleAssistant), Reasoning: what == "think",
			CallIDs: strings.FieldsFunc(ids, func(r rune) bool { return r == ',' }),
		})
	}
	return events
}

func spell(events []memory.Event) string {
	var words []string
	for _, event := range events {
		words = append(words, event.Text)
	}
	return strings.Join(words, " ")
}

func TestGroup(t *testing.T) {
	for given, want := range map[string]string{
		"user think say call:a call:b result:b result:a think say": "user | think say call:a call:b result:b result:a | think say",
		"call:a result:a call:a result:a":                          "call:a result:a | call:a result:a",
		"call:a user result:a":                                     "call:a user result:a",
		"user think call:a user result:b":                          "user | user; unanswered a; orphans result:b",
		"think call:a call:b result:b":                             "think call:b result:b; unanswered a",
		"call:a,b result:a say":                                    "say; unanswered b; stranded result:a",
	} {
		grouped := window.Group(history(strings.Fields(given)...))
		var groups []string
		for _, group := range grouped.Groups {
			groups = append(groups, spell(group))
		}
		got := strings.Join(groups, " | ")
		if len(grouped.Unanswered) > 0 {
			got += "; unanswered " + strings.Join(grouped.Unanswered[0].CallIDs, ",")
		}
		if len(grouped.Orphans) > 0 {
			got += "; orphans " + spell(grouped.Orphans)
		}
		if len(grouped.Stranded) > 0 {
			got += "; stranded " + spell(grouped.Stranded)
		}
		assert.Equal(t, want, got, given)
	}
}

func TestEveryGroupIsWholeAndOnlyReasoningGoesUnreported(t *testing.T) {
	word := rapid.StringMatching(`user|think|say|(call|result):(a|b|c|a,b)`)
	rapid.Check(t, func(t *rapid.T) {
		events := history(rapid.SliceOfN(word, 0, 14).Draw(t, "history")...)
		grouped := window.Group(events)
		for _, group := range grouped.Groups {
			waiting := map[string]bool{}
			for _, event := range group {
				for _, id := range event.CallIDs {
					require.Equal(t, event.Role == memory.RoleTool, waiting[id], spell(group))
					waiting[id] = !waiting[id]
				}
			}
			require.NotContains(t, slices.Collect(maps.Values(waiting)), true, spell(group))
			require.False(t, group[len(group)-1].Reasoning)
		}
		isReasoning := func(e memory.Event) bool { return e.Reasoning }
		all := slices.Concat(slices.Concat(grouped.Groups...), grouped.Unanswered, grouped.Orphans, grouped.Stranded)
		require.ElementsMatch(t, strings.Fields(spell(slices.DeleteFunc(events, isReasoning))), strings.Fields(spell(slices.DeleteFunc(all, isReasoning))))
	})
}
