package e2e

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/internal/testbin"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestAHalfDoneTaskIsResumedSafelyAfterAKill(t *testing.T) {
	eachDatabase(t, func(t *testing.T, flags ...string) {
		ctx, s := t.Context(), testbin.Start(t, append(flags, "--model", "none")...)
		c := connect(t, s, s.AdminKey)
		must(c.AppendEvents(ctx, &pb.AppendEventsRequest{User: "ada", Conversation: "monday", Wait: true, Events: []*pb.Event{
			{Role: "user", Text: "I love aisle seats."},
			{Role: "user", Text: "We decided to fly to Lima in May."},
			{Role: "user", Text: "Approved, go ahead."},
			{Role: "assistant", CallIds: []string{"book"}},
		}}))
		must(c.PutTask(ctx, &pb.PutTaskRequest{User: "ada", Conversation: "monday", Title: "Trip", Steps: []*pb.Step{{Text: "Pick dates", Done: true}, {Text: "Pay"}}}))
		must(c.PutState(ctx, &pb.PutStateRequest{User: "ada", Conversation: "monday", Key: "draft", Value: "itinerary-3"}))
		must(c.PutState(ctx, &pb.PutStateRequest{
			User: "ada", Conversation: "monday", Key: "order", Value: "on hold", Manifest: &pb.Manifest{FreshFor: durationpb.New(time.Microsecond)},
		}))
		asked := &pb.Authority{PolicyVersion: "v1", Authorization: "traveller"}
		must(c.RequestApproval(ctx, &pb.RequestApprovalRequest{User: "ada", Conversation: "monday", Id: "pay", Action: "Pay 900", Authority: asked}))
		must(c.DecideApproval(ctx, &pb.DecideApprovalRequest{User: "ada", Id: "pay", Grant: new(true)}))
		must(c.BeginEffect(ctx, &pb.BeginEffectRequest{User: "ada", Conversation: "monday", Key: "charge"}))
		seats := must(c.ListFacts(ctx, &pb.ListFactsRequest{User: "ada", Kind: pb.Kind_KIND_PREFERENCE})).Facts[0]
		must(c.RetractFact(ctx, &pb.RetractFactRequest{User: "ada", Id: seats.Id, Reason: "changed her mind"}))

		s.Kill()
		s.Restart()
		c = connect(t, s, s.AdminKey)
		resumed := must(c.OpenConversation(ctx, &pb.OpenConversationRequest{
			User: "ada", Latest: true, Query: "aisle seats", Authority: &pb.Authority{PolicyVersion: "v2", Authorization: asked.Authorization},
		}))
		assert.Regexp(t, `(?s)Lima.*Approved.*done\] Pick dates.*open\] Pay.*void.*itinerary-3`, resumed.Context)
		assert.NotRegexp(t, "aisle|on hold", resumed.String())
		assert.Equal(t, seats.Id, resumed.Manifest.ChangedFacts[0].FactId)
		refresh := map[string]string{}
		for _, entry := range resumed.Manifest.Refresh {
			refresh[entry.Id] = entry.Reason
		}
		assert.Equal(t, map[string]string{"order": "stale", "book": "unanswered", "charge": "outcome-unknown"}, refresh)

		fresh := must(c.OpenConversation(ctx, &pb.OpenConversationRequest{User: "ada", Conversation: "tuesday", Query: "fly"}))
		assert.Contains(t, fresh.Recalled[0].GetFact().GetText(), "Lima")
		assert.NotContains(t, fresh.String(), "itinerary-3")

		rival := connect(t, s, strings.TrimSpace(s.Output(t, "keys", "create", "--role", "agent", "--tenant", "rival")))
		_, err := rival.ForkConversation(ctx, &pb.ForkConversationRequest{User: "ada", Conversation: "monday"})
		require.ErrorIs(t, err, memory.ErrNotFound)
	})
}

func TestTwoProcessesShareOneDatabase(t *testing.T) {
	eachDatabase(t, func(t *testing.T, flags ...string) {
		ctx := t.Context()
		var replicas []*client.Client
		for range 2 {
			s := testbin.Start(t, append(flags, "--model", "none")...)
			replicas = append(replicas, connect(t, s, s.AdminKey))
		}
		var writers sync.WaitGroup
		for w, c := range replicas {
			writers.Go(func() {
				for i := range 100 {
					must(c.AppendEvents(ctx, &pb.AppendEventsRequest{User: "ada", Conversation: "c", Events: []*pb.Event{{Role: "tool", Text: fmt.Sprintf("w%dn%d", w, i)}}}))
				}
			})
			for range 10 {
				writers.Go(func() { must(c.AddFact(ctx, &pb.AddFactRequest{User: "ada", Text: "Owns a red kayak"})) })
			}
		}
		writers.Wait()
		for w, c := range replicas {
			assert.Len(t, must(c.ListEvents(ctx, &pb.ListEventsRequest{User: "ada", Conversation: "c", PageSize: 1000})).Events, 200)
			assert.Len(t, must(c.ListFacts(ctx, &pb.ListFactsRequest{User: "ada"})).Facts, 1)
			others := fmt.Sprintf("w%dn99", 1-w)
			assert.Equal(t, others, must(c.Recall(ctx, &pb.RecallRequest{User: "ada", Query: others})).Items[0].Text)
		}
	})
}
