package server_test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/internal/servertest"
	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/sqlite"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
	"github.com/carryover-memory/carryover/server"
)

// filesWith names the files of a SQLite server that hold a marker.
func filesWith(t *testing.T, s *servertest.Server, marker string) (files []string) {
	t.Helper()
	if s.Config.DatabaseURL != "" {
		return nil
	}
	// Another process reads them, because closing a file would drop this one's locks on it.
	grep := exec.CommandContext(t.Context(), "grep", "-rlia", marker, s.Config.DataDir)
	found, err := grep.Output()
	require.Contains(t, []int{0, 1}, grep.ProcessState.ExitCode(), err)
	return strings.Fields(string(found))
}

// layer returns a receipt's counts for one layer.
func layer(receipt *pb.Receipt, name store.Layer) store.Count {
	for _, l := range receipt.Layers {
		if l.Layer == string(name) {
			return store.Count{Deleted: l.Deleted, Rewritten: l.Rewritten}
		}
	}
	return store.Count{}
}

func assertGone(t *testing.T, s *servertest.Server, markers ...string) {
	t.Helper()
	for _, marker := range markers {
		assert.Empty(t, filesWith(t, s, marker), marker)
		assert.Empty(t, tablesWith(s, marker), marker)
	}
}

func eraseEvents(t *testing.T, c *client.Client, conversation string, ids ...string) {
	t.Helper()
	must(c.EraseEvents(t.Context(), &pb.EraseEventsRequest{User: ada, Conversation: conversation, EventIds: ids}))
}

func eraseConversation(t *testing.T, c *client.Client, conversation string) *pb.Receipt {
	t.Helper()
	return must(c.EraseConversation(t.Context(), &pb.EraseConversationRequest{User: ada, Conversation: conversation})).Receipt
}

func withID(id string, event *pb.Event) *pb.Event {
	event.Id = id
	return event
}

// SQLite moves rows between pages as tables grow, which can leave copies that deleting the row does not reach.
func TestErasureLeavesNoCopiesAmongOtherUsersRows(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.SQLite(t))
	random := rand.New(rand.NewPCG(1, 2))
	names := []string{"quokka", "wombat", "numbat", "bilby"}
	for range 400 {
		name := names[random.IntN(len(names))]
		var batch []*pb.Event
		for range 1 + random.IntN(12) {
			batch = append(batch, &pb.Event{Id: fmt.Sprint(name, random.Int()), Role: "tool", Text: strings.Repeat(name+" ", 1+random.IntN(60))})
		}
		must(s.AppendEvents(t.Context(), &pb.AppendEventsRequest{User: name, Conversation: fmt.Sprint(name, random.IntN(40)), Events: batch}))
		must(s.PutState(t.Context(), &pb.PutStateRequest{User: name, Key: fmt.Sprint(name, random.IntN(40)), Value: strings.Repeat(name, random.IntN(200))}))
	}
	for _, name := range names {
		require.NotEmpty(t, filesWith(t, s, name))
		must(s.EraseUser(t.Context(), &pb.EraseUserRequest{User: name}))
		assert.Empty(t, filesWith(t, s, name), name)
	}
}

