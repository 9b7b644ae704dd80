package client_test

import (
	"context"
	"errors"
	"testing"
	"time"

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

func TestAnErrorHasTheServersReasonAndDetails(t *testing.T) {
	s := servertest.Start(t, servertest.SQLite(t))

	_, err := s.PutDocument(t.Context(), &pb.PutDocumentRequest{User: "ada", Namespace: []string{"n"}, Key: "k", Value: "1", Revision: new(int64(7))})
	stale, ok := errors.AsType[*memory.Error](err)
	require.True(t, ok)
	assert.Equal(t, "STALE_REVISION", stale.Reason)
	assert.Equal(t, map[string]string{"revision": "0"}, stale.Details)

	_, err = s.GetState(t.Context(), &pb.GetStateRequest{User: "ada"})
	invalid, ok := errors.AsType[*memory.Error](err)
	require.True(t, ok)
	assert.Equal(t, "key", invalid.Field)
	assert.EqualError(t, invalid, "key: is required")
}

func TestAWatchThatIsRefusedAsItReconnectsWaitsAndGoesOn(t *testing.T) {
	s, ctx := servertest.Start(t, servertest.SQLite(t)), t.Context()
	limited, err := s.CreateKey(ctx, &pb.CreateKeyRequest{Role: "agent", RateLimit: &pb.RateLimit{CallsPerMinute: 60, Burst: 1}})
	require.NoError(t, err)
	_, err = s.AppendEvents(ctx, &pb.AppendEventsRequest{User: "ada", Conversation: "c", Events: []*pb.Event{{Role: "user", Text: "Hello"}}})
	require.NoError(t, err)

	opened := 0
	breakFirst := func(ctx context.Context, desc *grpc.StreamDesc, cc *grpc.ClientConn, method string, open grpc.Streamer, opts ...grpc.CallOption) (grpc.ClientStream, error) {
		stream, err := open(ctx, desc, cc, method, opts...)
		if opened++; opened == 1 {
			stream = &breakingStream{ClientStream: stream}
		}
		return stream, err
	}
	c := s.WithSecret(limited.Secret, client.WithDialOptions(grpc.WithChainStreamInterceptor(breakFirst)))
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for change, err := range c.Watch(ctx, &pb.WatchEventsRequest{User: "ada", Conversation: "c", AfterSeq: new(int64(0))}) {
		require.NoError(t, err)
		if change.GetEvent().GetText() == "Hello" {
			break
		}
	}
	assert.LessOrEqual(t, opened, 4, "it waits as long as it is told to")
}

// breakingStream fails after its first message.
type breakingStream struct {
	grpc.ClientStream
	received bool
}

func (s *breakingStream) RecvMsg(m any) error {
	if s.received {
		return status.Error(codes.Unavailable, "the connection broke")
	}
	s.received = true
	return s.ClientStream.RecvMsg(m)
}
