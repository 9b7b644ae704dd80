package server_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/carryover-memory/carryover/internal/servertest"
	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func TestAFactWithOtherEvidenceSurvivesWithThatAlone(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		say(t, s.Client, "one", user("I keep bees."), user("I live in Oslo."))
		say(t, s.Client, "two", user("I live in Oslo."))
		receipt := eraseConversation(t, s.As("agent"), "one")
		assert.Equal(t, store.Count{Deleted: 1}, layer(receipt, store.LayerFacts))
		home := onlyFact(t, s.Client)
		assert.Contains(t, home.Text, "Oslo")
		require.Len(t, home.Evidence, 1)
		assert.Equal(t, "two", home.Evidence[0].Conversation)
		assertGone(t, s, "bees")

		eraseConversation(t, s.Client, "two")
		assertGone(t, s, "Oslo")
	})
}

func TestAFactThatACallerWroteAgainSurvivesItsFirstConversation(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		for _, conversation := range []string{"one", "two"} {
			must(s.AddFact(t.Context(), &pb.AddFactRequest{User: ada, Conversation: conversation, Text: "Keeps bees"}))
		}
		eraseConversation(t, s.Client, "one")
		assert.Equal(t, "Keeps bees", onlyFact(t, s.Client).Text)
		eraseConversation(t, s.Client, "two")
		assertGone(t, s, "bees")
	})
}

func TestASurvivingFactLosesTheErasedTurnsWords(t *testing.T) {
	eachServerWithModel(t, func(t *testing.T, s *servertest.Server) {
		say(t, s.Client, "c", withID("first", user("I absolutely love playing the cello.")), user("Fine."), user("Well."), user("I love playing the cello."))
		before := onlyFact(t, s.Client)
		require.Len(t, before.Evidence, 2)
		require.Contains(t, before.Text, "absolutely")
		eraseEvents(t, s.Client, "c", "first")
		assertGone(t, s, "absolutely")
		assert.Equal(t, before.Id, onlyFact(t, s.Client).Id)
		require.Eventually(t, func() bool {
			return itemWith(t, recall(t, s.Client, "music", pb.Tier_TIER_SEMANTIC), "I love playing the cello").Score.Similarity > 0
		}, patience, glance, "its new words are embedded")
	})
}

func TestErasingWhatReplacedAFactDoesNotBringItBack(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		say(t, s.Client, "january", userAt("2025-01-05T10:00:00Z", "I live in Oslo."))
		say(t, s.Client, "march", userAt("2025-03-05T10:00:00Z", "I live in Lima."))
		eraseConversation(t, s.Client, "march")
		assertGone(t, s, "Lima")
		assert.Empty(t, facts(t, s.Client))
		assert.True(t, itemWith(t, recall(t, s.Client, "Oslo"), "Oslo").Outdated)

		say(t, s.Client, "late", userAt("2025-02-05T10:00:00Z", "I live in Oslo."))
		assert.Equal(t, "2025-03-05", onlyFact(t, s.Client, pb.FactStatus_FACT_STATUS_SUPERSEDED).ValidTo.AsTime().Format(time.DateOnly))
		say(t, s.Client, "now", user("I live in Oslo."))
		assert.Contains(t, onlyFact(t, s.Client).Text, "Oslo", "it can be said again")
	})
}

func TestForksLoseOnlyTheErasedConversationsEvents(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		fork := func(from, to string) {
			must(s.ForkConversation(t.Context(), &pb.ForkConversationRequest{User: ada, Conversation: from, Fork: to}))
		}
		say(t, s.Client, "root", withID("r1", user("Hello from Tromsdalen")), withID("r2", user("Two")))
		fork("root", "middle")
		say(t, s.Client, "middle", user("Three"))
		fork("middle", "leaf")
		say(t, s.Client, "leaf", user("Four"))
		clearHistory(t, s.Client, "root")
		s = restarted(t, s)

		eraseConversation(t, s.Client, "middle")
		assert.Equal(t, []string{"Hello from Tromsdalen", "Two", "Four"}, texts(events(t, s.Client, "leaf")))
		assert.Equal(t, "root", must(s.GetConversation(t.Context(), &pb.GetConversationRequest{User: ada, Conversation: "leaf"})).Conversation.ForkedFrom)
		eraseEvents(t, s.Client, "leaf", "r1")
		assertGone(t, s, "Tromsdalen")
		eraseConversation(t, s.Client, "root")
		assert.Equal(t, []string{"Four"}, texts(events(t, s.Client, "leaf")))
	})
}

