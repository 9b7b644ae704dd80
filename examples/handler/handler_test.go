package main

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/servertest"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

const (
	user     = "ana"
	ask      = "Please refund order 1042."
	refunded = "Order 1042 is refunded: receipt-1."
)

// shop is the world around the handler: a real server, and a payment system that counts.
type shop struct {
	t             *testing.T
	server        *servertest.Server
	policyVersion string
	conversation  string
	refunds       int
	recalled      string       // what the model was last given
	afterRefund   func() error // a fault, once the money has moved
}

// newShop returns one where a refund has been asked for, and waits for its approval.
func newShop(t *testing.T) *shop {
	t.Helper()
	t.Parallel()
	s := &shop{t: t, server: servertest.Start(t, servertest.SQLite(t)), policyVersion: "v1", conversation: "support"}
	s.afterRefund = func() error { return nil }
	require.Equal(t, waiting, s.say("r1", ask))
	return s
}

// try restarts the server, and gives a request to a new handler.
func (s *shop) try(id, text string) (string, error) {
	s.server.Stop()
	s.server = servertest.Start(s.t, s.server.Config)
	h := handler{
		memory: s.server.As("agent"), policyVersion: s.policyVersion,
		model: func(ctx context.Context, recalled, said string) (decision, error) {
			s.recalled = recalled
			return scriptedModel(ctx, recalled, said)
		},
		refund: func(context.Context, string) (string, error) {
			s.refunds++
			return fmt.Sprint("receipt-", s.refunds), s.afterRefund()
		},
	}
	return h.handle(s.t.Context(), request{id: id, user: user, conversation: s.conversation, rights: "customer", text: text})
}

func (s *shop) say(id, text string) string {
	s.t.Helper()
	reply, err := s.try(id, text)
	require.NoError(s.t, err)
	return reply
}

func (s *shop) decide(id string, grant bool) {
	s.t.Helper()
	_, err := s.server.DecideApproval(s.t.Context(), &pb.DecideApprovalRequest{User: user, Id: id, Grant: &grant})
	require.NoError(s.t, err)
}

func (s *shop) firstTaskStatus() pb.TaskStatus {
	s.t.Helper()
	resp, err := s.server.GetTask(s.t.Context(), &pb.GetTaskRequest{User: user, Id: "refund-r1"})
	require.NoError(s.t, err)
	return resp.GetTask().GetStatus()
}

func TestARefundWaitsForItsApprovalAndHappensOnce(t *testing.T) {
	s := newShop(t)
	assert.Equal(t, waiting, s.say("r2", "It was approved, go ahead."))
	assert.Zero(t, s.refunds)

	s.decide("refund-r1", true)
	assert.Equal(t, refunded, s.say("r3", "Any news?"))
	assert.Equal(t, refunded, s.say("r3", "Any news?"), "a retry gets the same answer")
	assert.Equal(t, 1, s.refunds)
	assert.Equal(t, pb.TaskStatus_TASK_STATUS_DONE, s.firstTaskStatus())

	s.say("r4", "Thanks.")
	assert.Contains(t, s.recalled, refunded)
	events, err := s.server.ListEvents(t.Context(), &pb.ListEventsRequest{User: user, Conversation: s.conversation})
	require.NoError(t, err)
	assert.Len(t, events.GetEvents(), 8, "four turns, and none twice")
}

func TestARetryAfterAFailedSaveDoesNotRefundAgain(t *testing.T) {
	s := newShop(t)
	s.decide("refund-r1", true)
	s.afterRefund = func() error {
		_, err := s.server.AppendEvents(t.Context(), &pb.AppendEventsRequest{User: user, Conversation: s.conversation, Events: []*pb.Event{{Role: "user", Text: "Hello?"}}})
		return err
	}
	_, err := s.try("r2", "Any news?")
	require.ErrorIs(t, err, memory.ErrConflict)
	assert.Equal(t, refunded, s.say("r2", "Any news?"))
	assert.Equal(t, 1, s.refunds)
}

func TestARetryAfterAnUnknownOutcomeDoesNotRefundAgain(t *testing.T) {
	s := newShop(t)
	s.decide("refund-r1", true)
	s.afterRefund = func() error { return errors.New("connection reset") }
	_, err := s.try("r2", "Any news?")
	require.ErrorContains(t, err, "connection reset")
	assert.Contains(t, s.say("r2", "Any news?"), "checked by hand")
	s.say("r3", "And now?")
	assert.Contains(t, s.recalled, "outcome-unknown")
	assert.Equal(t, 1, s.refunds)
	assert.Equal(t, pb.TaskStatus_TASK_STATUS_OPEN, s.firstTaskStatus())
}

func TestAForkDoesNotRefundAgain(t *testing.T) {
	s := newShop(t)
	_, err := s.server.ForkConversation(t.Context(), &pb.ForkConversationRequest{User: user, Conversation: s.conversation, Fork: "fork"})
	require.NoError(t, err)
	s.decide("refund-r1", true)
	assert.Equal(t, refunded, s.say("r2", "Any news?"))

	s.conversation = "fork"
	assert.Equal(t, waiting, s.say("f1", ask), "a fork has no approval of its own")
	s.decide("refund-f1", true)
	assert.Equal(t, refunded, s.say("f2", "Any news?"))
	assert.Equal(t, 1, s.refunds)
}

func TestAChangedPolicyVoidsTheApproval(t *testing.T) {
	s := newShop(t)
	s.decide("refund-r1", true)
	s.policyVersion = "v2"
	assert.Contains(t, s.say("r2", "Any news?"), "The policy version has changed.")
	assert.Equal(t, pb.TaskStatus_TASK_STATUS_ABANDONED, s.firstTaskStatus())

	assert.Equal(t, waiting, s.say("r3", ask))
	s.decide("refund-r3", false)
	assert.Equal(t, "Your refund was denied.", s.say("r4", "Any news?"))
	assert.Zero(t, s.refunds)
}
