package llm

import (
	"flag"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy"
)

func TestExcerptsShowEveryCitableByteOnceAndStaySmall(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	unit := rapid.SampledFrom([]string{"a", "é", "語。", "🙂", "🙂x", "a word ", "A sentence. ", "\n"})
	run := rapid.Custom(func(t *rapid.T) string {
		return strings.Repeat(unit.Draw(t, "unit"), rapid.SampledFrom([]int{1, 3, 127, 1023, 5000}).Draw(t, "times"))
	})
	role := rapid.SampledFrom([]memory.Role{memory.RoleUser, memory.RoleAssistant})

	rapid.Check(t, func(t *rapid.T) {
		var batch writepolicy.Batch
		want, got := map[string]string{}, map[string]string{}
		for i, runs := range rapid.SliceOfN(rapid.SliceOfN(run, 0, 3), 0, 8).Draw(t, "texts") {
			event := turn(strconv.Itoa(i), role.Draw(t, "role"), strings.Join(runs, ""))
			batch.Events = append(batch.Events, event)
			if text := strings.TrimSpace(event.Text); text != "" && event.Role == memory.RoleUser {
				want[event.ID] = text
			}
		}

		for e := range excerpts(writepolicy.Default(), batch) {
			size := 0
			for _, p := range e.Events {
				require.True(t, utf8.ValidString(p.Text))
				if size += len(p.Text); p.Citable {
					got[e.eventID(p.ID)] += p.Text
				}
			}
			require.LessOrEqual(t, size, excerptBytes+earlierPieces*contextBytes)
		}
		require.Equal(t, want, got)
	})
}

func TestSplitPrefersTheEndOfASentence(t *testing.T) {
	assert.Equal(t, []string{"I keep bees. ", "I sell the honey."}, slices.Collect(split("I keep bees. I sell the honey.", 20)))
}

func TestAbridgeKeepsBothEnds(t *testing.T) {
	assert.Equal(t, "Well […] 🙂?", abridge("Well"+strings.Repeat("🙂", 9)+"?", 21))
}
