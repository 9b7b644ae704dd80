package server_test

import (
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/internal/servertest"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func numbered(from, to int) (batch []*pb.Event) {
	for i := from; i <= to; i++ {
		batch = append(batch, assistant(strconv.Itoa(i)))
	}
	return batch
}

func toolCall(id string) *pb.Event {
	return &pb.Event{Role: "assistant", Text: "call " + id, CallIds: []string{id}}
}
func toolResult(id string) *pb.Event {
	return &pb.Event{Role: "tool", Text: "result " + id, CallIds: []string{id}}
}

func clearHistory(t *testing.T, c *client.Client, conversation string) {
	t.Helper()
	must(c.ReplaceEvents(t.Context(), &pb.ReplaceEventsRequest{User: ada, Conversation: conversation, Suffix: &pb.ReplaceEventsRequest_FromSeq{FromSeq: 1}}))
}

func windowOf(t *testing.T, c *client.Client, conversation string) *pb.Window {
	t.Helper()
	return must(c.GetWindow(t.Context(), &pb.GetWindowRequest{User: ada, Conversation: conversation})).Window
}

func create(t *testing.T, c *client.Client, req *pb.CreateConversationRequest) {
	t.Helper()
	req.User = ada
	must(c.CreateConversation(t.Context(), req))
}

func open(t *testing.T, c *client.Client, req *pb.OpenConversationRequest) *pb.OpenConversationResponse {
	t.Helper()
	req.User = ada
	opened, err := c.OpenConversation(t.Context(), req)
	require.NoError(t, err)
	return opened
}

// restarted stops a server and starts another on the same database.
func restarted(t *testing.T, s *servertest.Server) *servertest.Server {
	t.Helper()
	s.Stop()
	return servertest.Start(t, s.Config)
}

func TestConversationsAreListedContinuedAndClosed(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx := t.Context()
		create(t, s.Client, &pb.CreateConversationRequest{Conversation: "a", Title: "Refund", Agent: "billing"})
		post(t, s.Client, "b", assistant("Hello!"), user("Où est ma commande ?"))
		create(t, s.Client, &pb.CreateConversationRequest{Conversation: "c", Agent: "billing"})
		post(t, s.Client, "a", user("Still there?"))

		var titles []string
		for _, c := range collect(s.Conversations(ctx, &pb.ListConversationsRequest{User: ada, PageSize: 2})) {
			titles = append(titles, c.Id+":"+c.Title)
		}
		assert.Equal(t, []string{"c:", "b:Où est ma commande ?", "a:Refund"}, titles)

		latest := func(agent string) string {
			return open(t, s.Client, &pb.OpenConversationRequest{Latest: true, Agent: agent}).Conversation.Id
		}
		assert.Equal(t, "a", latest(""))
		must(s.CloseConversation(ctx, &pb.CloseConversationRequest{User: ada, Conversation: "a"}))
		assert.Equal(t, "c", latest("billing"))
		started := latest("new agent")
		assert.NotContains(t, []string{"a", "b", "c"}, started)
		assert.Equal(t, started, latest("new agent"))

		_, err := s.AppendEvents(ctx, &pb.AppendEventsRequest{User: ada, Conversation: "a", Events: numbered(1, 1)})
		require.ErrorIs(t, err, memory.ErrPrecondition)
		assert.Len(t, events(t, s.Client, "a"), 1)
	})
}

func TestAnExpectedSequenceLetsOneWriterWin(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		outcomes := make([]error, 8)
		var writers sync.WaitGroup
		for i := range outcomes {
			writers.Go(func() {
				_, outcomes[i] = s.AppendEvents(t.Context(), &pb.AppendEventsRequest{User: ada, Conversation: "c", Events: numbered(1, 3), ExpectedSeq: new(int64(0))})
				post(t, s.Client, "plain", assistant("no precondition"))
			})
		}
		writers.Wait()
		lost := slices.DeleteFunc(outcomes, func(err error) bool { return err == nil })
		require.Len(t, lost, 7)
		require.ErrorIs(t, lost[0], memory.ErrConflict)
		assert.Equal(t, "3", errorDetail(lost[0], "last_seq"))
		assert.Len(t, events(t, s.Client, "plain"), 8)
	})
}

