package e2e

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/internal/llm/llmtest"
	"github.com/carryover-memory/carryover/internal/pgtest"
	"github.com/carryover-memory/carryover/internal/testbin"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func TestReplicasKeepNothingAndShareTheWork(t *testing.T) {
	t.Parallel()
	const replicas, users = 3, 24
	// No answer comes until each replica has asked, so none can do all the work before the others look for it.
	var (
		asking   sync.Map
		allAsked sync.WaitGroup
	)
	allAsked.Add(replicas)
	answering := make(chan struct{})
	go func() { allAsked.Wait(); close(answering) }()
	fake := llmtest.New(t, func(r llmtest.Request) llmtest.Reply {
		if _, known := asking.LoadOrStore(r.APIKey, true); !known {
			allAsked.Done()
		}
		select {
		case <-answering:
		case <-t.Context().Done():
		}
		return llmtest.Reply{Facts: []llmtest.Fact{r.Cite(r.Events[0].Text)}}
	})

	const key = "the-operator-key-of-every-replica"
	var (
		ctx, url = t.Context(), pgtest.URL(t)
		servers  [replicas]*testbin.Server
		clients  [replicas]*client.Client
		starting sync.WaitGroup
	)
	for i := range replicas { // at once, on an empty database, each in a home of its own
		starting.Go(func() {
			servers[i] = testbin.NewEnv(t).With("CARRYOVER_ADMIN_KEY="+key).Serve(t, "--database-url", url, "--model", "none",
				"--llm-url", fake.URL, "--llm-model", "scripted", "--llm-api-key", fmt.Sprint("replica-", i))
			clients[i] = connect(t, servers[i], key)
		})
	}
	starting.Wait()
	require.NotContains(t, clients, (*client.Client)(nil))

	_, err := clients[0].SetPolicy(ctx, &pb.SetPolicyRequest{Yaml: "extractor: llm"})
	require.NoError(t, err)
	said := func(user int) *pb.AppendEventsRequest {
		return &pb.AppendEventsRequest{
			User: fmt.Sprint(user), Conversation: "c", RequestId: "first", Events: []*pb.Event{{Role: "user", Text: fmt.Sprintf("I keep %d hives", user)}},
		}
	}
	for user := range users {
		_, err := clients[1].AppendEvents(ctx, said(user))
		require.NoError(t, err)
		recalled, err := clients[2].Recall(ctx, &pb.RecallRequest{User: fmt.Sprint(user), Query: "hives"})
		require.NoError(t, err)
		assert.NotEmpty(t, recalled.Items, "another replica sees the write at once")
	}
	select {
	case <-answering:
	case <-time.After(time.Minute):
		t.Fatal("not every replica took a share of the work")
	}
	for user := range users {
		retry := said(user)
		retry.Wait = true
		retried, err := clients[2].AppendEvents(ctx, retry)
		require.NoError(t, err)
		assert.True(t, retried.Digested)
		assert.EqualValues(t, 1, retried.LastSeq, "a retry on another replica stores nothing")
	}
	assert.Len(t, fake.Calls(), users, "each turn was digested once")

	for _, s := range servers {
		s.Kill()
	}
	newcomer := testbin.Start(t, "--database-url", url, "--model", "none")
	c := connect(t, newcomer, newcomer.AdminKey)
	for user := range users {
		listed, err := c.ListFacts(ctx, &pb.ListFactsRequest{User: fmt.Sprint(user)})
		require.NoError(t, err)
		require.Len(t, listed.Facts, 1)
		assert.Equal(t, said(user).Events[0].Text, listed.Facts[0].Text)
		assert.Len(t, listed.Facts[0].Evidence, 1)
	}
}
