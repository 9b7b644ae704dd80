package server_test

import (
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/carryover-memory/carryover/internal/servertest"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
	"github.com/carryover-memory/carryover/server"
)

func TestEventsComeBackAsTheyWereSent(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		sent := &pb.Event{
			Id: "call/1:a|b", Role: "tool", Speaker: "söka", Text: "a\x00b 🎉", Time: "2021-03-01T00:30:00.000123+09:00",
			Importance: new(0.0), CallIds: []string{"c1"}, Payload: []byte("\x00\xff{\"n\": 9007199254740993}"), PayloadFormat: "raw",
		}
		post(t, s.Client, "c", sent, &pb.Event{Role: "assistant"})

		got := events(t, s.Client, "c")
		require.Len(t, got, 2)
		want := proto.CloneOf(sent)
		want.Seq, want.Text, want.ReceiveTime = 1, "a\uFFFDb 🎉", got[0].ReceiveTime
		assert.True(t, proto.Equal(want, got[0]), "got %v", got[0])
		assert.NotEmpty(t, got[1].Id)
	})
}

func TestOrderIsArrivalWhateverTheTimes(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		var batch []*pb.Event
		for i := range 1000 {
			batch = append(batch, &pb.Event{Role: "assistant", Text: strconv.Itoa(i), Time: "2025-01-01T00:00:00Z"})
		}
		post(t, s.Client, "c", batch...)
		post(t, s.Client, "c", userAt("2020-01-01T00:00:00Z", "1000"))

		got := events(t, s.Client, "c")
		require.Len(t, got, 1001)
		for i, event := range got {
			require.Equal(t, strconv.Itoa(i), event.Text)
			require.EqualValues(t, i+1, event.Seq)
		}
	})
}

func TestPagesAreBoundedByBytesAndTiedToTheirList(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		for _, size := range []int{2 << 20, 2 << 20, 5 << 20, 1} {
			post(t, s.Client, "c", &pb.Event{Role: "tool", Payload: make([]byte, size)})
		}
		page := must(s.ListEvents(t.Context(), &pb.ListEventsRequest{User: ada, Conversation: "c"}))
		assert.Len(t, page.Events, 1)
		assert.Len(t, events(t, s.Client, "c"), 4)

		_, err := s.ListEvents(t.Context(), &pb.ListEventsRequest{User: ada, Conversation: "other", PageToken: page.NextPageToken})
		require.ErrorIs(t, err, memory.ErrInvalid)
	})
}

func TestARetryActsOnceAcrossReplicas(t *testing.T) {
	servertest.EachDatabase(t, func(t *testing.T, config server.Config) {
		replicas := []*servertest.Server{servertest.Start(t, config), servertest.Start(t, config)}
		appendOnce := &pb.AppendEventsRequest{User: ada, Conversation: "c", RequestId: "r1", Events: []*pb.Event{assistant("one"), assistant("two")}}
		var callers sync.WaitGroup
		for i := range 20 {
			callers.Go(func() {
				appended := must(replicas[i%2].AppendEvents(t.Context(), appendOnce))
				assert.EqualValues(t, 2, appended.Appended)
				addFact(t, replicas[i%2].Client, "Owns a red kayak")
			})
		}
		callers.Wait()
		assert.Len(t, events(t, replicas[0].Client, "c"), 2)
		onlyFact(t, replicas[1].Client)

		appendOnce.Events[1].Text = "three"
		_, err := replicas[0].AppendEvents(t.Context(), appendOnce)
		assert.Equal(t, "request_id", blamedField(err))
	})
}

func TestAnEventIDSentAgainChangesNothing(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		say(t, s.Client, "c", &pb.Event{Id: "e1", Role: "assistant", Text: "first"})
		say(t, s.Client, "c", &pb.Event{Id: "e1", Role: "assistant", Text: "rewritten"})
		say(t, s.Client, "c", &pb.Event{Id: "e1", Role: "assistant", Text: "rewritten"}, &pb.Event{Id: "e2", Role: "assistant", Text: "second"})
		assert.Equal(t, []string{"first", "second"}, texts(events(t, s.Client, "c")))
	})
}