func TestAHistoryIsReadInEitherDirection(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		post(t, s.Client, "c", numbered(1, 9)...)
		for want, within := range map[string]*pb.EventRange{
			"789":       {Last: new(int32(3))},
			"987":       {Last: new(int32(3)), NewestFirst: true},
			"345":       {AfterSeq: 2, BeforeSeq: 6},
			"54321":     {BeforeSeq: 6, NewestFirst: true},
			"45":        {BeforeSeq: 6, Last: new(int32(2))},
			"123456789": {Last: new(int32(math.MaxInt32))},
			"":          {Last: new(int32(0))},
		} {
			listed := collect(s.Events(t.Context(), &pb.ListEventsRequest{User: ada, Conversation: "c", Range: within, PageSize: 2}))
			assert.Equal(t, want, strings.Join(texts(listed), ""))
		}
		_, err := s.ListEvents(t.Context(), &pb.ListEventsRequest{User: ada, Conversation: "c", Range: &pb.EventRange{Last: new(int32(-1))}})
		assert.Equal(t, "range.last", blamedField(err))
		_, reply := call(t, s, "GET", "/v1/events?user=ada&conversation=c&range.last=2", "")
		assert.Len(t, reply["events"], 2)
	})
}

func TestALargeHistoryStreams(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		create(t, s.Client, &pb.CreateConversationRequest{Conversation: "c", Standalone: true})
		for from := 1; from < 2500; from += 500 {
			post(t, s.Client, "c", numbered(from, from+499)...)
		}
		stream := must(s.StreamEvents(t.Context(), &pb.StreamEventsRequest{User: ada, Conversation: "c"}))
		var got []string
		for part, err := stream.Recv(); !errors.Is(err, io.EOF); part, err = stream.Recv() {
			require.NoError(t, err)
			got = append(got, texts(part.Events)...)
			post(t, s.Client, "c", assistant("too late"))
		}
		assert.Equal(t, texts(numbered(1, 2500)), got)
	})
}

func TestPopAndClearTouchOneUsersHistory(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx := t.Context()
		must(s.AppendEvents(ctx, &pb.AppendEventsRequest{User: "eve", Conversation: "s", Events: numbered(1, 2)}))
		mistake := &pb.Event{Id: "m", Role: "assistant", Text: "heron", Payload: []byte("raw")}
		say(t, s.Client, "s", user("I keep bees."), mistake)

		pop := &pb.ReplaceEventsRequest{User: ada, Conversation: "s", Suffix: &pb.ReplaceEventsRequest_Last{Last: 1}, RequestId: "pop"}
		for range 2 {
			assert.Equal(t, mistake.Payload, must(s.ReplaceEvents(ctx, pop)).LastRemoved.Payload)
		}
		assert.Empty(t, recall(t, s.Client, "heron").Items)
		_, err := s.AppendEvents(ctx, &pb.AppendEventsRequest{User: ada, Conversation: "s", Events: numbered(1, 1), ExpectedSeq: new(int64(2))})
		require.ErrorIs(t, err, memory.ErrConflict, "a pop moves the head")
		say(t, s.Client, "s", mistake)
		assert.EqualValues(t, 4, events(t, s.Client, "s")[1].Seq, "an id can come back, and a sequence cannot")

		must(s.ReplaceEvents(ctx, &pb.ReplaceEventsRequest{
			User: ada, Conversation: "s", Suffix: &pb.ReplaceEventsRequest_FromSeq{FromSeq: 1}, Events: numbered(7, 7), KeepInMemory: true,
		}))
		assert.Equal(t, []string{"7"}, texts(events(t, s.Client, "s")))
		assert.NotEmpty(t, recall(t, s.Client, "bees", pb.Tier_TIER_EPISODIC).Items)
		clearHistory(t, s.Client, "s")
		assert.Empty(t, events(t, s.Client, "s"))
		assert.Empty(t, recall(t, s.Client, "bees", pb.Tier_TIER_EPISODIC).Items)
		assert.Empty(t, summary(t, s.Client, "s"))
		onlyFact(t, s.Client)
		assert.Len(t, collect(s.Events(ctx, &pb.ListEventsRequest{User: "eve", Conversation: "s"})), 2)
	})
}

func TestAClearDiscardsASummaryInFlight(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx := t.Context()
		setPolicy(t, s.Client, "extractor: summarizer")
		for _, keep := range []bool{false, true} {
			post(t, s.Client, "c", user("I keep bees."))
			notes := submission(nextLease(t, s.Client, time.Hour), "I keep bees")
			notes.Summary = "About bees."
			must(s.ReplaceEvents(ctx, &pb.ReplaceEventsRequest{User: ada, Conversation: "c", Suffix: &pb.ReplaceEventsRequest_FromSeq{FromSeq: 1}, KeepInMemory: keep}))
			_, err := s.SubmitNotes(ctx, notes)
			assert.Equal(t, keep, err == nil, err)
			assert.Empty(t, summary(t, s.Client, "c"))
			assert.Nil(t, must(s.LeaseRange(ctx, &pb.LeaseRangeRequest{})).Lease)
		}
		onlyFact(t, s.Client)

		post(t, s.Client, "d", numbered(1, 3)...)
		clearHistory(t, s.Client, "d")
		_, err := s.CompactConversation(ctx, &pb.CompactConversationRequest{User: ada, Conversation: "d", ToSeq: 3, Summary: "Counting."})
		require.ErrorIs(t, err, memory.ErrConflict)
	})
}