func TestSubagentsGoWithTheirCallsAndTakeTheirReports(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		for _, name := range []string{"wombat", "numbat"} {
			post(t, s.Client, "c", &pb.Event{Id: "call-" + name[:1], Role: "assistant", CallIds: []string{name[:1]}})
			create(t, s.Client, &pb.CreateConversationRequest{Conversation: name, Parent: "c", ParentCallId: name[:1]})
			post(t, s.Client, name, assistant("Found a "+name))
			must(s.CloseConversation(t.Context(), &pb.CloseConversationRequest{User: ada, Conversation: name}))
		}
		require.Contains(t, joined(events(t, s.Client, "c")), "Found a wombat")
		eraseConversation(t, s.Client, "wombat")
		assertGone(t, s, "wombat")
		require.Contains(t, joined(events(t, s.Client, "c")), "Found a numbat")
		eraseEvents(t, s.Client, "c", "call-n")
		assertGone(t, s, "numbat")
	})
}

const quokkaTurn = `{"id": "e1", "role": "user", "text": "I breed quokkas."}`

// appendWithoutRequestID goes over HTTP, since the client would add one.
func appendWithoutRequestID(t *testing.T, s *servertest.Server, conversation, events string) map[string]any {
	t.Helper()
	status, answer := call(t, s, "POST", "/v1/events:append", fmt.Sprintf(`{"user": %q, "conversation": %q, "events": [%s]}`, ada, conversation, events))
	require.Equal(t, http.StatusOK, status, answer)
	return answer
}

func TestANewRequestIsNoRetryAndAnAppendSaysWhatItLeftOut(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		appendWithoutRequestID(t, s, "c", quokkaTurn)
		must(s.EraseUser(t.Context(), &pb.EraseUserRequest{User: ada}))

		answer := appendWithoutRequestID(t, s, "c", quokkaTurn+`, {"role": "user", "text": "Hello again."}`)
		assert.Equal(t, []any{true, 1.0}, []any{answer["erased"], answer["appended"]})

		replay := &pb.AppendEventsRequest{User: ada, Conversation: "c", RequestId: "new", Events: []*pb.Event{withID("e1", user("I breed quokkas."))}}
		assert.False(t, must(s.AppendEvents(t.Context(), replay)).Erased)
		assert.Equal(t, []string{"Hello again.", "I breed quokkas."}, texts(events(t, s.Client, "c")))
	})
}

func TestRetriesBringNothingBack(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx := t.Context()
		for name, erase := range map[string]func(){
			"events": func() {
				eraseEvents(t, s.Client, "events", "e1", events(t, s.Client, "events")[1].Id)
			},
			"conversation": func() { eraseConversation(t, s.Client, "conversation") },
			"user":         func() { must(s.EraseUser(ctx, &pb.EraseUserRequest{User: ada})) },
		} {
			byRequestID := &pb.AppendEventsRequest{User: ada, Conversation: name, RequestId: name, Events: []*pb.Event{user("I feed quokkas.")}}
			appendWithoutRequestID(t, s, name, quokkaTurn)
			must(s.AppendEvents(ctx, byRequestID))
			erase()
			assert.Equal(t, true, appendWithoutRequestID(t, s, name, quokkaTurn)["erased"], name)
			assert.Equal(t, name != "events", must(s.AppendEvents(ctx, byRequestID)).Erased, name)
			assertGone(t, s, marker)
		}
	})
}

