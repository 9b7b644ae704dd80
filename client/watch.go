package client

import (
	"context"
	"errors"
	"io"
	"iter"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

const reconnectPause = 200 * time.Millisecond

// Watch ranges over the changes to a conversation until it closes or ctx ends. When the
// connection drops it carries on from its last cursor, so nothing is missed or repeated.
// It waits out a rate limit or an overload.
// The first message, which has only a cursor, says that the watch has begun.
func (c *Client) Watch(ctx context.Context, first *pb.WatchEventsRequest) iter.Seq2[*pb.WatchEventsResponse, error] {
	return func(yield func(*pb.WatchEventsResponse, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		req, begun := proto.CloneOf(first), false
		for {
			stream, err := c.WatchEvents(ctx, req)
			for err == nil {
				var change *pb.WatchEventsResponse
				if change, err = stream.Recv(); err != nil {
					break
				}
				if req.Cursor = change.Cursor; (change.Change != nil || !begun) && !yield(change, nil) {
					return
				}
				begun = true
			}
			if errors.Is(err, io.EOF) {
				return
			}
			pause, refused := RetryDelay(err)
			if !refused && (!begun || !errors.Is(err, memory.ErrUnavailable)) { // a server that was never there is not waited for
				yield(nil, err)
				return
			}
			select {
			case <-ctx.Done(): // the next try reports it
			case <-time.After(max(pause, reconnectPause)):
			}
		}
	}
}
