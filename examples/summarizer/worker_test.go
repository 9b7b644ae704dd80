package main

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
	"github.com/carryover-memory/carryover/server"
)

const user, conversation = "maarja", "monday"

// serve runs a server with one conversation waiting for a summarizer.
func serve(t *testing.T) (admin *client.Client, w worker) {
	t.Helper()
	ready, stopped := make(chan string, 1), make(chan error, 1)
	config := server.Config{
		DataDir: t.TempDir(), GRPCAddr: "127.0.0.1:0", HTTPAddr: "127.0.0.1:0",
		AdminKey: strings.Repeat("k", 24), Model: server.NoModel, Logger: slog.New(slog.DiscardHandler),
		OnReady: func(at server.Addrs) { ready <- at.GRPC.String() },
	}
	go func() { stopped <- server.Run(t.Context(), config) }()
	var addr string
	select {
	case addr = <-ready:
		t.Cleanup(func() { assert.NoError(t, <-stopped) })
	case err := <-stopped:
		t.Fatalf("the server did not start: %v", err)
	}

	admin = connect(t, addr, config.AdminKey)
	_, err := admin.SetPolicy(t.Context(), &pb.SetPolicyRequest{Yaml: "extractor: summarizer"})
	require.NoError(t, err)
	key, err := admin.CreateKey(t.Context(), &pb.CreateKeyRequest{Role: "summarizer"})
	require.NoError(t, err)
	_, err = admin.AppendEvents(t.Context(), &pb.AppendEventsRequest{User: user, Conversation: conversation, Events: []*pb.Event{
		{Id: "first", Role: "user", Text: "Hello there. I live in Tartu. If I were rich I would own a castle."},
		{Id: "second", Role: "assistant", Text: "I love castles."},
	}})
	require.NoError(t, err)
	return admin, worker{client: connect(t, addr, key.Secret), summarize: summarize, ttl: time.Minute, pause: 10 * time.Millisecond}
}

func connect(t *testing.T, addr, key string) *client.Client {
	t.Helper()
	c, err := client.New(addr, key)
	require.NoError(t, err)
	t.Cleanup(func() { c.Close() })
	return c
}

func TestNotesThatPassThePolicyBecomeFacts(t *testing.T) {
	t.Parallel()
	admin, w := serve(t)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	done := make(chan error, 1)
	go func() { done <- w.run(ctx) }()

	require.EventuallyWithT(t, func(t *assert.CollectT) {
		listed, err := admin.ListSummaries(ctx, &pb.ListSummariesRequest{User: user, Conversation: conversation})
		require.NoError(t, err)
		require.Len(t, listed.Summaries, 1)
		assert.Equal(t, "Turns: 2. Statements by users about themselves: 2.", listed.Summaries[0].Text)
	}, time.Minute, 10*time.Millisecond)

	listed, err := admin.ListFacts(ctx, &pb.ListFactsRequest{User: user})
	require.NoError(t, err)
	require.Len(t, listed.Facts, 1, "the policy rejects the castle")
	assert.Equal(t, "I live in Tartu.", listed.Facts[0].Text)
	assert.Equal(t, "first", listed.Facts[0].Evidence[0].EventId)

	stop()
	assert.NoError(t, <-done)
}

func TestTheLeaseIsRenewedDuringSlowWork(t *testing.T) {
	t.Parallel()
	admin, w := serve(t)
	w.ttl = 3 * time.Second
	w.summarize = func(ctx context.Context, lease *pb.Lease) ([]*pb.Note, string, error) {
		require.EventuallyWithT(t, func(t *assert.CollectT) {
			listed, err := admin.ListBacklog(ctx, &pb.ListBacklogRequest{})
			require.NoError(t, err)
			require.Len(t, listed.Backlog, 1)
			assert.Greater(t, listed.Backlog[0].DueTime.AsTime().Sub(lease.ExpireTime.AsTime()), w.ttl/4)
		}, time.Minute, 50*time.Millisecond)
		return summarize(ctx, lease)
	}

	found, err := w.digestNext(t.Context())
	require.NoError(t, err)
	assert.True(t, found)
}

func TestWorkStopsWhenTheLeaseIsLost(t *testing.T) {
	t.Parallel()
	admin, w := serve(t)
	w.ttl = time.Second
	w.summarize = func(ctx context.Context, _ *pb.Lease) ([]*pb.Note, string, error) {
		_, err := admin.CancelDigest(t.Context(), &pb.CancelDigestRequest{User: user, Conversation: conversation})
		require.NoError(t, err)
		<-ctx.Done()
		return nil, "", ctx.Err()
	}

	_, err := w.digestNext(t.Context())
	assert.ErrorIs(t, err, memory.ErrConflict)
}

func TestAFailureGivesTheRangeBackWithItsReason(t *testing.T) {
	t.Parallel()
	admin, w := serve(t)
	down := errors.New("the model is down")
	w.summarize = func(context.Context, *pb.Lease) ([]*pb.Note, string, error) { return nil, "", down }

	_, err := w.digestNext(t.Context())
	require.ErrorIs(t, err, down)

	listed, err := admin.ListBacklog(t.Context(), &pb.ListBacklogRequest{})
	require.NoError(t, err)
	require.Len(t, listed.Backlog, 1)
	assert.Contains(t, listed.Backlog[0].Error, down.Error())
	assert.False(t, listed.Backlog[0].Running)
}