func TestEachReplicaReadsTheOthersLastWrite(t *testing.T) {
	servertest.EachDatabase(t, func(t *testing.T, config server.Config) {
		replicas := []*servertest.Server{servertest.Start(t, config), servertest.Start(t, config)}
		var writers sync.WaitGroup
		for w, replica := range replicas {
			writers.Go(func() {
				for i := range 40 {
					word := fmt.Sprintf("word%dx%d", w, i)
					post(t, replica.Client, "c", assistant(word))
					assert.Contains(t, texts(recall(t, replicas[1-w].Client, word).Items), word)
				}
			})
		}
		writers.Wait()
		assert.Len(t, events(t, replicas[0].Client, "c"), 80)
	})
}

func TestSecretsAreRedactedBeforeTheyAreStored(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		token, ownKey := "ghp_"+"R2d2C3poBb8Ig88K2so4L0mWx9QzT7vYh1Nf", secretOf(t, s, &pb.CreateKeyRequest{Role: "agent"})
		say(t, s.Client, "c", user("I work at Initech. Use "+token+" or "+ownKey+" to get in. My password is tr0ub4dor."))
		fact := addFact(t, s.Client, "Deploys from Initech's runner with "+token+" every night")
		must(s.ConfirmFact(t.Context(), &pb.ConfirmFactRequest{User: ada, Id: fact.Id, Reason: "checked with " + token}))
		recall(t, s.Client, token)

		for _, secret := range []string{token, ownKey, "tr0ub4dor"} {
			assert.Empty(t, tablesWith(s, secret))
			assert.NotContains(t, s.Logs(), secret)
		}
		assert.Contains(t, events(t, s.Client, "c")[0].Text, "I work at Initech.")
		assert.NotContains(t, s.Logs(), "Initech")
	})
}

func TestStateIsComparedAndSwapped(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx := t.Context()
		put := func(value string, revision *int64) (*pb.PutStateResponse, error) {
			return s.PutState(ctx, &pb.PutStateRequest{User: ada, Conversation: "c", Key: "k", Value: value, Revision: revision})
		}
		first := must(put("a\x00b", new(int64(0)))).Entry
		assert.Equal(t, "a\x00b", must(s.GetState(ctx, &pb.GetStateRequest{User: ada, Conversation: "c", Key: "k"})).Entry.Value)
		_, err := s.GetState(ctx, &pb.GetStateRequest{User: ada, Key: "k"})
		require.ErrorIs(t, err, memory.ErrNotFound, "a conversation's entry is not the user's")

		var (
			racers sync.WaitGroup
			won    atomic.Int32
		)
		for range 10 {
			racers.Go(func() {
				if _, err := put("", &first.Revision); err == nil {
					won.Add(1)
				} else {
					assert.ErrorIs(t, err, memory.ErrConflict)
				}
			})
		}
		racers.Wait()
		assert.EqualValues(t, 1, won.Load())

		must(s.DeleteState(ctx, &pb.DeleteStateRequest{User: ada, Conversation: "c", Key: "k"}))
		must(put("again", new(int64(0))))
		_, err = put("stale", &first.Revision)
		require.ErrorIs(t, err, memory.ErrConflict, "a revision is not reused after a deletion")
	})
}

func TestStateExpires(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx := t.Context()
		must(s.PutState(ctx, &pb.PutStateRequest{User: ada, Key: "long", Value: "lasting", Manifest: &pb.Manifest{Ttl: durationpb.New(time.Hour)}}))
		short := must(s.PutState(ctx, &pb.PutStateRequest{User: ada, Key: "short", Value: "fleeting", Manifest: &pb.Manifest{Ttl: durationpb.New(50 * time.Millisecond)}}))
		time.Sleep(time.Until(short.Entry.ExpireTime.AsTime()))

		_, err := s.GetState(ctx, &pb.GetStateRequest{User: ada, Key: "short"})
		require.ErrorIs(t, err, memory.ErrNotFound)
		require.Eventually(t, func() bool { return tablesWith(s, "fleeting") == nil }, patience, 5*glance)
		assert.Equal(t, "lasting", must(s.GetState(ctx, &pb.GetStateRequest{User: ada, Key: "long"})).Entry.Value)
	})
}
