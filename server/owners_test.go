package server_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/carryover-memory/carryover/internal/servertest"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func TestACallerHoldsItsHistoryAsPlainJSONAndCanLoadItBack(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx := t.Context()
		original := []*pb.Event{userAt("2025-01-01T09:00:00+09:00", "one"), {Role: "tool", Text: "two", Payload: []byte{0, 255}}, assistant("three")}
		post(t, s.Client, "c", original...)
		must(s.CompactConversation(ctx, &pb.CompactConversationRequest{User: ada, Conversation: "c", ToSeq: 1, Summary: "It began."}))
		var plain any
		require.NoError(t, json.Unmarshal(must(protojson.Marshal(must(s.GetSnapshot(ctx, &pb.GetSnapshotRequest{User: ada, Conversation: "c"})).Snapshot)), &plain))
		snapshot := &pb.Snapshot{}
		require.NoError(t, protojson.Unmarshal(must(json.Marshal(plain)), snapshot))
		must(s.EraseUser(ctx, &pb.EraseUserRequest{User: ada}))

		snapshot.Events = append(snapshot.Events, user("quokka"))
		opened := open(t, s.Client, &pb.OpenConversationRequest{Conversation: "mine", Snapshot: snapshot})
		assert.Equal(t, pb.HistoryOwner_HISTORY_OWNER_CALLER, opened.Conversation.HistoryOwner)
		assert.Equal(t, []string{"two", "three", "quokka"}, texts(opened.Window.Events))
		assert.Contains(t, opened.Context, "It began.")
		assert.Empty(t, tablesWith(s, "quokka"))

		create(t, s.Client, &pb.CreateConversationRequest{Conversation: "back", Snapshot: snapshot})
		loaded := events(t, s.Client, "back")
		assert.Equal(t, original[0].Time, loaded[0].Time)
		assert.Equal(t, original[1].Payload, loaded[1].Payload)
		assert.Equal(t, "It began.", windowOf(t, s.Client, "back").Summary)
		assert.Empty(t, recall(t, s.Client, "quokka").Items, "a snapshot may hold what has been forgotten")
		create(t, s.Client, &pb.CreateConversationRequest{Snapshot: snapshot, LearnFromSnapshot: true})
		assert.Len(t, recall(t, s.Client, "quokka").Items, 1)
	})
}

func TestAProvidersHandleNeverComesWithTheCopy(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx := t.Context()
		for _, id := range []string{"resp_1", "resp_2"} {
			must(s.AppendEvents(ctx, &pb.AppendEventsRequest{
				User: ada, Conversation: "p", Events: []*pb.Event{assistant("heron " + id)}, Handle: &pb.ProviderHandle{Provider: "openai", ResponseId: id},
			}))
		}
		s = restarted(t, s)
		opened := open(t, s.Client, &pb.OpenConversationRequest{Conversation: "p", Query: "heron"})
		assert.Equal(t, "resp_2", opened.Handle.ResponseId)
		assert.Nil(t, opened.Window)
		assert.NotContains(t, opened.Context, "heron")
		assert.Contains(t, accounted(opened.Manifest.Withheld), "HISTORY p provider-holds-it")
		assert.Len(t, must(s.FindConversations(ctx, &pb.FindConversationsRequest{JoinKey: "resp_1"})).Conversations, 1)
		assert.Contains(t, recall(t, s.Client, "heron").Context, "heron", "the copy feeds memory")

		stale := &pb.ProviderHandle{ResponseId: "resp_3", Manifest: &pb.Manifest{Ttl: durationpb.New(time.Microsecond)}}
		must(s.UpdateConversation(ctx, &pb.UpdateConversationRequest{User: ada, Conversation: "p", Handle: stale}))
		opened = open(t, s.Client, &pb.OpenConversationRequest{Conversation: "p"})
		assert.NotContains(t, opened.String(), "resp_3")
		assert.Len(t, opened.Window.Events, 2, "without the handle, the copy serves")
	})
}

