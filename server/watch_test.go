package server_test

import (
	"context"
	"fmt"
	"net"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/internal/servertest"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
	"github.com/carryover-memory/carryover/server"
)

// describe gives a change as an event's text, "cut N" or "closed".
func describe(change *pb.WatchEventsResponse) string {
	switch {
	case change.GetCutFromSeq() > 0:
		return fmt.Sprint("cut ", change.GetCutFromSeq())
	case change.GetClosed():
		return "closed"
	}
	return change.GetEvent().GetText()
}

func TestAWatchSurvivesDroppedSocketsAndAChangeOfReplica(t *testing.T) {
	servertest.EachDatabase(t, func(t *testing.T, config server.Config) {
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		defer cancel()
		replicas := []*servertest.Server{servertest.Start(t, config), servertest.Start(t, config)}
		var (
			dials  atomic.Int32
			socket atomic.Value
		)
		watcher := replicas[0].WithSecret(servertest.OperatorKey, client.WithDialOptions(grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) {
			conn, err := new(net.Dialer).DialContext(ctx, "tcp", replicas[dials.Add(1)%2].GRPCAddr)
			if err == nil {
				socket.Store(conn)
			}
			return conn, err
		})))

		var seen []string
		for change, err := range watcher.Watch(ctx, &pb.WatchEventsRequest{User: ada, Conversation: "c"}) {
			require.NoError(t, err)
			if change.Change != nil {
				seen = append(seen, describe(change))
			}
			switch n := len(seen); {
			case n == 40:
				must(replicas[0].ReplaceEvents(ctx, &pb.ReplaceEventsRequest{User: ada, Conversation: "c", Suffix: &pb.ReplaceEventsRequest_Last{Last: 2}, Events: numbered(0, 0)}))
				must(replicas[1].CloseConversation(ctx, &pb.CloseConversationRequest{User: ada, Conversation: "c"}))
			case n%10 == 0:
				require.NoError(t, socket.Load().(net.Conn).Close())
				post(t, replicas[n/10%2].Client, "c", numbered(n+1, n+10)...)
			}
		}
		assert.Equal(t, append(texts(numbered(1, 40)), "cut 39", "0", "closed"), seen)
		assert.GreaterOrEqual(t, dials.Load(), int32(5))
	})
}

func TestAWatchEndsWithItsKeyOrItsUser(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx := t.Context()
		post(t, s.Client, "c", user("hello"))
		key := must(s.CreateKey(ctx, &pb.CreateKeyRequest{Role: "agent"}))
		start := func(c *client.Client) (pb.EpisodicService_WatchEventsClient, string) {
			stream := must(c.WatchEvents(ctx, &pb.WatchEventsRequest{User: ada, Conversation: "c"}))
			return stream, must(stream.Recv()).Cursor
		}
		revoked, _ := start(s.WithSecret(key.Secret))
		erased, cursor := start(s.Client)

		for who, c := range map[string]*client.Client{"eve": s.Client, ada: s.WithKey(&pb.CreateKeyRequest{Role: "agent", Tenant: "rival"})} {
			_, err := must(c.WatchEvents(ctx, &pb.WatchEventsRequest{User: who, Conversation: "c", Cursor: cursor})).Recv()
			assert.Equal(t, "cursor", blamedField(err), "another scope's cursor")
		}
		must(s.RevokeKey(ctx, &pb.RevokeKeyRequest{Id: key.Key.Id}))
		_, err := revoked.Recv()
		require.ErrorIs(t, err, memory.ErrUnauthenticated)
		must(s.EraseUser(ctx, &pb.EraseUserRequest{User: ada}))
		_, err = erased.Recv()
		require.ErrorIs(t, err, memory.ErrNotFound)
	})
}
