package server_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/embed/embedtest"
	"github.com/carryover-memory/carryover/internal/embed/endpoint/endpointtest"
	"github.com/carryover-memory/carryover/internal/servertest"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
	"github.com/carryover-memory/carryover/server"
)

func withEndpoint(config server.Config, fake *endpointtest.Server, model string) server.Config {
	config.Model, config.EmbeddingEndpoint = model, server.Endpoint{URL: fake.URL, APIKey: "an-endpoint-key"}
	return config
}

// similarity is that of the best item of each tier, by meaning alone, and 0 if either has no vector to compare.
func similarity(t *testing.T, s *servertest.Server, query string) float64 {
	t.Helper()
	least := 1.0
	for _, tier := range []pb.Tier{pb.Tier_TIER_EPISODIC, pb.Tier_TIER_SEMANTIC} {
		least = min(least, recall(t, s.Client, query, tier).Items[0].Score.Similarity)
	}
	return least
}

func TestAChangeOfModelOrWidthIsNoticedAndSpacesAreNeverMixed(t *testing.T) {
	servertest.EachDatabase(t, func(t *testing.T, config server.Config) {
		const text = "I keep bees."
		for i, model := range []struct {
			name  string
			width int
		}{{"a", 1536}, {"a", 768}, {"b", 768}, {"c", 3072}, {"c", 4096}, {"c", 384}} {
			fake := endpointtest.New(t, model.width)
			fake.Inject(func(r endpointtest.Request) *endpointtest.Fault {
				if i > 0 && (r.Texts[0] == text || r.Texts[0] == "I keep bees") {
					return &endpointtest.Fault{Status: http.StatusServiceUnavailable}
				}
				return nil
			})
			s := servertest.Start(t, withEndpoint(config, fake, model.name))
			if i == 0 {
				say(t, s.Client, "c", user(text))
			} else if i < 3 {
				assert.Zero(t, similarity(t, s, "keep bees"), "found by its words, and by no vector of the last model")
			}
			fake.Inject(nil)
			require.Eventually(t, func() bool { return similarity(t, s, "keep bees") > 0.7 }, patience, glance, model)
			assert.Equal(t, pb.Outcome_OUTCOME_REINFORCE, must(s.AddFact(t.Context(), &pb.AddFactRequest{User: ada, Text: "I keep bees"})).Decision.Outcome)
			assert.NotContains(t, s.Logs(), "an-endpoint-key")
			assert.Equal(t, i > 0, strings.Contains(s.Logs(), "MODEL HAS CHANGED"))
			s.Stop()
		}
	})
}

func TestReembeddingResumesWhereItStoppedWhileRecallAndWritesGoOn(t *testing.T) {
	servertest.EachDatabase(t, func(t *testing.T, config server.Config) {
		const stored = 1000
		fake := endpointtest.New(t, 32)
		s := servertest.Start(t, withEndpoint(config, fake, "old"))
		var turns []*pb.Event
		for i := range stored {
			turns = append(turns, assistant(fmt.Sprint("parcel p", i)))
		}
		say(t, s.Client, "c", turns...)
		s.Stop()

		embedded := 0
		count := func(limit int) {
			fake.Inject(func(r endpointtest.Request) *endpointtest.Fault {
				if len(r.Texts) == 1 {
					return nil // a query
				}
				if embedded >= limit {
					return &endpointtest.Fault{Status: http.StatusServiceUnavailable}
				}
				embedded += len(r.Texts)
				return nil
			})
		}
		waiting := func() int64 { return must(s.GetStatus(t.Context(), &pb.GetStatusRequest{})).UnembeddedEvents }
		count(stored * 3 / 5)
		s = servertest.Start(t, withEndpoint(config, fake, "new"))
		require.Eventually(t, func() bool { return waiting() < stored/2 }, patience, glance)
		post(t, s.Client, "c", assistant("a late letter"))
		for query, embedded := range map[string]bool{"parcel p1": true, "parcel p999": false, "a late letter": false} {
			best := recall(t, s.Client, query).Items[0]
			assert.Equal(t, query, best.Text)
			assert.Equal(t, embedded, best.Score.Similarity > 0, query)
		}
		s.Stop()

		count(2 * stored)
		s = servertest.Start(t, withEndpoint(config, fake, "new"))
		require.Eventually(t, func() bool { return waiting() == 0 }, patience, glance)
		assert.Positive(t, recall(t, s.Client, "parcel p999").Items[0].Score.Similarity)
		fake.Inject(nil)
		assert.Less(t, embedded, stored*5/4, "it did not start over")
	})
}

