package server_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/internal/servertest"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

// submission proposes each quote as a fact, citing the lease's last event.
func submission(lease *pb.Lease, quotes ...string) *pb.SubmitNotesRequest {
	req := &pb.SubmitNotesRequest{User: lease.User, Conversation: lease.Conversation, LeaseId: lease.Id}
	for _, quote := range quotes {
		req.Notes = append(req.Notes, &pb.Note{Text: quote, Quote: quote, EventId: lease.Events[len(lease.Events)-1].Id})
	}
	return req
}

// nextLease waits for a range to fall due.
func nextLease(t *testing.T, c *client.Client, ttl time.Duration) (lease *pb.Lease) {
	t.Helper()
	require.Eventually(t, func() bool {
		lease = must(c.LeaseRange(t.Context(), &pb.LeaseRangeRequest{Ttl: durationpb.New(ttl)})).Lease
		return lease != nil
	}, patience, glance)
	return lease
}

func digests(t *testing.T, c *client.Client, status pb.DigestStatus) []*pb.Digest {
	t.Helper()
	return collect(c.Digests(t.Context(), &pb.ListDigestsRequest{Status: status}))
}

func TestASummarizerLeasesARangeAndItsNotesPassTheGate(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx, summarizer := t.Context(), s.As("summarizer")
		_, err := summarizer.LeaseRange(ctx, &pb.LeaseRangeRequest{})
		require.ErrorIs(t, err, memory.ErrPrecondition)
		setPolicy(t, s.Client, "extractor: summarizer")
		post(t, s.Client, "c", user("I keep bees on my roof. Should I get a goat?"))

		lease := nextLease(t, summarizer, time.Minute)
		assert.Nil(t, must(summarizer.LeaseRange(ctx, &pb.LeaseRangeRequest{})).Lease, "a range has one holder")
		renewed := must(summarizer.RenewLease(ctx, &pb.RenewLeaseRequest{User: ada, Conversation: "c", LeaseId: lease.Id, Ttl: durationpb.New(time.Hour)}))
		assert.True(t, renewed.ExpireTime.AsTime().After(lease.ExpireTime.AsTime()))
		post(t, s.Client, "c", user("I also paint.")) // a later append does not void the lease
		assert.EqualValues(t, 2, recall(t, s.Client, "bees").PendingEvents)

		notes := submission(lease, "I keep bees on my roof", "Should I get a goat?", "I own a yacht")
		notes.Summary, notes.RequestId = "Talked of livestock.", "r1"
		for range 2 {
			var rules []string
			for _, decision := range must(summarizer.SubmitNotes(ctx, notes)).Decisions {
				rules = append(rules, decision.Outcome.String()+" "+decision.Rule)
			}
			assert.Equal(t, []string{"OUTCOME_STORE kept", "OUTCOME_REJECT question", "OUTCOME_REJECT quote-not-found"}, rules)
		}
		assert.Len(t, onlyFact(t, s.Client).Evidence, 1)
		assert.Equal(t, "Talked of livestock.", summary(t, s.Client, "c"))

		next := nextLease(t, summarizer, time.Minute)
		assert.Equal(t, []string{"I also paint."}, texts(next.Events))
		assert.Len(t, next.EarlierEvents, 1)
	})
}

func TestWorkThatKillsItsWorkerIsParkedAndCanBeReplayed(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx := t.Context()
		setPolicy(t, s.Client, "extractor: summarizer")
		post(t, s.Client, "c", user("I keep bees."))
		abandoned := nextLease(t, s.Client, time.Millisecond)
		post(t, s.Client, "c", user("I play the cello."))
		for attempt := 2; attempt <= 5; attempt++ {
			lease := nextLease(t, s.Client, time.Millisecond)
			assert.EqualValues(t, attempt, lease.Attempt)
			assert.Equal(t, []string{"I keep bees."}, texts(lease.Events))
		}
		_, err := s.SubmitNotes(ctx, submission(abandoned, "I keep bees"))
		require.ErrorIs(t, err, memory.ErrConflict)

		must(s.SubmitNotes(ctx, submission(nextLease(t, s.Client, time.Minute), "I play the cello")))
		failed := digests(t, s.Client, pb.DigestStatus_DIGEST_STATUS_FAILED)
		require.Len(t, failed, 1)
		assert.Contains(t, failed[0].Error, "lease ran out")
		assert.EqualValues(t, 1, must(s.GetStatus(ctx, &pb.GetStatusRequest{})).FailedDigests)

		assert.EqualValues(t, 1, must(s.ReplayDigests(ctx, &pb.ReplayDigestsRequest{})).Ranges)
		replayed := nextLease(t, s.Client, time.Minute)
		assert.Equal(t, []string{"I keep bees."}, texts(replayed.Events), "what was digested since is not done twice")
		must(s.SubmitNotes(ctx, submission(replayed, "I keep bees")))
		assert.Len(t, facts(t, s.Client), 2)
		assert.Empty(t, collect(s.Backlog(ctx, &pb.ListBacklogRequest{})))
	})
}

func TestAFailedLeaseShowsItsReasonAndComesRoundAgain(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		setPolicy(t, s.Client, "extractor: summarizer")
		post(t, s.Client, "c", user("I keep bees."))
		lease := nextLease(t, s.Client, time.Hour)
		assert.False(t, must(s.FailLease(t.Context(), &pb.FailLeaseRequest{User: ada, Conversation: "c", LeaseId: lease.Id, Reason: "out of memory"})).Parked)

		waiting := collect(s.Backlog(t.Context(), &pb.ListBacklogRequest{}))
		require.Len(t, waiting, 1)
		assert.Equal(t, "out of memory", waiting[0].Error)
		assert.EqualValues(t, 2, nextLease(t, s.Client, time.Hour).Attempt)
	})
}

func TestAWaitThatRunsOutStillSaysTheEventsAreStored(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		setPolicy(t, s.Client, "extractor: summarizer")
		ctx, cancel := context.WithTimeout(t.Context(), 4*time.Second)
		defer cancel()
		appended, err := s.AppendEvents(ctx, &pb.AppendEventsRequest{User: ada, Conversation: "c", Events: []*pb.Event{user("hello")}, Wait: true})
		require.NoError(t, err)
		assert.False(t, appended.Digested)
		assert.EqualValues(t, 1, appended.Appended)
	})
}
