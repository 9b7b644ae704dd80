package server_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/embed/endpoint/endpointtest"
	"github.com/carryover-memory/carryover/internal/servertest"
	"github.com/carryover-memory/carryover/server"
)

func TestARecallTimesItsEmbeddingEvenWithNothingToSearch(t *testing.T) {
	t.Parallel()
	for name, config := range map[string]server.Config{
		"built in": servertest.WithModel(t, servertest.SQLite(t)),
		"endpoint": withEndpoint(servertest.SQLite(t), endpointtest.New(t, 64), "words"),
	} {
		s := servertest.Start(t, config)
		stages := func() (names []string) {
			answer := recall(t, s.Client, "What do I keep?")
			require.False(t, answer.WordsOnly, name)
			for _, timing := range answer.Timings {
				assert.GreaterOrEqual(t, timing.Duration.AsDuration(), time.Duration(0), name)
				names = append(names, timing.Stage)
			}
			return names
		}
		assert.Equal(t, []string{"embed", "read", "pack"}, stages(), name)
		say(t, s.Client, "c", userAt("2025-03-01T00:00:00Z", "I keep bees."))
		assert.ElementsMatch(t, []string{"embed", "load", "rank", "read", "pack"}, stages(), name)
	}
}