func TestAForkKeepsItsEventsAndIsNotRememberedTwice(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx := t.Context()
		say(t, s.Client, "c", append([]*pb.Event{user("I live in Tromsdalen. I keep bees.")}, numbered(2, 8)...)...)
		must(s.ForkConversation(ctx, &pb.ForkConversationRequest{User: ada, Conversation: "c", AtSeq: new(int64(5)), Fork: "f"}))
		must(s.ForkConversation(ctx, &pb.ForkConversationRequest{User: ada, Conversation: "f", Fork: "g"}))
		say(t, s.Client, "f", assistant("own"))
		assert.Len(t, recall(t, s.Client, "bees", pb.Tier_TIER_EPISODIC).Items, 1)
		home := itemWith(t, recall(t, s.Client, "Tromsdalen", pb.Tier_TIER_SEMANTIC), "Tromsdalen").Fact
		assert.Len(t, home.Evidence, 1)
		assert.Equal(t, 1, strings.Count(open(t, s.Client, &pb.OpenConversationRequest{Conversation: "g", Query: "bees"}).Context, "I keep bees."))

		clearHistory(t, s.Client, "c")
		s = restarted(t, s)
		assert.Equal(t, []string{"5"}, texts(recall(t, s.Client, "5 6").Items), "what a fork holds is still recalled")
		assert.Equal(t, []string{"2", "3", "4", "5", "own"}, texts(events(t, s.Client, "f"))[1:])
		assert.Equal(t, []string{"2", "3", "4", "5"}, texts(events(t, s.Client, "g"))[1:])

		must(s.ForgetFact(ctx, &pb.ForgetFactRequest{User: ada, Id: home.Id}))
		assert.Empty(t, tablesWith(s, "Tromsdalen"))
		assert.Contains(t, events(t, s.Client, "g")[0].Text, "I keep bees.")
	})
}

func TestAWindowHoldsWholeGroupsAndReportsLooseEnds(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		post(t, s.Client, "c", user("ask"), toolCall("a"), toolCall("b"), toolResult("a"), toolResult("b"), assistant("answer"))
		for size, want := range []int{0, 1, 1, 1, 1, 5, 6} {
			window := must(s.GetWindow(t.Context(), &pb.GetWindowRequest{User: ada, Conversation: "c", MaxEvents: new(int32(size))})).Window
			assert.Len(t, window.Events, want, "at most %d", size)
		}
		for budget := int32(0); budget < 100; budget += 7 {
			window := must(s.GetWindow(t.Context(), &pb.GetWindowRequest{User: ada, Conversation: "c", TokenBudget: &budget})).Window
			assert.LessOrEqual(t, window.Tokens, budget)
			assert.Contains(t, []int{0, 1, 5, 6}, len(window.Events))
		}

		post(t, s.Client, "c", toolResult("unknown"), toolCall("lost"), user("hello?"))
		window := windowOf(t, s.Client, "c")
		assert.Len(t, events(t, s.Client, "c"), 9)
		assert.Len(t, window.Events, 7)
		assert.Equal(t, []string{"result unknown"}, texts(window.OrphanResults))
		assert.Equal(t, []string{"call lost"}, texts(window.UnansweredCalls))
	})
}

func TestACompactionStandsInForItsRangeAndLeavesTheEvents(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		compact := func(to int64, text string) {
			must(s.CompactConversation(t.Context(), &pb.CompactConversationRequest{User: ada, Conversation: "c", ToSeq: to, Summary: text}))
		}
		post(t, s.Client, "c", append([]*pb.Event{user("I keep bees.")}, numbered(2, 10)...)...)
		compact(2, "")
		assert.Contains(t, windowOf(t, s.Client, "c").Summary, "bees")
		compact(4, "Up to four.")
		compact(6, "Up to six.")

		s = restarted(t, s)
		window := windowOf(t, s.Client, "c")
		assert.Equal(t, "Up to six.", window.Summary)
		assert.Equal(t, texts(numbered(7, 10)), texts(window.Events))
		assert.False(t, window.Truncated)
		assert.Len(t, events(t, s.Client, "c"), 10)

		post(t, s.Client, "c", user("Look it up."), toolCall("a"), toolResult("a"))
		compact(12, "Up to the call.")
		assert.Equal(t, []string{"call a", "result a"}, texts(windowOf(t, s.Client, "c").Events), "a group is not parted")
	})
}