func TestWhileTheEmbeddingEndpointIsDownNothingFailsOrIsLost(t *testing.T) {
	servertest.EachDatabase(t, func(t *testing.T, config server.Config) {
		fake := endpointtest.New(t, 64)
		s := servertest.Start(t, withEndpoint(config, fake, "words"))
		fake.Fail(endpointtest.Fault{Status: http.StatusServiceUnavailable})
		post(t, s.Client, "c", assistant("Your bees swarmed"))
		addFact(t, s.Client, "Keeps bees")
		byWords := recall(t, s.Client, "bees")
		assert.Len(t, byWords.Items, 2)
		assert.True(t, byWords.WordsOnly)

		fake.Inject(nil)
		require.Eventually(t, func() bool { return similarity(t, s, "bees") > 0 }, patience, glance)
	})
}

func TestTheCrossEncoderLiftsTheTurnThatAnswers(t *testing.T) {
	t.Parallel()
	embedtest.Reranker(t) // a recall would not wait out its download
	s := servertest.Start(t, servertest.WithModel(t, servertest.SQLite(t)))
	const answer = "Berlin had 3,520,031 registered inhabitants at the last count."
	for _, text := range []string{"Many people live for Berlin's parties.", answer} {
		say(t, s.Client, text, assistant(text))
	}
	req := &pb.RecallRequest{User: ada, Query: "How many people live in Berlin?"}
	lead := func(r *pb.RecallResponse) float64 {
		return itemWith(t, r, answer).Score.Total - itemWith(t, r, "parties").Score.Total
	}
	plain := must(s.Recall(t.Context(), req))
	assert.Nil(t, plain.Items[0].Score.Rerank)

	req.Rerank = true
	reranked := must(s.Recall(t.Context(), req))
	lifted := itemWith(t, reranked, answer)
	assert.Greater(t, lifted.Score.GetRerank(), 0.9)
	assert.Greater(t, lead(reranked), lead(plain))
}

func TestARerankEndpointIsCalledOnlyWhenAskedAndMayBeDown(t *testing.T) {
	servertest.EachDatabase(t, func(t *testing.T, config server.Config) {
		fake := endpointtest.New(t, 8)
		config.Reranker, config.RerankEndpoint = "judge", server.Endpoint{URL: fake.URL}
		s := servertest.Start(t, config)
		post(t, s.Client, "c", user("Hello. Which boat?"), assistant("the red kayak"))
		recall(t, s.Client, "red kayak trip")
		assert.Empty(t, fake.Requests())

		req := &pb.RecallRequest{User: ada, Query: "red kayak trip", Rerank: true}
		assert.InDelta(t, 2.0/3, must(s.Recall(t.Context(), req)).Items[0].Score.GetRerank(), 1e-6)
		requests := fake.Requests()
		assert.Equal(t, []string{"Which boat? the red kayak"}, requests[len(requests)-1].Texts)
		fake.Fail(endpointtest.Fault{Status: http.StatusServiceUnavailable})
		assert.Nil(t, must(s.Recall(t.Context(), req)).Items[0].Score.Rerank)
		fake.Pause()
		hurried, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		defer cancel()
		assert.Nil(t, must(s.Recall(hurried, req)).Items[0].Score.Rerank, "a silent one is given up in time")
		fake.Resume()

		config.Reranker, config.RerankEndpoint = server.NoModel, server.Endpoint{}
		_, err := servertest.Start(t, config).Recall(t.Context(), req)
		assert.ErrorIs(t, err, memory.ErrPrecondition)
	})
}
