package server_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/internal/embed/endpoint/endpointtest"
	"github.com/carryover-memory/carryover/internal/servertest"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
	"github.com/carryover-memory/carryover/server"
)

// jammed is a server whose one slot for reads and one place in the queue are taken, until its reranker resumes.
type jammed struct {
	*servertest.Server
	reranker *endpointtest.Server
	conn     *grpc.ClientConn // it does not retry
}

func jam(t *testing.T) jammed {
	t.Helper()
	config, reranker := servertest.SQLite(t), endpointtest.New(t, 8)
	config.Reranker, config.RerankEndpoint = "judge", server.Endpoint{URL: reranker.URL}
	config.Limits = server.Limits{Calls: 1, QueuedCalls: 1}
	s := servertest.Start(t, config)
	post(t, s.Client, "c", user("I live in Oslo."))
	ended := make(chan error, 2)
	j := jammed{s, reranker, must(grpc.NewClient(s.GRPCAddr, grpc.WithTransportCredentials(insecure.NewCredentials())))}
	t.Cleanup(func() { j.conn.Close() })

	reranker.Pause()
	go func() { _ = j.recallOnce(t.Context()) }()
	require.Eventually(t, func() bool { return len(reranker.Requests()) > 0 }, patience, glance)
	for range 2 {
		go func() { ended <- j.recallOnce(t.Context()) }()
	}
	_, hinted := client.RetryDelay(<-ended)
	require.True(t, hinted, "the call for which there is no place is told when to retry")
	return j
}

func (j jammed) recallOnce(ctx context.Context) error {
	ctx = metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+servertest.OperatorKey)
	_, err := pb.NewRecallServiceClient(j.conn).Recall(ctx, &pb.RecallRequest{User: ada, Query: "Oslo", Rerank: true})
	return err
}

