package load

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"sync/atomic"
	"testing"
	"time"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/internal/testbin"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

// visitors makes a soak's traffic. Each visit is by a new user, over a connection that lasts and others that do not.
type visitors struct {
	server  *testbin.Server
	keys    []string
	clients []*client.Client
	count   atomic.Int64
}

func newVisitors(b *testing.B, s *testbin.Server) *visitors {
	b.Helper()
	v := &visitors{server: s}
	for _, tenant := range []string{"north", "south", "west"} {
		key := keyOf(b, s, tenant)
		v.keys, v.clients = append(v.keys, key), append(v.clients, connect(b, s, key))
	}
	return v
}

func errorOf[T any](_ T, err error) error { return err }

func (v *visitors) visit(ctx context.Context) (shed bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel() // which drops a watch and an export
	number := int(v.count.Add(1))
	user, c, key := fmt.Sprint("user-", number), v.clients[number%len(v.keys)], v.keys[number%len(v.keys)]
	passing, err := client.New(v.server.GRPCAddr, key)
	if err != nil {
		return false, err
	}
	defer passing.Close() // with a watch open
	plain := newSender(v.server.GRPCAddr, v.server.HTTPAddr, key)
	defer plain.http.CloseIdleConnections()
	post := func(path string, body io.Reader) error {
		got, err := plain.send(ctx, request{path: path, body: body})
		if err == nil && got.status != "200" {
			err = fmt.Errorf("%s: %s: %s", path, got.status, got.text)
		}
		return err
	}
	watch := &pb.WatchEventsRequest{User: user, Conversation: "c"}
	v.giveUp(ctx, c, user, key)
	err = errors.Join(
		firstOf(c.WatchEvents(ctx, watch)),
		firstOf(passing.WatchEvents(context.WithoutCancel(ctx), watch)),
		errorOf(c.AppendEvents(ctx, &pb.AppendEventsRequest{User: user, Conversation: "c", Events: turns(4), Wait: true})),
		errorOf(c.AddFact(ctx, &pb.AddFactRequest{User: user, Text: "Owns a " + phrase(2)})),
		errorOf(c.Recall(ctx, &pb.RecallRequest{User: user, Query: phrase(3)})),
		errorOf(c.OpenConversation(ctx, &pb.OpenConversationRequest{User: user, Conversation: "c"})),
		post("/v1/state:put", text(`{"user": "`, user, `", "key": "k", "value": "`, phrase(1+number%7/6*12_000), `"}`)),
		post("/v1/recall", text(`{"user": "user-`, fmt.Sprint(rand.N(number)), `", "query": "`, phrase(3), `"}`)),
		post("/mcp?user="+user, text(`{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "recall", "arguments": {"query": "river"}}}`)),
		errorOf(get(ctx, "http://"+v.server.HTTPAddr+"/console/sign-in", "")),
	)
	switch number % 8 {
	case 0:
		err = errors.Join(err, errorOf(c.EraseUser(ctx, &pb.EraseUserRequest{User: user})))
	case 1:
		err = errors.Join(err, errorOf(c.EraseConversation(ctx, &pb.EraseConversationRequest{User: user, Conversation: "c"})))
	case 2:
		err = errors.Join(err, firstOf(c.Export(ctx, &pb.ExportRequest{User: user})))
	}
	return false, err
}

// giveUp makes calls that are cancelled at any point, and so may end in any way.
func (v *visitors) giveUp(ctx context.Context, c *client.Client, user, key string) {
	for _, call := range []func(context.Context) error{
		func(ctx context.Context) error {
			return errorOf(c.AppendEvents(ctx, &pb.AppendEventsRequest{User: user, Conversation: "hurried", Events: turns(2), Wait: true}))
		},
		func(ctx context.Context) error {
			return errorOf(c.Recall(ctx, &pb.RecallRequest{User: user, Query: phrase(5)}))
		},
		func(ctx context.Context) error {
			return errorOf(get(ctx, "http://"+v.server.HTTPAddr+"/v1/events:watch?conversation=c&user="+user, key))
		},
	} {
		brief, cancel := context.WithTimeout(ctx, rand.N(10*time.Millisecond))
		_ = call(brief)
		cancel()
	}
}

// firstOf reads a stream's first message, and leaves it open.
func firstOf[T any](stream interface{ Recv() (T, error) }, err error) error {
	if err != nil {
		return err
	}
	return errorOf(stream.Recv())
}