func TestMixingOwnersIsRefused(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx := t.Context()
		byID := &pb.ProviderHandle{Provider: "openai", ConversationId: "conv_1"}
		post(t, s.Client, "ours", user("hello"))
		create(t, s.Client, &pb.CreateConversationRequest{Conversation: "theirs", Handle: byID})
		create(t, s.Client, &pb.CreateConversationRequest{Conversation: "callers", HistoryOwner: pb.HistoryOwner_HISTORY_OWNER_CALLER})
		refused := func(_ any, err error) {
			t.Helper()
			assert.ErrorIs(t, err, memory.ErrPrecondition)
		}
		refused(s.AppendEvents(ctx, &pb.AppendEventsRequest{User: ada, Conversation: "ours", Events: numbered(1, 1), Handle: byID}))
		refused(s.UpdateConversation(ctx, &pb.UpdateConversationRequest{User: ada, Conversation: "ours", Handle: byID}))
		refused(s.OpenConversation(ctx, &pb.OpenConversationRequest{User: ada, Conversation: "ours", Snapshot: &pb.Snapshot{Version: 1}}))
		refused(s.CreateConversation(ctx, &pb.CreateConversationRequest{User: ada, Conversation: "ours", HistoryOwner: pb.HistoryOwner_HISTORY_OWNER_NOBODY}))
		refused(s.UpdateConversation(ctx, &pb.UpdateConversationRequest{User: ada, Conversation: "theirs", Handle: &pb.ProviderHandle{ResponseId: "resp_1"}}))
		for _, name := range []string{"theirs", "callers"} {
			refused(s.AppendEvents(ctx, &pb.AppendEventsRequest{User: ada, Conversation: name, Events: numbered(1, 1)}))
			refused(s.GetWindow(ctx, &pb.GetWindowRequest{User: ada, Conversation: name}))
			refused(s.ForkConversation(ctx, &pb.ForkConversationRequest{User: ada, Conversation: name}))
		}
	})
}

func TestAnEphemeralConversationRecallsAndStoresNothing(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx := t.Context()
		say(t, s.Client, "c", user("I keep bees."))
		opened := open(t, s.Client, &pb.OpenConversationRequest{
			Conversation: "private", HistoryOwner: pb.HistoryOwner_HISTORY_OWNER_NOBODY, Query: "bees quokka", JoinKeys: &pb.JoinKeys{TraceId: "quokka"},
		})
		assert.Contains(t, opened.Context, "I keep bees")
		refused := func(_ any, err error) {
			t.Helper()
			assert.ErrorIs(t, err, memory.ErrPrecondition)
		}
		refused(s.AppendEvents(ctx, &pb.AppendEventsRequest{User: ada, Conversation: "private", Events: []*pb.Event{user("quokka")}}))
		refused(s.PutState(ctx, &pb.PutStateRequest{User: ada, Conversation: "private", Key: "quokka"}))
		refused(s.PutTask(ctx, &pb.PutTaskRequest{User: ada, Conversation: "private", Title: "quokka"}))
		refused(s.AddFact(ctx, &pb.AddFactRequest{User: ada, Conversation: "private", Text: "Has a quokka"}))
		assert.Empty(t, tablesWith(s, "quokka"))
	})
}

func TestAStandaloneConversationNeitherReadsNorFeedsMemory(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		say(t, s.Client, "c", user("I keep bees."))
		must(s.PutState(t.Context(), &pb.PutStateRequest{User: ada, Key: "hives", Value: "bees"}))
		create(t, s.Client, &pb.CreateConversationRequest{Conversation: "alone", Standalone: true})
		say(t, s.Client, "alone", user("I play the cello."))

		opened := open(t, s.Client, &pb.OpenConversationRequest{Conversation: "alone", Query: "bees", Profile: new(true)})
		assert.Contains(t, opened.Context, "cello")
		assert.NotContains(t, opened.String(), "bees")
		assert.Empty(t, must(s.Recall(t.Context(), &pb.RecallRequest{User: ada, Conversation: "alone", Query: "bees"})).Items)
		must(s.PutTask(t.Context(), &pb.PutTaskRequest{User: ada, Conversation: "alone", Title: "Tune the cello"}))
		assert.NotContains(t, open(t, s.Client, &pb.OpenConversationRequest{Conversation: "c", Query: "cello"}).String(), "cello")
	})
}
