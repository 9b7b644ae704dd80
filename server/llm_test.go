package server_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/llm/llmtest"
	"github.com/carryover-memory/carryover/internal/pgtest"
	"github.com/carryover-memory/carryover/internal/servertest"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
	"github.com/carryover-memory/carryover/server"
)

// startWithLLM starts a server whose tenant extracts with a scripted model.
func startWithLLM(t *testing.T, config server.Config, script func(llmtest.Request) llmtest.Reply) (*servertest.Server, *llmtest.Server) {
	t.Helper()
	fake := llmtest.New(t, script)
	config.LLM = server.LLMConfig{URL: fake.URL, Model: "scripted", APIKey: "the-llm-key"}
	s := servertest.Start(t, config)
	setPolicy(t, s.Client, "extractor: llm")
	return s, fake
}

func citing(quotes ...string) func(llmtest.Request) llmtest.Reply {
	return func(r llmtest.Request) (reply llmtest.Reply) {
		for _, quote := range quotes {
			reply.Facts = append(reply.Facts, r.Cite(quote))
		}
		return reply
	}
}

func refusing(status int) llmtest.Reply {
	return llmtest.Reply{Status: status, Header: http.Header{"Retry-After-Ms": {"1"}}}
}

func TestAMisbehavingLLMLosesNothingAndEndsInAVisibleFailure(t *testing.T) {
	servertest.EachDatabase(t, func(t *testing.T, config server.Config) {
		garbage := []string{`{"facts": [{"text": "\u12"}]}`, `Sure {here} it is`, `{"facts": [{"event": "e1", "quo`, `{}`}
		var mended atomic.Bool
		s, fake := startWithLLM(t, config, func(r llmtest.Request) llmtest.Reply {
			if mended.Load() {
				return citing("I keep bees")(r)
			}
			return llmtest.Reply{Text: garbage[r.Number%len(garbage)]}
		})
		appended := must(s.AppendEvents(t.Context(), &pb.AppendEventsRequest{User: ada, Conversation: "c", Events: []*pb.Event{user("I keep bees.")}, Wait: true}))
		assert.False(t, appended.Digested)
		assert.Len(t, fake.Calls(), 5)
		assert.Equal(t, []string{"I keep bees."}, texts(recall(t, s.Client, "bees").Items))
		failed := digests(t, s.Client, pb.DigestStatus_DIGEST_STATUS_FAILED)
		require.Len(t, failed, 1)
		assert.EqualValues(t, 5*llmtest.InputTokens, failed[0].InputTokens)
		assert.NotContains(t, failed[0].Error+s.Logs(), "bees")

		mended.Store(true)
		must(s.ReplayDigests(t.Context(), &pb.ReplayDigestsRequest{User: ada, Conversation: "c"}))
		require.Eventually(t, func() bool { return len(facts(t, s.Client)) == 1 }, patience, glance)
	})
}

func TestAnEmptyListIsNothingToStore(t *testing.T) {
	servertest.EachDatabase(t, func(t *testing.T, config server.Config) {
		s, _ := startWithLLM(t, config, citing())
		say(t, s.Client, "c", user("Nice weather today."))
		assert.Len(t, digests(t, s.Client, pb.DigestStatus_DIGEST_STATUS_NOTHING_TO_STORE), 1)
		assert.Equal(t, "nothing-proposed", decisions(t, s.Client)[0].Rule)
	})
}

func TestWorkOutlivesAnOutageAndARestart(t *testing.T) {
	servertest.EachDatabase(t, func(t *testing.T, config server.Config) {
		var up atomic.Bool
		s, _ := startWithLLM(t, config, func(r llmtest.Request) llmtest.Reply {
			if up.Load() {
				return citing("I keep bees")(r)
			}
			return refusing(http.StatusInternalServerError)
		})
		post(t, s.Client, "c", user("I keep bees."))
		require.Eventually(t, func() bool {
			return strings.Contains(collect(s.Backlog(t.Context(), &pb.ListBacklogRequest{}))[0].Error, "500")
		}, patience, glance)
		assert.NotContains(t, s.Logs(), "the-llm-key")

		s.Stop()
		up.Store(true)
		s = servertest.Start(t, s.Config)
		require.Eventually(t, func() bool { return len(facts(t, s.Client)) == 1 }, patience, glance)
	})
}

