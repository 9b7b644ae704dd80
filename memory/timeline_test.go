package memory_test

import (
	"flag"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/carryover-memory/carryover/memory"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func day(n int) time.Time { return time.Date(2025, 1, n, 0, 0, 0, 0, time.UTC) }

// story reads statements such as "user +oslo" and "admin -oslo", one a day.
func story(lines ...string) (statements []memory.Statement) {
	for i, line := range lines {
		source, act, _ := strings.Cut(line, " ")
		statement := memory.Statement{ID: int64(i), FactID: act[1:], Source: memory.Source(source), StatedAt: day(i + 1)}
		if act[0] == '-' {
			statement.Ends = memory.StatusRetracted
		}
		statements = append(statements, statement)
	}
	return statements
}

func TestTimeline(t *testing.T) {
	for want, lines := range map[string][]string{
		"oslo superseded, lima superseded, oslo current": {"user +oslo", "user +lima", "user +oslo"},
		"oslo current":                    {"user +oslo", "agent +lima", "tool -oslo"},
		"oslo superseded, lima current":   {"admin +oslo", "user +lima"},
		"lima current":                    {"agent +lima", "user +lima", "agent +oslo"},
		"oslo superseded, lima retracted": {"user +oslo", "user +lima", "admin -lima", "agent +lima", "admin -oslo"},
		"oslo retracted, lima current":    {"agent +oslo", "admin -oslo", "agent +lima"},
		"oslo retracted, oslo current":    {"user +oslo", "admin -oslo", "user +oslo"},
	} {
		var got []string
		for _, period := range memory.Timeline(story(lines...)) {
			got = append(got, period.FactID+" "+string(period.Status))
		}
		assert.Equal(t, want, strings.Join(got, ", "), lines)
	}
}

func TestTimelineIgnoresArrivalAndNeverOverlaps(t *testing.T) {
	line := rapid.StringMatching(`(admin|user|agent|tool) [+-][abc]`)
	rapid.Check(t, func(t *rapid.T) {
		said := story(rapid.SliceOfN(line, 0, 12).Draw(t, "story")...)
		arrived := rapid.Permutation(said).Draw(t, "arrival")
		for i := range arrived {
			arrived[i].ID = int64(i)
		}
		periods := memory.Timeline(arrived)
		require.Equal(t, memory.Timeline(said), periods)
		for n := range 14 {
			holding := slices.DeleteFunc(slices.Clone(periods), func(p memory.Period) bool { return !p.Holds(day(n)) })
			require.LessOrEqual(t, len(holding), 1)
		}
	})
}

func TestOnlyAnAdminReplacesAPinnedFact(t *testing.T) {
	pinned := memory.Fact{Source: memory.SourceAgent, Pinned: true}
	assert.False(t, memory.Fact{Source: memory.SourceUser}.MayReplace(pinned))
	assert.True(t, memory.Fact{Source: memory.SourceAdmin}.MayReplace(pinned))
}
