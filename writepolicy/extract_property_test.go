package writepolicy_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy"
)

// salad strings together words that the rules react to, in no grammatical order.
func salad(random *rand.Rand) string {
	pieces := strings.Split(`I|i'm|I've|my|My|we|our|the user|'s|sister|son|dog|and|but|not|no|never|used to|now|anymore|like|love|hate|`+
		`live in|moved to|work at|as|a|an|is|are|was|favorite|name|call me|always|answer in|French|Oslo|Lima|7|34|it|them|she|He's|mine|that|`+
		`Correction:|I meant|Sorry,|remember that|speaking of|quit|switched from|to|instead of|take|off my list|cancelled|got|married|vegan|`+
		`find|boring|over|decided to|What|where|how many|how old|do you|are you|your|is your|yes|,|.|?|!|;|-|(|)|"|*|—|京都|İ|é|🙂|\xff|`+"\n|\xff", "|")
	var text strings.Builder
	for range 1 + random.IntN(9) {
		text.WriteString(pieces[random.IntN(len(pieces))] + []string{" ", " ", " ", ""}[random.IntN(4)])
	}
	return text.String()
}

func TestExtractAndReconcileTakeAnyText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 6000 {
		events := dialogue(salad(random), "assistant|"+salad(random)+"?", salad(random))
		var s shelf
		for _, c := range extracted(t, nil, writepolicy.Batch{Events: events}) {
			require.Len(t, c.Fact.Evidence, 1)
			evidence := c.Fact.Evidence[0]
			text := events[evidence.Seq-1].Text
			require.True(t, 0 <= evidence.Span.Start && evidence.Span.Start < evidence.Span.End && evidence.Span.End <= len(text), "%q %v", text, evidence)
			require.NotEmpty(t, c.Reason, "%q", text)
			if c.Outcome == memory.OutcomeStore {
				require.True(t, utf8.ValidString(c.Fact.Text), "%q", text)
				s.add(c)
			}
		}
		importance := writepolicy.Importance(events[0])
		require.True(t, 0 <= importance && importance <= 1)
		if c := stated(salad(random), 1); c.Outcome == memory.OutcomeStore {
			s.add(c)
			require.NotEmpty(t, s.add(c).Repeats, "%q must repeat itself", c.Fact.Text)
		}
	}
}

func TestArrivalOrderDoesNotMatter(t *testing.T) {
	histories := [][]string{
		{"I live in Oslo", "I moved to Lima", "I moved to Quito", "I live in Bergen"},
		{"I drive a van", "I drive a hatchback", "I drive a pickup"},
		{"I enjoy jazz", "I can't stand jazz now"},
		{"I smoke", "I quit smoking"},
		{"My wife works at Initech", "My wife works at Globex"},
		{"I keep bees"},
	}
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		var candidates []writepolicy.Candidate
		last := map[int]string{}
		for day := range 2 + random.IntN(9) {
			topic := random.IntN(len(histories))
			last[topic] = histories[topic][random.IntN(len(histories[topic]))]
			candidates = append(candidates, stated(last[topic], day))
		}
		random.Shuffle(len(candidates), func(i, j int) { candidates[i], candidates[j] = candidates[j], candidates[i] })
		var s shelf
		var arrivals, want []string
		for _, c := range candidates {
			s.add(c)
			arrivals = append(arrivals, c.Fact.StatedAt.Format("Jan 2 ")+c.Fact.Text)
		}
		for _, text := range last {
			want = append(want, text)
		}
		require.ElementsMatch(t, want, s.current(), "%q", arrivals)
	}
}
