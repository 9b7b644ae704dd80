package e2e

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/internal/embed/embedtest"
	"github.com/carryover-memory/carryover/internal/llm/llmtest"
	"github.com/carryover-memory/carryover/internal/pgtest"
	"github.com/carryover-memory/carryover/internal/testbin"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func TestMain(m *testing.M) { testbin.Main(m) }

func eachDatabase(t *testing.T, test func(t *testing.T, flags ...string)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) {
		t.Parallel()
		test(t, "--data", t.TempDir())
	})
	t.Run("postgres", func(t *testing.T) {
		t.Parallel()
		test(t, "--database-url", pgtest.URL(t))
	})
}

func connect(t *testing.T, s *testbin.Server, key string) *client.Client {
	t.Helper()
	c, err := client.New(s.GRPCAddr, key)
	require.NoError(t, err)
	t.Cleanup(func() { c.Close() })
	return c
}

func textsOf(recalled *pb.RecallResponse, tier pb.Tier) (texts []string) {
	for _, item := range recalled.Items {
		if item.Tier == tier {
			texts = append(texts, item.Text)
		}
	}
	return texts
}

func TestRememberRestartRecallAndCorrect(t *testing.T) {
	embedtest.Encoder(t)
	eachDatabase(t, func(t *testing.T, flags ...string) {
		ctx, s := t.Context(), testbin.Start(t, flags...)
		agentKey := strings.TrimSpace(s.Output(t, "keys", "create", "--role", "agent"))
		conversation := &pb.AppendEventsRequest{User: "ada", Conversation: "monday", RequestId: "turn-1", Events: []*pb.Event{
			{Id: "1", Role: "user", Text: "Hi there!"},
			{Id: "2", Role: "user", Text: "I live in Oslo. I am vegetarian."},
			{Id: "3", Role: "assistant", Text: "Noted. Anything else?"},
			{Id: "4", Role: "user", Text: "I work as a structural engineer."},
		}}
		_, err := connect(t, s, agentKey).AppendEvents(ctx, conversation)
		require.NoError(t, err)

		s.Kill()
		s.Restart()
		agent, admin := connect(t, s, agentKey), connect(t, s, s.AdminKey)
		conversation.Wait = true // the retry stores nothing new, and waits for the digest that the kill cut short
		retried, err := agent.AppendEvents(ctx, conversation)
		require.NoError(t, err)
		require.True(t, retried.Digested)
		require.EqualValues(t, 4, retried.LastSeq)

		ask := func(query string) *pb.RecallResponse {
			const budget = 300
			recalled, err := agent.Recall(ctx, &pb.RecallRequest{
				User: "ada", Conversation: "tuesday", Query: query, TokenBudget: new(int32(budget)), Now: timestamppb.New(time.Now().Add(24 * time.Hour)),
			})
			require.NoError(t, err)
			require.NotEmpty(t, recalled.Items)
			assert.LessOrEqual(t, recalled.ContextTokens, int32(budget))
			assert.True(t, strings.HasPrefix(recalled.Context, memory.RecalledOpen))
			for _, item := range recalled.Items {
				assert.Equal(t, pb.Trust_TRUST_UNVERIFIED, item.Trust)
			}
			return recalled
		}
		dinner := ask("Would they enjoy a steak dinner?")
		assert.Contains(t, dinner.Items[0].Text, "vegetarian")
		assert.Contains(t, textsOf(dinner, pb.Tier_TIER_EPISODIC)[0], "vegetarian")

		stale := ask("Which city do they live in?").Items[0]
		require.Contains(t, stale.GetFact().GetText(), "Oslo")
		assert.Equal(t, "2", stale.Evidence[0].EventId)
		_, err = admin.SupersedeFact(ctx, &pb.SupersedeFactRequest{User: "ada", Id: stale.Fact.Id, Text: "Lives in Lima", Reason: "moved"})
		require.NoError(t, err)

		s.Kill()
		s.Restart()
		agent = connect(t, s, agentKey)
		corrected := ask("Which city do they live in?")
		assert.Equal(t, "Lives in Lima", corrected.Items[0].Text)
		for _, item := range corrected.Items {
			assert.Equal(t, strings.Contains(item.Text, "Oslo"), item.Outdated, item.Text)
		}
		require.NoError(t, s.Stop())
		assert.NotRegexp(t, "Oslo|Lima|vegetarian|"+agentKey, s.Logs())
	})
}

func TestNoAcknowledgedAppendIsLostOrDoubledByAKill(t *testing.T) {
	eachDatabase(t, func(t *testing.T, flags ...string) {
		s := testbin.Start(t, append(flags, "--model", "none")...)
		send := func(ctx context.Context, c *client.Client, n int64) error {
			_, err := c.AppendEvents(ctx, &pb.AppendEventsRequest{
				User: "ada", Conversation: "c", RequestId: fmt.Sprint(n), Events: []*pb.Event{{Role: "assistant", Text: fmt.Sprint(n)}},
			})
			return err
		}
		var acknowledged atomic.Int64
		for round := int64(1); round <= 3; round++ {
			ctx, cancel := context.WithCancel(t.Context())
			var writer sync.WaitGroup
			c := connect(t, s, s.AdminKey)
			writer.Go(func() { // each round begins by retrying the append whose fate is unknown
				for send(ctx, c, acknowledged.Load()) == nil {
					acknowledged.Add(1)
				}
			})
			require.Eventually(t, func() bool { return acknowledged.Load() >= 25*round }, time.Minute, time.Millisecond)
			s.Kill()
			cancel()
			writer.Wait()
			s.Restart()
		}

		c, stored := connect(t, s, s.AdminKey), int64(0)
		require.NoError(t, send(t.Context(), c, acknowledged.Load()))
		for event, err := range c.Events(t.Context(), &pb.ListEventsRequest{User: "ada", Conversation: "c"}) {
			require.NoError(t, err)
			require.Equal(t, fmt.Sprint(stored), event.Text)
			stored++
		}
		assert.Equal(t, acknowledged.Load()+1, stored)
	})
}

func TestAServerKilledDuringAnLLMCallFinishesTheWorkAfterARestart(t *testing.T) {
	eachDatabase(t, func(t *testing.T, flags ...string) {
		fake := llmtest.New(t, func(r llmtest.Request) llmtest.Reply {
			return llmtest.Reply{Hang: r.Number == 1, Facts: []llmtest.Fact{r.Cite("I keep bees")}}
		})
		s := testbin.Start(t, append(flags, "--model", "none", "--llm-url", fake.URL, "--llm-model", "scripted")...)
		_, err := connect(t, s, s.AdminKey).SetPolicy(t.Context(), &pb.SetPolicyRequest{Yaml: "extractor: llm"})
		require.NoError(t, err)
		s.Output(t, "append", "--user", "ada", "--conversation", "c", "I keep bees.")
		require.Eventually(t, func() bool { return len(fake.Calls()) == 1 }, time.Minute, 10*time.Millisecond)

		s.Kill()
		s.Restart()
		require.Eventually(t, func() bool {
			return strings.Contains(s.Output(t, "facts", "list", "--user", "ada"), "I keep bees")
		}, time.Minute, 300*time.Millisecond)
		assert.Regexp(t, `"attempts":\s*2`, s.Output(t, "digests", "list", "--json"))
	})
}