func TestErasureHoldsAtOnceAndAgainstLateRetries(t *testing.T) {
	servertest.EachDatabase(t, func(t *testing.T, config server.Config) {
		ctx := t.Context()
		s, replica := servertest.Start(t, config), servertest.Start(t, config)
		lateAppend := &pb.AppendEventsRequest{User: ada, Conversation: "c", RequestId: "a", Events: []*pb.Event{user("I breed quokkas.")}}
		lateFact := &pb.AddFactRequest{User: ada, Text: "Sponsors a quokka", RequestId: "f"}
		lateState := &pb.PutStateRequest{User: ada, Key: "k", Value: "quokka", RequestId: "s"}
		must(s.AppendEvents(ctx, lateAppend))
		must(s.AddFact(ctx, lateFact))
		must(s.PutState(ctx, lateState))
		for range 3 { // more rows than one batch of the purge
			post(t, s.Client, "bulk", slices.Repeat([]*pb.Event{assistant("quokka")}, 1000)...)
		}
		require.NotEmpty(t, recall(t, replica.Client, "quokka").Items)

		erase := &pb.EraseUserRequest{User: ada, Wait: new(false), RequestId: "e"}
		assert.EqualValues(t, 3001, layer(must(s.EraseUser(ctx, erase)).Receipt, store.LayerEvents).Deleted)
		assert.Empty(t, recall(t, replica.Client, "quokka").Items)
		assert.Empty(t, events(t, replica.Client, "c"))

		assert.True(t, must(replica.AppendEvents(ctx, lateAppend)).Erased)
		assert.Nil(t, must(replica.AddFact(ctx, lateFact)).Fact)
		_, err := replica.PutState(ctx, lateState)
		require.ErrorIs(t, err, memory.ErrPrecondition)
		assert.Empty(t, tablesWith(s, "quokka"))
		assert.Zero(t, must(s.GetStatus(ctx, &pb.GetStatusRequest{})).Users)

		say(t, s.Client, "c", assistant("a fresh start"))
		assert.True(t, must(s.EraseUser(ctx, erase)).Receipt.AlreadyDone)
		assert.Equal(t, []string{"a fresh start"}, texts(recall(t, replica.Client, "").Items), "a retried erasure spares what came after it")
	})
}

func TestAnErasureThatNobodyWaitsForIsFinished(t *testing.T) {
	servertest.EachDatabase(t, func(t *testing.T, config server.Config) {
		s := servertest.Start(t, config)
		say(t, s.Client, "c", user("I breed quokkas."))
		must(s.EraseUser(t.Context(), &pb.EraseUserRequest{User: ada, Wait: new(false)}))
		s.Stop()
		s = servertest.Start(t, config)
		require.Eventually(t, func() bool { return tablesWith(s, "quokka") == nil && len(filesWith(t, s, "quokka")) == 0 }, patience, 5*glance)
	})
}

func TestForgettingMasksTheWordsAndKeepsTheRest(t *testing.T) {
	eachServerWithModel(t, func(t *testing.T, s *servertest.Server) {
		ctx := t.Context()
		turn := user("I live in Tromsdalen. I play the cello.")
		turn.Payload = []byte("Tromsdalen")
		say(t, s.Client, "c", turn, assistant("Tromsdalen is beautiful! How long have you played?"))
		say(t, s.Client, "later", assistant("Welcome back. You live in Tromsdalen, as I recall."))
		home := itemWith(t, recall(t, s.Client, "where do I live", pb.Tier_TIER_SEMANTIC), "Tromsdalen").Fact
		moved := must(s.SupersedeFact(ctx, &pb.SupersedeFactRequest{User: ada, Id: home.Id, Text: "I live in Miraflores", Reason: "left Tromsdalen"})).Fact

		forgotten := must(s.As("agent").ForgetFact(ctx, &pb.ForgetFactRequest{User: ada, Id: moved.Id}))
		assert.EqualValues(t, 2, layer(forgotten.Receipt, store.LayerFacts).Deleted)
		assert.EqualValues(t, 3, layer(forgotten.Receipt, store.LayerEvents).Rewritten)
		for _, marker := range []string{"Tromsdalen", "Miraflores"} {
			assert.Empty(t, filesWith(t, s, marker))
			assert.Empty(t, tablesWith(s, marker))
		}

		masked, cello := events(t, s.Client, "c")[0], onlyFact(t, s.Client)
		assert.Regexp(t, `^\[forgotten\]\.? I play the cello\.$`, masked.Text)
		assert.Empty(t, masked.Payload)
		assert.Regexp(t, `^I play the cello\.?$`, masked.Text[cello.Evidence[0].Start:cello.Evidence[0].End], "evidence follows the words that moved")
		assert.Contains(t, summary(t, s.Client, "c"), "cello")
		require.Eventually(t, func() bool {
			return itemWith(t, recall(t, s.Client, "cello", pb.Tier_TIER_EPISODIC), "cello").Score.Similarity > 0
		}, patience, glance, "what is left is embedded again")
	})
}