func TestALongHistoryWithNoCompactionBeginsWithWhatTheDigestsSaid(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		say(t, s.Client, "c", append([]*pb.Event{user("I keep bees.")}, numbered(2, 200)...)...)
		window := must(s.GetWindow(t.Context(), &pb.GetWindowRequest{User: ada, Conversation: "c", TokenBudget: new(int32(300))})).Window
		assert.True(t, window.Truncated)
		assert.Contains(t, window.Summary, "bees")
		assert.Equal(t, "200", window.Events[len(window.Events)-1].Text)
		assert.LessOrEqual(t, window.Tokens, int32(300))
	})
}

func TestAParentSeesOnlyItsSubagentsFinalMessage(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		post(t, s.Client, "main", user("Find me a flight."), toolCall("search"))
		create(t, s.Client, &pb.CreateConversationRequest{Conversation: "sub", Parent: "main", ParentCallId: "search", Agent: "flights"})
		say(t, s.Client, "sub", user("I prefer scratch work."), toolCall("x"), toolResult("x"), assistant("Take the 09:40."))
		for range 2 {
			must(s.CloseConversation(t.Context(), &pb.CloseConversationRequest{User: ada, Conversation: "sub"}))
		}

		assert.Equal(t, []string{"Find me a flight.", "call search", "Take the 09:40."}, texts(windowOf(t, s.Client, "main").Events))
		assert.NotContains(t, open(t, s.Client, &pb.OpenConversationRequest{Conversation: "main", Query: "scratch"}).Context, "scratch")
		assert.Len(t, collect(s.Conversations(t.Context(), &pb.ListConversationsRequest{User: ada})), 1)
		assert.Len(t, collect(s.Conversations(t.Context(), &pb.ListConversationsRequest{User: ada, Parent: "main"})), 1)

		post(t, s.Client, "main", toolCall("again"))
		create(t, s.Client, &pb.CreateConversationRequest{Conversation: "late", Parent: "main", ParentCallId: "again"})
		post(t, s.Client, "late", assistant("Too late."))
		clearHistory(t, s.Client, "main")
		must(s.CloseConversation(t.Context(), &pb.CloseConversationRequest{User: ada, Conversation: "late"}))
		assert.Empty(t, events(t, s.Client, "main"), "the call is gone, so it gets no result")
	})
}

func TestJoinKeysFindAConversationAndATraceShowsWhatWasRecalled(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx := t.Context()
		must(s.AppendEvents(ctx, &pb.AppendEventsRequest{
			User: ada, Conversation: "c", Events: []*pb.Event{{Id: "e1", Role: "user", Text: "I keep bees. Why do they swarm?"}}, Wait: true,
			JoinKeys: &pb.JoinKeys{RunId: "run-1", TraceId: "trace-1", ProviderId: "req-1"},
		}))
		for _, key := range []string{"run-1", "trace-1", "req-1"} {
			found := must(s.FindConversations(ctx, &pb.FindConversationsRequest{JoinKey: key})).Conversations
			require.Len(t, found, 1)
			assert.Equal(t, []string{ada, "c"}, []string{found[0].User, found[0].Id})
		}

		must(s.Recall(ctx, &pb.RecallRequest{User: ada, Query: "bees", TraceId: "trace-2"}))
		open(t, s.Client, &pb.OpenConversationRequest{Conversation: "d", Query: "bees", JoinKeys: &pb.JoinKeys{TraceId: "trace-2"}})
		records := collect(s.Recalls(ctx, &pb.ListRecallsRequest{TraceId: "trace-2"}))
		require.Len(t, records, 2)
		for _, record := range records {
			assert.Equal(t, onlyFact(t, s.Client).Id, record.Items[0].FactId)
			assert.Equal(t, "e1", record.Items[1].EventId)
			assert.True(t, record.ExpireTime.AsTime().After(time.Now()))
		}
		assert.NotContains(t, s.Dump()["recalls"], "bees")
	})
}

func TestAStoreThatFailsMidwayLeavesACompactionOrAnAppendUndone(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx := t.Context()
		say(t, s.Client, "c", numbered(1, 10)...)
		before := s.Dump()
		for _, table := range []string{"cuts", "summaries", "requests"} {
			s.WithoutTable(table, func() {
				_, err := s.CompactConversation(ctx, &pb.CompactConversationRequest{User: ada, Conversation: "c", ToSeq: 6, Summary: "Up to six."})
				assert.Equal(t, codes.Internal, status.Code(err))
				assert.NotContains(t, err.Error(), table, "the cause is for the log")
			})
		}
		s.WithoutTable("passages", func() { // the last table that an append writes
			_, err := s.AppendEvents(ctx, &pb.AppendEventsRequest{User: ada, Conversation: "c", Events: numbered(11, 12)})
			assert.Equal(t, codes.Internal, status.Code(err))
		})
		assert.Equal(t, before, s.Dump())
	})
}
