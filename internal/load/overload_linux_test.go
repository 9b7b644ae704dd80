package load

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/internal/testbin"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

const heavyUsers = 8

// call reports whether it was refused with a hint to retry.
type call func(context.Context) (shed bool, err error)

// outcome is what became of a run's calls.
type outcome struct {
	served, shed timings
	failed       atomic.Int64
	failure      atomic.Pointer[error]
	took         time.Duration
}

func (o *outcome) try(ctx context.Context, do call) {
	began := time.Now()
	switch shed, err := do(ctx); {
	case shed:
		o.shed.add(began)
	case err == nil:
		o.served.add(began)
	default:
		o.failed.Add(1)
		o.failure.Store(&err)
	}
}

func (o *outcome) goodput() float64 { return float64(len(o.served.all)) / o.took.Seconds() }

func (o *outcome) assertNoFailure(tb testing.TB) {
	tb.Helper()
	if failure := o.failure.Load(); failure != nil {
		tb.Errorf("%d calls failed, such as: %v", o.failed.Load(), *failure)
	}
}

// saturate has some callers each make one call after another.
func saturate(ctx context.Context, callers int, length time.Duration, do call) *outcome {
	o, began := &outcome{}, time.Now()
	var running sync.WaitGroup
	for range callers {
		running.Go(func() {
			for time.Since(began) < length {
				o.try(ctx, do)
			}
		})
	}
	running.Wait()
	o.took = time.Since(began)
	return o
}

// offer starts calls at a rate, whatever becomes of the earlier ones.
func offer(ctx context.Context, perSecond float64, length time.Duration, do call) *outcome {
	o, began := &outcome{}, time.Now()
	var running sync.WaitGroup
	for started := 0; started < int(perSecond*length.Seconds()); time.Sleep(time.Millisecond) {
		for ; started < int(perSecond*min(length, time.Since(began)).Seconds()); started++ {
			running.Go(func() { o.try(ctx, do) })
		}
	}
	running.Wait()
	o.took = time.Since(began)
	return o
}

func longQuery() (user, query string) { return fmt.Sprint(rand.N(heavyUsers)), phrase(60) }

func recallByGRPC(tb testing.TB, addr, key string) call {
	tb.Helper()
	conn, err := grpc.NewClient(addr, grpc.WithTransportCredentials(insecure.NewCredentials())) // it does not retry
	require.NoError(tb, err)
	tb.Cleanup(func() { conn.Close() })
	return func(ctx context.Context) (bool, error) {
		user, query := longQuery()
		_, err := pb.NewRecallServiceClient(conn).Recall(metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+key), &pb.RecallRequest{User: user, Query: query})
		_, shed := client.RetryDelay(err)
		return shed, err
	}
}

func recallByJSON(s *sender) call {
	return func(ctx context.Context) (bool, error) {
		user, query := longQuery()
		got, err := s.send(ctx, request{path: "/v1/recall", body: text(`{"user": "`, user, `", "query": "`, query, `"}`)})
		if err == nil && got.status != "200" {
			err = fmt.Errorf("%s: %s", got.status, got.text)
		}
		return got.status == "429" && got.retryAfter != "", err
	}
}

func readiness(addr string) call {
	return func(ctx context.Context) (bool, error) {
		_, err := get(ctx, "http://"+addr+"/readyz", "")
		return false, err
	}
}

// BenchmarkOverload has one tenant offer ten times the recalls that the server can answer, while another asks for a few.
func BenchmarkOverload(b *testing.B) {
	for _, database := range databases {
		b.Run(database, func(b *testing.B) {
			s := serve(b, database)
			heavyKey, lightKey := keyOf(b, s, "heavy"), keyOf(b, s, "light")
			for user := range heavyUsers {
				seed(b, connect(b, s, heavyKey), fmt.Sprint(user), 20)
				seed(b, connect(b, s, lightKey), fmt.Sprint(user), 20)
			}
			light := recallByGRPC(b, s.GRPCAddr, lightKey)
			b.Run("gRPC", func(b *testing.B) { overload(b, s, recallByGRPC(b, s.GRPCAddr, heavyKey), light) })
			b.Run("JSON", func(b *testing.B) { overload(b, s, recallByJSON(newSender(s.GRPCAddr, s.HTTPAddr, heavyKey)), light) })
		})
	}
}

func overload(b *testing.B, s *testbin.Server, heavyRecall, lightRecall call) {
	b.Helper()
	const length = 10 * time.Second
	var (
		ctx                  = b.Context()
		capacity             = saturate(ctx, 12, 3*time.Second, heavyRecall).goodput()
		heavy, light, health *outcome
		runs                 sync.WaitGroup
	)
	runs.Go(func() { heavy = offer(ctx, 10*capacity, length, heavyRecall) })
	runs.Go(func() { light = offer(ctx, capacity/50, length, lightRecall) })
	runs.Go(func() { health = offer(ctx, 10, length, readiness(s.HTTPAddr)) })
	runs.Wait()
	fmt.Printf("%s: capacity %.0f/s, goodput %.0f/s, served p50 %v p99 %v, %d shed p50 %v p99 %v, other tenant p95 %v, health p95 %v, peak %d MiB\n",
		b.Name(), capacity, heavy.goodput(), heavy.served.percentile(50), heavy.served.percentile(99),
		len(heavy.shed.all), heavy.shed.percentile(50), heavy.shed.percentile(99), light.served.percentile(95), health.served.percentile(95), peakMiB(s.PID()))

	for _, o := range []*outcome{heavy, light, health} {
		o.assertNoFailure(b)
	}
	assert.NotEmpty(b, heavy.shed.all, "nothing was shed")
	assert.Greater(b, heavy.goodput(), capacity/3, "goodput, with the load made on the same cores")
	assert.Less(b, heavy.served.percentile(99), length, "latency")
	assert.Empty(b, light.shed.all, "the other tenant was shed")
	assert.Less(b, light.served.percentile(95), heavy.served.percentile(50)/2, "the other tenant waited in the same line")
	assert.Less(b, peakMiB(s.PID()), capMiB)
}