func TestAHungLLMHoldsUpNothingAndCanBeCancelled(t *testing.T) {
	servertest.EachDatabase(t, func(t *testing.T, config server.Config) {
		if config.DatabaseURL != "" { // a connection held during the call would stop everything
			config.DatabaseURL = pgtest.WithPoolSize(config.DatabaseURL, 1)
		}
		s, fake := startWithLLM(t, config, func(r llmtest.Request) llmtest.Reply {
			switch r.Number {
			case 1:
				return llmtest.Reply{Hang: true}
			case 2:
				return refusing(http.StatusTooManyRequests)
			}
			return llmtest.Reply{}
		})
		post(t, s.Client, "c", user("I keep bees."))
		require.Eventually(t, func() bool { return len(fake.Calls()) == 1 }, patience, glance)
		for i := range 100 {
			post(t, s.Client, "c", user(fmt.Sprintf("Hive %d is thriving.", i)))
		}
		assert.EqualValues(t, 101, recall(t, s.Client, "bees").PendingEvents)
		say(t, s.WithKey(&pb.CreateKeyRequest{Role: "agent", Tenant: "other"}), "c", user("I play the cello."))
		assert.True(t, collect(s.Backlog(t.Context(), &pb.ListBacklogRequest{}))[0].Running)

		assert.EqualValues(t, 101, must(s.CancelDigest(t.Context(), &pb.CancelDigestRequest{User: ada, Conversation: "c"})).Events)
		assert.Len(t, digests(t, s.Client, pb.DigestStatus_DIGEST_STATUS_CANCELLED), 1)
		must(s.ReplayDigests(t.Context(), &pb.ReplayDigestsRequest{}))
		require.Eventually(t, func() bool { return recall(t, s.Client, "bees").PendingEvents == 0 }, patience, glance)
		assert.Len(t, fake.Calls(), 4, "the hung call, the busy one, and two batches")
	})
}

func TestTheLLMProposesAndThePolicyDecides(t *testing.T) {
	servertest.EachDatabase(t, func(t *testing.T, config server.Config) {
		var script atomic.Value
		s, fake := startWithLLM(t, config, func(r llmtest.Request) llmtest.Reply { return script.Load().(func(llmtest.Request) llmtest.Reply)(r) })
		propose := func(turn string, change func(llmtest.Request, *llmtest.Fact)) *pb.Decision {
			script.Store(func(r llmtest.Request) llmtest.Reply {
				fact := r.Cite(turn)
				change(r, &fact)
				return llmtest.Reply{Facts: []llmtest.Fact{fact}}
			})
			say(t, s.Client, turn, user(turn))
			return decisions(t, s.Client)[0]
		}

		invented := propose("hmm", func(_ llmtest.Request, f *llmtest.Fact) { f.Text = "Gregor is my landlord" })
		assert.Equal(t, pb.Outcome_OUTCOME_REJECT, invented.Outcome)
		assert.Empty(t, facts(t, s.Client))

		propose("I teach at the college", func(llmtest.Request, *llmtest.Fact) {})
		propose("I run the college chess club", func(r llmtest.Request, f *llmtest.Fact) { f.Contradicts = r.Known[0].ID })
		assert.Len(t, facts(t, s.Client), 2, "a model cannot retire a fact")

		translated := propose("I keep bees on my roof", func(_ llmtest.Request, f *llmtest.Fact) { f.Text = "屋上でミツバチを飼っている" })
		assert.Equal(t, "source-language", translated.Rule)
		assert.Contains(t, recall(t, s.Client, "bees", pb.Tier_TIER_SEMANTIC).Context, "I keep bees on my roof")

		script.Store(citing())
		token := "ghp_" + "R2d2C3poBb8Ig88K2so4L0mWx9QzT7vYh1Nf"
		say(t, s.Client, "c", user("I deploy with "+token+" on Fridays"))
		last := fake.Calls()[len(fake.Calls())-1]
		assert.Contains(t, last.Body, "Fridays")
		assert.NotContains(t, last.Body, token)
	})
}

func TestAPolicyCannotNameAnLLMThatTheServerLacks(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.SQLite(t))
	_, err := s.SetPolicy(t.Context(), &pb.SetPolicyRequest{Yaml: "extractor: llm"})
	require.ErrorIs(t, err, memory.ErrPrecondition)
	assert.Contains(t, err.Error(), "--llm-model")
}
