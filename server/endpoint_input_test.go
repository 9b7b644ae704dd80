package server_test

import (
	"encoding/json"
	"math"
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

func sentTo(fake *endpointtest.Server) (all []string) {
	for _, request := range fake.Requests() {
		all = append(all, request.Texts...)
	}
	return all
}

func TestAHugeTurnReachesACappedEmbedderWholeAndEachPartKeepsItsSpeaker(t *testing.T) {
	servertest.EachDatabase(t, func(t *testing.T, config server.Config) {
		const line, lines = "The quarterly report covers revenue, costs and outlook.\n", 1800
		fake := endpointtest.New(t, 256)
		fake.Inject(func(r endpointtest.Request) *endpointtest.Fault {
			if slices.ContainsFunc(r.Texts, func(text string) bool { return len(text) > 512*4 }) { // at four bytes a token
				t.Error("a text is over the model's limit")
				return &endpointtest.Fault{Status: http.StatusRequestEntityTooLarge}
			}
			return nil
		})
		s := servertest.Start(t, withEndpoint(config, fake, "words"))
		turn := userAt("2025-03-01T00:00:00Z", strings.Repeat(line, lines)+"I am allergic to peanuts.")
		turn.Speaker = "Ingrid"
		say(t, s.Client, "c", turn)

		assert.Equal(t, lines, strings.Count(strings.Join(sentTo(fake), " "), "quarterly"))
		assert.Contains(t, onlyFact(t, s.Client).Text, "peanuts")
		last := itemWith(t, recall(t, s.Client, "I am allergic to peanuts", pb.Tier_TIER_EPISODIC), "peanuts")
		assert.Positive(t, last.Score.Similarity)
		assert.Equal(t, "user Ingrid 2025-03-01", last.Role+" "+last.Speaker+" "+last.Time.AsTime().Format("2006-01-02"))
	})
}

func TestSecretsAreRedactedBeforeTheyAreEmbedded(t *testing.T) {
	servertest.EachDatabase(t, func(t *testing.T, config server.Config) {
		const token = "ghp_" + "R2d2C3poBb8Ig88K2so4L0mWx9QzT7vYh1Nf"
		fake := endpointtest.New(t, 8)
		s := servertest.Start(t, withEndpoint(config, fake, "words"))
		say(t, s.Client, "c", user("I deploy with "+token+" on Fridays."))
		addFact(t, s.Client, "Deploys from Initech's runner with "+token+" every night")
		recall(t, s.Client, "Is "+token+" still valid?")
		sent := strings.Join(sentTo(fake), " ")
		assert.Regexp(t, "Fridays.*Initech.*still valid", sent)
		assert.NotContains(t, sent, token)
	})
}

func TestAChainOfSimilarFactsIsNotMerged(t *testing.T) {
	servertest.EachDatabase(t, func(t *testing.T, config server.Config) {
		// Each has a cosine of 0.98 with the next, and the last has none with the first.
		chain := strings.Split("Keeps bees,Sells honey,Makes candles,Carves spoons,Collects stamps,Plays chess,Sails dinghies,Bakes bread,Grows chillies", ",")
		fake := endpointtest.New(t, 2)
		fake.Inject(func(r endpointtest.Request) *endpointtest.Fault {
			angle := float64(slices.Index(chain, r.Texts[0])) * math.Pi / 16
			answer := map[string]any{"data": []any{map[string]any{"embedding": []float64{math.Cos(angle), math.Sin(angle)}}}}
			return &endpointtest.Fault{Status: http.StatusOK, Body: string(must(json.Marshal(answer)))}
		})
		s := servertest.Start(t, withEndpoint(config, fake, "angles"))
		for _, text := range chain {
			addFact(t, s.Client, text)
		}
		require.InDelta(t, 0.98, itemWith(t, recall(t, s.Client, chain[0]), chain[1]).Score.Similarity, 0.01)
		assert.ElementsMatch(t, chain, texts(facts(t, s.Client)))
	})
}