func TestForgettingAndErasingVoidADigestInFlight(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx := t.Context()
		setPolicy(t, s.Client, "extractor: summarizer")
		for _, destroy := range []func(*pb.Fact){
			func(f *pb.Fact) { must(s.ForgetFact(ctx, &pb.ForgetFactRequest{User: ada, Id: f.Id})) },
			func(*pb.Fact) { must(s.EraseUser(ctx, &pb.EraseUserRequest{User: ada})) },
		} {
			fact := addFact(t, s.Client, "I live in Tromsdalen")
			post(t, s.Client, "c", user("I live in Tromsdalen."))
			lease := must(s.LeaseRange(ctx, &pb.LeaseRangeRequest{})).Lease
			destroy(fact)
			_, err := s.SubmitNotes(ctx, submission(lease, "I live in Tromsdalen"))
			require.ErrorIs(t, err, memory.ErrConflict)
			assert.Empty(t, tablesWith(s, "Tromsdalen"))
		}
	})
}

func TestForgettingReachesUndigestedEchoesAndOtherCopies(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx := t.Context()
		say(t, s.Client, "c", user("I have a dog called Zorblax."))
		fact := onlyFact(t, s.Client)
		must(s.SupersedeFact(ctx, &pb.SupersedeFactRequest{User: ada, Id: fact.Id, Text: "I have no dog"}))
		addFact(t, s.As("agent"), fact.Text)
		setPolicy(t, s.Client, "extractor: summarizer")
		create(t, s.Client, &pb.CreateConversationRequest{Conversation: "d", Title: "I have a dog called Zorblax"})
		post(t, s.Client, "d", user("I have a dog called Zorblax."), assistant("Zorblax is a fine name."))
		must(s.PutTask(ctx, &pb.PutTaskRequest{User: ada, Conversation: "d", Title: "Book a vet", Steps: []*pb.Step{{Text: "They have a dog called Zorblax"}}}))
		must(s.FailLease(ctx, &pb.FailLeaseRequest{User: ada, Conversation: "d", LeaseId: nextLease(t, s.Client, time.Hour).Id, Reason: "choked on Zorblax"}))

		must(s.ForgetFact(ctx, &pb.ForgetFactRequest{User: ada, Id: fact.Id}))
		assert.Empty(t, tablesWith(s, "Zorblax"))
	})
}

func TestForgettingSparesAndNamesAFactThatSharesAWord(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		const nurse = "I am a nurse at a hospital in Paris."
		say(t, s.Client, "c", user("I live in Paris."), assistant("Lovely."), user(nurse))
		home := itemWith(t, recall(t, s.Client, "Paris", pb.Tier_TIER_SEMANTIC), "live").Fact
		forgotten := must(s.ForgetFact(t.Context(), &pb.ForgetFactRequest{User: ada, Id: home.Id}))
		assert.Equal(t, []string{onlyFact(t, s.Client).Id}, forgotten.Receipt.RelatedFactIds)
		assert.Equal(t, []string{"[forgotten].", "Lovely.", nurse}, texts(events(t, s.Client, "c")))
	})
}

func TestAScrubThatWaitsForAReaderHoldsUpNoWrite(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.SQLite(t))
	fact := addFact(t, s.Client, "Sponsors a quokka")
	backup := must(sqlite.Open(t.Context(), s.Config.DataDir))
	defer backup.Close()
	forgotten := make(chan error, 1)
	require.NoError(t, backup.Read(t.Context(), func(tx store.Tx) error {
		must(store.Column[string](t.Context(), tx, "SELECT text FROM facts"))
		go func() {
			_, err := s.ForgetFact(t.Context(), &pb.ForgetFactRequest{User: ada, Id: fact.Id})
			forgotten <- err
		}()
		require.Eventually(t, func() bool { return len(facts(t, s.Client)) == 0 }, patience, glance)
		say(t, s.Client, "c", user("I keep bees."))
		assert.Empty(t, forgotten)
		return nil
	}))
	require.NoError(t, <-forgotten)
	assert.Empty(t, filesWith(t, s, "quokka"))
}
