package server_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/carryover-memory/carryover/internal/servertest"
	"github.com/carryover-memory/carryover/internal/telemetry/scrape"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
	"github.com/carryover-memory/carryover/server"
)

func metricsOf(s *servertest.Server) scrape.Target {
	return scrape.Target{Addr: s.HTTPAddr, Key: servertest.OperatorKey}
}

func plainConn(t *testing.T, s *servertest.Server) *grpc.ClientConn {
	t.Helper()
	conn := must(grpc.NewClient(s.GRPCAddr, grpc.WithTransportCredentials(insecure.NewCredentials())))
	t.Cleanup(func() { assert.NoError(t, conn.Close()) })
	return conn
}

func TestMetricsCountCallsAndRefusalsAndNameNobody(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.SQLite(t))
	metrics := metricsOf(s)
	say(t, s.Client, "zanzibar", user("I live in Zanzibar."))
	recall(t, s.Client, "zanzibar")
	code, _ := call(t, s, http.MethodPost, "/v1/recall", `{"user": "zanzibar"}`)
	require.Equal(t, http.StatusOK, code)
	_, err := s.WithSecret("zanzibar").Recall(t.Context(), &pb.RecallRequest{User: ada})
	require.Error(t, err)
	require.Error(t, plainConn(t, s).Invoke(t.Context(), "/carryover.v1.RecallService/Zanzibar", &pb.RecallRequest{}, &pb.RecallResponse{}))
	limited := scrape.Target{Addr: s.HTTPAddr, Key: must(s.CreateKey(t.Context(), &pb.CreateKeyRequest{Role: "agent", RateLimit: &pb.RateLimit{CallsPerMinute: 1}})).Secret}
	limited.Get(t, "/v1/facts?user=zanzibar")
	limited.Get(t, "/v1/facts?user=zanzibar")
	scrape.Target{Addr: s.HTTPAddr}.Get(t, "/v1/facts?user=zanzibar")
	metrics.Get(t, "/zanzibar")

	metrics.Await(t, `carryover_calls_total{code="OK",method="RecallService/Recall",reason=""}`, 2)
	metrics.Await(t, `carryover_calls_total{code="UNAUTHENTICATED",method="RecallService/Recall",reason="KEY_INVALID"}`, 1)
	metrics.Await(t, `carryover_calls_total{code="RESOURCE_EXHAUSTED",method="SemanticService/ListFacts",reason="RATE_LIMITED"}`, 1)
	metrics.Await(t, `carryover_call_duration_seconds_count{method="RecallService/Recall",outcome="ok"}`, 2)
	metrics.Await(t, `carryover_http_requests_total{route="/v1/",status="401"}`, 1)
	values := metrics.Await(t, `carryover_http_requests_total{route="other",status="404"}`, 1)
	assert.Positive(t, values[`carryover_call_duration_seconds_sum{method="RecallService/Recall",outcome="ok"}`])
	assert.Positive(t, values["go_goroutines"])
	assert.InDelta(t, 1, values[`carryover_database_connection_limit{pool="write"}`], 0)
	_, exposed := metrics.Get(t, "/metrics")
	assert.NotContains(t, strings.ToLower(exposed), "zanzibar")
}

func TestMetricsAreTheOperatorsAlone(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.SQLite(t))
	for _, key := range []string{"", "wrong", must(s.CreateKey(t.Context(), &pb.CreateKeyRequest{Role: "admin"})).Secret} {
		code, body := scrape.Target{Addr: s.HTTPAddr, Key: key}.Get(t, "/metrics")
		assert.Equal(t, http.StatusUnauthorized, code)
		assert.NotContains(t, body, "carryover_")
	}
}

func TestMetricsCountOnlyTheDecisionsThatAreCommitted(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		say(t, s.Client, "c", user("I live in Oslo."))
		fact := addFact(t, s.Client, "Ada keeps bees.")
		must(s.ForgetFact(t.Context(), &pb.ForgetFactRequest{User: ada, Id: fact.Id, DryRun: true}))
		metricsOf(s).Await(t, `carryover_decisions_total{origin="builtin",outcome="store"}`, 1)
		values := metricsOf(s).Await(t, `carryover_decisions_total{origin="direct",outcome="store"}`, 1)
		assert.NotContains(t, values, `carryover_decisions_total{origin="direct",outcome="forget"}`)
		must(s.ForgetFact(t.Context(), &pb.ForgetFactRequest{User: ada, Id: fact.Id}))
		metricsOf(s).Await(t, `carryover_decisions_total{origin="direct",outcome="forget"}`, 1)
	})
}

func TestMetricsFollowTheBacklogTheModelAndTheCache(t *testing.T) {
	servertest.EachDatabase(t, func(t *testing.T, config server.Config) {
		config.NoWorker = true
		wordsOnly := servertest.Start(t, config)
		addFact(t, wordsOnly.Client, "Ada keeps bees.")
		post(t, wordsOnly.Client, "a", user("I live in Oslo."), assistant("Noted."))
		post(t, wordsOnly.Client, "b", user("I like tea."))
		post(t, wordsOnly.Client, "c", user("I like rain."))
		must(wordsOnly.CancelDigest(t.Context(), &pb.CancelDigestRequest{User: ada, Conversation: "c"}))
		assert.NotContains(t, metricsOf(wordsOnly).Read(t), `carryover_backlog{work="embed_events"}`)

		config = servertest.WithModel(t, config)
		s := servertest.Start(t, config)
		values := metricsOf(s).Await(t, `carryover_backlog{work="digest"}`, 3)
		for series, want := range map[string]float64{
			`carryover_backlog{work="embed_events"}`: 4, `carryover_backlog{work="embed_facts"}`: 1,
			`carryover_digests_parked{status="cancelled"}`: 1, `carryover_model_state{state="ready"}`: 1, `carryover_database_up`: 1,
		} {
			assert.InDelta(t, want, values[series], 0, series)
		}
		for _, work := range []string{"digest", "embed_events", "embed_facts"} {
			age := values[`carryover_backlog_age_seconds{work="`+work+`"}`]
			assert.True(t, age > 0 && age < patience.Seconds(), "%s: %v", work, age)
		}

		recall(t, s.Client, "where do I live?")
		recall(t, s.Client, "what do I like?")
		before, values := values, metricsOf(s).Read(t)
		assert.InDelta(t, 1, values[`carryover_index_uses_total{result="load"}`], 0)
		assert.Positive(t, values[`carryover_index_uses_total{result="hit"}`])
		assert.Positive(t, values["carryover_index_bytes"])
		assert.InDelta(t, 2, values[`carryover_model_texts_total{model="embedding"}`], 0)
		assert.Greater(t, values["carryover_embedding_tokens_total"], before["carryover_embedding_tokens_total"])

		config.NoWorker = false
		working := metricsOf(servertest.Start(t, config))
		working.Await(t, `carryover_backlog{work="embed_events"}`, 0)
		values = working.Await(t, `carryover_backlog{work="digest"}`, 0)
		assert.Zero(t, values[`carryover_backlog_age_seconds{work="digest"}`])
		assert.Positive(t, values[`carryover_work_duration_seconds_count{outcome="ok",work="digest"}`])
	})
}
