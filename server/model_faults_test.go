package server_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/embed/endpoint/endpointtest"
	"github.com/carryover-memory/carryover/internal/servertest"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
	"github.com/carryover-memory/carryover/server"
)

func TestATextThatTheEndpointAlwaysFailsOnHoldsUpNothing(t *testing.T) {
	servertest.EachDatabase(t, func(t *testing.T, config server.Config) {
		fake := endpointtest.New(t, 256)
		fake.Inject(func(r endpointtest.Request) *endpointtest.Fault {
			for word, status := range map[string]int{"wasps": http.StatusBadRequest, "hornets": http.StatusInternalServerError} {
				if slices.ContainsFunc(r.Texts, func(text string) bool { return strings.Contains(text, word) }) {
					return &endpointtest.Fault{Status: status}
				}
			}
			return nil
		})
		s := servertest.Start(t, withEndpoint(config, fake, "words"))
		say(t, s.Client, "c", user("I hate wasps."))
		say(t, s.Client, "c", user("I hate hornets."), user("I keep bees."))
		assert.Len(t, facts(t, s.Client), 3)
		assert.Greater(t, similarity(t, s, "keep bees"), 0.7)
		for _, word := range []string{"wasps", "hornets"} {
			assert.Contains(t, recall(t, s.Client, word).Items[0].Text, word)
		}
	})
}

func TestARevokedEndpointKeyIsAnOutage(t *testing.T) {
	servertest.EachDatabase(t, func(t *testing.T, config server.Config) {
		fake := endpointtest.New(t, 64)
		config.Reranker, config.RerankEndpoint = "judge", server.Endpoint{URL: fake.URL}
		s := servertest.Start(t, withEndpoint(config, fake, "words"))
		req := &pb.RecallRequest{User: ada, Query: "bees", Rerank: true}
		say(t, s.Client, "c", assistant("Your bees swarmed"))
		require.NotNil(t, must(s.Recall(t.Context(), req)).Items[0].Score.Rerank)

		fake.Fail(endpointtest.Fault{Status: http.StatusUnauthorized})
		addFact(t, s.Client, "Keeps bees")
		byWords := must(s.Recall(t.Context(), req))
		assert.Len(t, byWords.Items, 2)
		assert.True(t, byWords.WordsOnly)
		assert.Contains(t, s.Logs(), "check --embedding-api-key")
		assert.Contains(t, s.Logs(), "check --rerank-api-key")
	})
}

func TestOnlyOneCallerWaitsForASilentEndpoint(t *testing.T) {
	t.Parallel()
	fake := endpointtest.New(t, 8)
	s := servertest.Start(t, withEndpoint(servertest.SQLite(t), fake, "words"))
	say(t, s.Client, "c", assistant("Your bees swarmed"))
	fake.Pause()
	before := len(fake.Requests())
	for range 3 {
		assert.Len(t, recall(t, s.Client, "bees").Items, 1)
	}
	assert.Len(t, fake.Requests(), before+1)
}