func (j jammed) overHTTP(t *testing.T, method, path, body string) (code int, retryAfter, reply string) {
	t.Helper()
	req := must(http.NewRequestWithContext(t.Context(), method, "http://"+j.HTTPAddr+path, strings.NewReader(body)))
	req.Header = http.Header{"Authorization": {"Bearer " + servertest.OperatorKey}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	response, err := http.DefaultClient.Do(req)
	require.NoError(t, err)
	defer response.Body.Close()
	return response.StatusCode, response.Header.Get("Retry-After"), string(must(io.ReadAll(response.Body)))
}

func TestEveryTransportShedsWhileHealthAndWritesGoOn(t *testing.T) {
	t.Parallel()
	j := jam(t)
	code, retryAfter, reply := j.overHTTP(t, "POST", "/v1/recall", `{"user": "ada"}`)
	assert.Equal(t, http.StatusTooManyRequests, code)
	assert.Equal(t, "1", retryAfter)
	assert.Contains(t, reply, "OVERLOADED")
	_, _, reply = j.overHTTP(t, "POST", "/mcp?user=ada", `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "recall", "arguments": {"query": "Oslo"}}}`)
	assert.Contains(t, reply, "retry in 1s")

	code, _, _ = j.overHTTP(t, "GET", "/readyz", "")
	assert.Equal(t, http.StatusOK, code)
	assert.Equal(t, healthpb.HealthCheckResponse_SERVING, must(healthpb.NewHealthClient(j.conn).Check(t.Context(), &healthpb.HealthCheckRequest{})).Status)
	post(t, j.Client, "c", user("Writes have slots of their own."))
}

func TestTheClientWaitsOutAnOverload(t *testing.T) {
	t.Parallel()
	j := jam(t)
	tries := 0
	c := j.WithSecret(servertest.OperatorKey, client.WithDialOptions(grpc.WithChainUnaryInterceptor(
		func(ctx context.Context, method string, req, reply any, cc *grpc.ClientConn, invoke grpc.UnaryInvoker, opts ...grpc.CallOption) error {
			defer j.reranker.Resume()
			tries++
			return invoke(ctx, method, req, reply, cc, opts...)
		})))
	assert.NotEmpty(t, recall(t, c, "Oslo").Items)
	assert.Greater(t, tries, 1)
}

func TestAnotherTenantGetsInAheadOfOneThatFillsTheServer(t *testing.T) {
	t.Parallel()
	config, reranker := servertest.SQLite(t), endpointtest.New(t, 8)
	config.Reranker, config.RerankEndpoint = "judge", server.Endpoint{URL: reranker.URL}
	config.Limits = server.Limits{Calls: 4}
	s := servertest.Start(t, config)
	other := s.WithKey(&pb.CreateKeyRequest{Role: "agent", Tenant: "other"})
	rerank := func(name string) {
		_, err := s.Recall(t.Context(), &pb.RecallRequest{User: name, Query: "Oslo", Rerank: true})
		assert.NoError(t, err)
	}
	users := strings.Split("abcdefgh", "")
	for _, name := range users {
		must(s.AppendEvents(t.Context(), &pb.AppendEventsRequest{User: name, Conversation: "c", Events: []*pb.Event{user("I live in Oslo.")}}))
	}
	rerank("a") // which loads the reranker
	before := len(reranker.Requests())
	reranker.Pause()
	var heavy sync.WaitGroup
	for _, name := range users {
		heavy.Go(func() { rerank(name) })
	}
	require.Eventually(t, func() bool { return len(reranker.Requests()) >= before+3 }, patience, glance)
	recall(t, other, "anything")
	assert.Len(t, reranker.Requests(), before+3)
	reranker.Resume()
	heavy.Wait()
}

func TestCallsThatWaitHoldNoSlot(t *testing.T) {
	t.Parallel()
	config := servertest.SQLite(t)
	config.Limits = server.Limits{Calls: 1}
	s := servertest.Start(t, config)
	setPolicy(t, s.Client, "extractor: summarizer") // so that nothing is digested
	post(t, s.Client, "large", &pb.Event{Role: "tool", Payload: make([]byte, 20<<20)})

	watch := must(s.WatchEvents(t.Context(), &pb.WatchEventsRequest{User: ada, Conversation: "c"}))
	must(watch.Recv())
	go func() {
		_, _ = s.AppendEvents(t.Context(), &pb.AppendEventsRequest{User: ada, Conversation: "c", Events: []*pb.Event{user("first")}, Wait: true})
	}()
	must(watch.Recv())
	must(must(s.Export(t.Context(), &pb.ExportRequest{})).Recv()) // and no more

	post(t, s.Client, "c", user("second"))
	assert.Len(t, events(t, s.Client, "c"), 2)
}

func TestATenantsBacklogHoldsUpNoOtherTenant(t *testing.T) {
	servertest.EachDatabase(t, func(t *testing.T, config server.Config) {
		const backlog = 100
		model := endpointtest.New(t, 8)
		config.Model, config.EmbeddingEndpoint = "model", server.Endpoint{URL: model.URL}
		s := servertest.Start(t, config)
		light := s.WithKey(&pb.CreateKeyRequest{Role: "agent", Tenant: "light"})
		model.Pause()
		for i := range backlog {
			must(s.AppendEvents(t.Context(), &pb.AppendEventsRequest{User: fmt.Sprint(i), Conversation: "c", Events: []*pb.Event{user("Hello. I live in Oslo.")}}))
		}
		post(t, light, "c", user("Hello. I live in Lima."))
		before := len(model.Requests())
		model.Resume()

		for work, ofTurns := range map[string]bool{"embedding": true, "digests": false} { // a digest embeds the fact that it finds
			var place int
			require.Eventually(t, func() bool {
				requests := slices.DeleteFunc(model.Requests()[before:], func(r endpointtest.Request) bool { return strings.HasPrefix(r.Texts[0], "Hello") != ofTurns })
				place = slices.IndexFunc(requests, func(r endpointtest.Request) bool { return strings.Contains(r.Texts[0], "Lima") })
				return place >= 0
			}, patience, glance, work)
			assert.Less(t, place, backlog/2, work)
		}
	})
}
