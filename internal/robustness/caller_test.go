//go:build unix

package robustness

import (
	"context"
	"errors"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/status"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/internal/robustness/history"
)

const (
	firstTimeout   = time.Second // it doubles with each try, so that a busy machine is slow and not stuck
	longestTimeout = 16 * time.Second
)

// caller is one client of the whole cluster. It sends one request at a time, each try to any server.
type caller struct {
	*recorder
	id      int
	random  *rand.Rand
	servers []*client.Client
	onDoubt func() // called for each try that is sent and not answered
}

func newCaller(t *testing.T, c *cluster, r *recorder, seed uint64, id int) *caller {
	me := &caller{recorder: r, id: id, random: rand.New(rand.NewPCG(seed, uint64(id)))}
	for _, server := range c.servers {
		connected, err := client.New(server.front.Addr, operatorKey, client.WithDialOptions(grpc.WithChainUnaryInterceptor(me.noteDoubt)))
		require.NoError(t, err)
		t.Cleanup(func() { connected.Close() })
		me.servers = append(me.servers, connected)
	}
	return me
}

// noteDoubt sits beneath the Go client's own retries, and so sees every try.
func (c *caller) noteDoubt(ctx context.Context, method string, req, reply any, cc *grpc.ClientConn, invoke grpc.UnaryInvoker, opts ...grpc.CallOption) error {
	var reached peer.Peer
	err := invoke(ctx, method, req, reply, cc, append(opts, grpc.Peer(&reached))...)
	if err != nil && refusal(err) == "" && reached.Addr != nil && c.onDoubt != nil {
		c.onDoubt()
	}
	return err
}

// do tries a request until it is answered, and records it. Now and then it gives up on a write at the first doubt.
func (c *caller) do(ctx context.Context, r request) request {
	r.ID, r.Client, r.Call, r.Answer = c.nextNumber(), c.id, c.now(), history.Answer{Outcome: history.Unknown}
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	impatient := c.random.IntN(4) == 0 && !r.Kind.Reads() && !r.Kind.Erases()
	r.Doubtful, c.onDoubt = false, func() {
		if r.Doubtful = true; impatient || r.Kind == history.Begin { // which is never safe to repeat
			giveUp()
		}
	}
	for timeout := firstTimeout; ctx.Err() == nil; timeout = min(2*timeout, longestTimeout) {
		if answer, ok := c.try(ctx, &r, timeout); ok {
			r.Answer = answer
			break
		}
		time.Sleep(20 * time.Millisecond)
	}
	r.Return, c.onDoubt = c.now(), nil
	c.record(r.Op)
	return r
}

func (c *caller) try(ctx context.Context, r *request, timeout time.Duration) (_ history.Answer, answered bool) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	answer, err := r.send(ctx, pick(c.random, c.servers))
	if outcome := refusal(err); outcome != "" && !r.Kind.Reads() {
		return history.Answer{Outcome: outcome}, true
	}
	if err != nil && !transient(err) {
		c.surprise(r.Kind, err)
	}
	return answer, err == nil
}

// refusal gives the outcome of an error that says for sure that this try did nothing.
func refusal(err error) history.Outcome {
	switch code := status.Code(err); {
	case reasonOf(err) == "ERASED":
		return history.Erased
	case code == codes.Aborted, code == codes.NotFound, code == codes.FailedPrecondition:
		return history.Refused
	default:
		return ""
	}
}

// transient reports whether an error tells the client to try again.
func transient(err error) bool {
	code := status.Code(err)
	return code == codes.Unavailable || code == codes.DeadlineExceeded || code == codes.Canceled || code == codes.ResourceExhausted ||
		errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

func reasonOf(err error) string {
	for _, detail := range status.Convert(err).Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok {
			return info.Reason
		}
	}
	return ""
}
