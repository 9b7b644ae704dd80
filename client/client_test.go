package client_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/internal/servertest"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

// losingReplies lets the first calls reach the server, and then loses their answers.
func losingReplies(calls *int, lost int) client.Option {
	return client.WithDialOptions(grpc.WithChainUnaryInterceptor(
		func(ctx context.Context, method string, req, reply any, cc *grpc.ClientConn, invoke grpc.UnaryInvoker, opts ...grpc.CallOption) error {
			err := invoke(ctx, method, req, reply, cc, opts...)
			if *calls++; *calls <= lost {
				return status.Error(codes.Unavailable, "the connection dropped")
			}
			return err
		}))
}

func TestARetriedWriteActsOnceAndAResentOneTwice(t *testing.T) {
	s, calls := servertest.Start(t, servertest.SQLite(t)), 0
	c := s.WithSecret(servertest.OperatorKey, losingReplies(&calls, 2))
	req := &pb.AppendEventsRequest{User: "ada", Conversation: "c", Events: []*pb.Event{{Role: "user", Text: "hello"}}}
	for _, want := range []int64{1, 2} {
		appended, err := c.AppendEvents(t.Context(), req)
		require.NoError(t, err)
		assert.Equal(t, want, appended.LastSeq)
	}
	assert.Equal(t, 4, calls)
}

func TestAWriteWithNoRequestIDIsNotRetried(t *testing.T) {
	s, calls := servertest.Start(t, servertest.SQLite(t)), 0
	_, err := s.WithSecret(servertest.OperatorKey, losingReplies(&calls, 1)).CreateKey(t.Context(), &pb.CreateKeyRequest{Role: "agent"})
	require.ErrorIs(t, err, memory.ErrUnavailable)
	assert.Equal(t, 1, calls)
}

func TestErrorsKeepTheirClassAndTheirStatus(t *testing.T) {
	s := servertest.Start(t, servertest.SQLite(t))
	_, err := s.GetFact(t.Context(), &pb.GetFactRequest{User: "ada", Id: "unknown"})
	require.ErrorIs(t, err, memory.ErrNotFound)
	assert.Equal(t, codes.NotFound, status.Code(err))

	var failures []error
	for _, err := range s.WithSecret("wrong").Facts(t.Context(), &pb.ListFactsRequest{User: "ada"}) {
		failures = append(failures, err)
	}
	require.Len(t, failures, 1)
	require.ErrorIs(t, failures[0], memory.ErrUnauthenticated)
}