func TestAnErasedConversationsNameIsFreeAndItsLateWorkIsRefused(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx := t.Context()
		setPolicy(t, s.Client, "extractor: summarizer")
		lease := func() *pb.Lease {
			return must(s.LeaseRange(ctx, &pb.LeaseRangeRequest{User: ada, Ttl: durationpb.New(time.Hour)})).Lease
		}
		post(t, s.Client, "s", withID("1", user("I live in Tromsdalen.")))
		must(s.AppendEvents(ctx, &pb.AppendEventsRequest{User: "eve", Conversation: "s", Events: []*pb.Event{user("Mine")}}))
		lateTask := &pb.PutTaskRequest{User: ada, Conversation: "s", Title: "Tromsdalen", RequestId: "t"}
		must(s.PutTask(ctx, lateTask))
		old := lease()
		erase := &pb.EraseConversationRequest{User: ada, Conversation: "s", Wait: new(false), RequestId: "e"}
		must(s.EraseConversation(ctx, erase))

		post(t, s.Client, "s", withID("1", user("I live in Miraflores.")), withID("2", user("I keep bees.")))
		_, err := s.SubmitNotes(ctx, submission(old, "I live in Tromsdalen"))
		require.ErrorIs(t, err, memory.ErrConflict)
		_, err = s.PutTask(ctx, lateTask)
		require.ErrorIs(t, err, memory.ErrPrecondition)
		assert.True(t, must(s.EraseConversation(ctx, erase)).Receipt.AlreadyDone)
		assert.Equal(t, []string{"I live in Miraflores.", "I keep bees."}, texts(events(t, s.Client, "s")))
		assert.Len(t, collect(s.Events(ctx, &pb.ListEventsRequest{User: "eve", Conversation: "s"})), 1)

		current := lease()
		eraseEvents(t, s.Client, "s", "1")
		_, err = s.SubmitNotes(ctx, submission(current, "I live in Miraflores"))
		require.ErrorIs(t, err, memory.ErrConflict)
		assert.Equal(t, []string{"I keep bees."}, texts(lease().Events))
		assertGone(t, s, "Tromsdalen", "Miraflores")
	})
}

func TestAnEmptyOrUnknownSelectorErasesNothing(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		say(t, s.Client, "c", withID("e", user("I keep bees.")))
		for _, refused := range []struct {
			path, body string
			status     int
		}{
			{"users", `{}`, 400}, {"users", `{"user": ""}`, 400}, {"spaces", `{}`, 400}, {"tenants", `{}`, 400},
			{"conversations", `{"user": "ada"}`, 400},
			{"conversations", `{"user": "ada", "conversation": "%"}`, 404},
			{"events", `{"user": "ada", "conversation": "c"}`, 400},
			{"events", `{"user": "ada", "conversation": "c", "eventIds": ["e", "unknown"]}`, 404},
		} {
			status, _ := call(t, s, "POST", "/v1/"+refused.path+":erase", refused.body)
			assert.Equal(t, refused.status, status, refused)
		}
		assert.Len(t, events(t, s.Client, "c"), 1)
		assert.Empty(t, must(s.ListErasures(t.Context(), &pb.ListErasuresRequest{})).Erasures)
	})
}

func TestAReceiptNamesWhatIsBeyondReach(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx := t.Context()
		for _, name := range []string{"c", "other"} {
			must(s.AppendEvents(ctx, &pb.AppendEventsRequest{
				User: ada, Conversation: name, Wait: true, Events: []*pb.Event{user("I visit " + name + " every week.")},
				Handle: &pb.ProviderHandle{Provider: "openai", ConversationId: "conv_" + name},
			}))
		}
		say(t, s.Client, "c", user("I keep bees."))
		plantDocuments(t, s.Client, ada, "bees")
		beyond := func(reply answered, err error) map[string]*pb.BeyondReach {
			byKind := map[string]*pb.BeyondReach{}
			for _, b := range must(reply, err).GetReceipt().BeyondReach {
				byKind[b.Kind] = b
			}
			return byKind
		}
		bees := itemWith(t, recall(t, s.Client, "bees", pb.Tier_TIER_SEMANTIC), "bees").Fact
		for _, named := range []map[string]*pb.BeyondReach{
			beyond(s.ForgetFact(ctx, &pb.ForgetFactRequest{User: ada, Id: bees.Id, DryRun: true})),
			beyond(s.EraseConversation(ctx, &pb.EraseConversationRequest{User: ada, Conversation: "c", DryRun: true})),
		} {
			require.Len(t, named["provider_histories"].GetHandles(), 1)
			assert.Equal(t, "conv_c", named["provider_histories"].Handles[0].ConversationId)
			assert.EqualValues(t, 2, named["opaque_records"].GetCount())
			assert.Contains(t, named, "backups")
			assert.Equal(t, s.Config.DatabaseURL != "", named["dead_rows"] != nil)
		}
		assert.Contains(t, joined(facts(t, s.Client)), "bees")
		assert.Len(t, beyond(s.EraseUser(ctx, &pb.EraseUserRequest{User: ada}))["provider_histories"].GetHandles(), 2)
	})
}
