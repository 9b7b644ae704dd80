package server_test

import (
	"fmt"
	"math"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/carryover-memory/carryover/internal/servertest"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func blamedField(err error) string { return errorDetail(err, "field") }

func errorDetail(err error, name string) string {
	for _, detail := range status.Convert(err).Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok {
			return info.Metadata[name]
		}
	}
	return ""
}

func TestABadAppendNamesTheFieldAndStoresNothing(t *testing.T) {
	type request = pb.AppendEventsRequest
	long := func(n int) string { return strings.Repeat("x", n) }
	cases := []struct {
		field, says string
		spoil       func(*request)
	}{
		{"user", "required", func(r *request) { r.User = "" }},
		{"user", "512", func(r *request) { r.User = long(memory.MaxIDBytes + 1) }},
		{"conversation", "required", func(r *request) { r.Conversation = "" }},
		{"conversation", "NUL", func(r *request) { r.Conversation = "a\x00b" }},
		{"request_id", "NUL", func(r *request) { r.RequestId = "\x00" }},
		{"events", "required", func(r *request) { r.Events = nil }},
		{"events", "1000", func(r *request) { r.Events = slices.Repeat(r.Events[:1], 1001) }},
		{"events[1].id", "NUL", func(r *request) { r.Events[1].Id = "\x00" }},
		{"events[1].id", "events[0]", func(r *request) { r.Events[0].Id, r.Events[1].Id = "same", "same" }},
		{"events[1].role", "required", func(r *request) { r.Events[1].Role = "" }},
		{"events[1].role", "assistant", func(r *request) { r.Events[1].Role = "robot" }},
		{"events[1].text", "1 MiB", func(r *request) { r.Events[1].Text = long(1<<20 + 1) }},
		{"events[1].payload", "32 MiB", func(r *request) { r.Events[1].Payload = make([]byte, 32<<20+1) }},
		{"events[1].time", "RFC 3339", func(r *request) { r.Events[1].Time = "yesterday" }},
		{"events[1].time", "RFC 3339", func(r *request) { r.Events[1].Time = "2026-02-30T00:00:00Z" }},
		{"events[1].time", "year 1", func(r *request) { r.Events[1].Time = "0001-01-01T00:00:00Z" }},
		{"events[1].importance", "0 to 1", func(r *request) { r.Events[1].Importance = new(1.5) }},
		{"events[1].importance", "0 to 1", func(r *request) { r.Events[1].Importance = new(math.NaN()) }},
		{"events[1].#99", "unknown", func(r *request) {
			r.Events[1].ProtoReflect().SetUnknown(protowire.AppendVarint(protowire.AppendTag(nil, 99, protowire.VarintType), 1))
		}},
		{"request", "64 MiB", func(r *request) {
			r.Events[0].Payload = make([]byte, 32<<20)
			r.Events[1].Payload = r.Events[0].Payload
		}},
	}
	t.Parallel()
	s := servertest.Start(t, servertest.SQLite(t))
	for _, c := range cases {
		req := &request{User: ada, Conversation: "c", Events: []*pb.Event{user("first"), user("second")}}
		c.spoil(req)
		_, err := s.AppendEvents(t.Context(), req)
		require.ErrorIs(t, err, memory.ErrInvalid, c.field)
		assert.Equal(t, c.field, blamedField(err))
		assert.Contains(t, err.Error(), c.field)
		assert.Contains(t, err.Error(), c.says)
	}
	assert.Zero(t, must(s.GetStatus(t.Context(), &pb.GetStatusRequest{})).Users)
}

func TestBadJSONNamesTheField(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.SQLite(t))
	for _, c := range []struct{ route, body, says string }{
		{"POST /v1/recall", `{"user": "ada", "qeury": "x"}`, "qeury"},
		{"POST /v1/recall", "{\n \"user\": \"é\",\n \"now\": \"soon\"}", "now: "},
		{"POST /v1/recall", `{"user": "ada", "tiers": ["TIER_EPISODIC", "TIER_DREAMS"]}`, "tiers[1]: "},
		{"POST /v1/recall", `{"user": "ada", "tiers": [7]}`, "tiers[0]: "},
		{"POST /v1/recall", `{"user": "ada", "limit": -1}`, "limit: "},
		{"POST /v1/recall", `{"user": "ada", "tokenBudget": -1}`, "token_budget: cannot be negative"},
		{"POST /v1/recall", `{"user": "ada", "weights": {"recency": 2}}`, "weights.recency: "},
		{"POST /v1/recall", `{"query": "\ud83d", "user": "ada"}`, "query: "},
		{"POST /v1/recall", `{"user": "ada", "query": "` + strings.Repeat("x", 64<<10+1) + `"}`, "query: is 65537 bytes, over the limit of 65536"},
		{"POST /v1/recall", `{"user": "ada", "spaces": [""]}`, "spaces[0]: is empty"},
		{"POST /v1/recall", `{"user": "ada"} trailing`, "trailing"},
		{"POST /v1/recall", `{"user": "ada"`, "request: "},
		{"POST /v1/recall", ``, "user: is required"},
		{"POST /v1/events:append", `{"user": "ada", "conversation": "c", "events": [{"role": "user"}, {"role": "user", "text": 7}]}`, "events[1].text: "},
		{"POST /v1/events:append", `{"user": "` + strings.Repeat("x", memory.MaxRequestBytes) + `"}`, "64 MiB"},
		{"POST /v1/facts", `{"user": "ada", "text": " "}`, "text: is blank"},
		{"POST /v1/facts", `{"user": "ada", "text": "` + strings.Repeat("x", memory.MaxFactBytes+1) + `"}`, "text: is 8193 bytes"},
		{"POST /v1/facts", `{"user": "ada", "text": "x", "data": "{"}`, "data: is not valid JSON"},
		{"POST /v1/facts", `{"user": "ada", "space": "s", "text": "x"}`, "space: "},
		{"POST /v1/state:put", `{"user": "ada", "key": "k", "ttl": "-1s"}`, "ttl: "},
		{"POST /v1/users:erase", `{}`, "user: is required"},
		{"POST /v1/policy", `{"yaml": "kinds: [profile]\nmin_importance: high"}`, "line 2"},
		{"GET /v1/facts?user=ada&kidn=KIND_PROFILE", ``, "kidn"},
		{"GET /v1/facts?user=%ff", ``, "user: is not valid UTF-8"},
		{"GET /v1/facts?user=ada&pageToken=nonsense", ``, "page_token: "},
		{"GET /v1/facts?user=ada&pageSize=-1", ``, "page_size: "},
	} {
		method, path, _ := strings.Cut(c.route, " ")
		code, reply := call(t, s, method, path, c.body)
		assert.Equal(t, http.StatusBadRequest, code, c.says)
		assert.Contains(t, reply["message"], c.says)
		assert.NotEmpty(t, reply["details"], c.says)
	}
}

func TestTheStoryInJSON(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ok := func(method, path, body string) map[string]any {
			code, reply := call(t, s, method, path, body)
			require.Equal(t, http.StatusOK, code, reply)
			return reply
		}
		first := func(list any) map[string]any { return list.([]any)[0].(map[string]any) }

		assert.Equal(t, []any{}, ok("POST", "/v1/recall", `{"user": "ada", "query": "anything"}`)["items"])
		assert.Equal(t, []any{}, ok("GET", "/v1/facts?user=ada", "")["facts"])
		assert.Equal(t, true, ok("POST", "/v1/events:append",
			`{"user": "ada", "conversation": "c", "wait": true, "events": [{"id": "e1", "role": "user", "text": "I live in Oslo."}]}`)["digested"])
		assert.Subset(t, first(ok("GET", "/v1/events?user=ada&conversation=c", "")["events"]), map[string]any{"id": "e1", "seq": "1", "role": "user"})

		item := first(ok("POST", "/v1/recall", `{"user": "ada", "query": "where do I live", "tiers": ["TIER_SEMANTIC"], "tokenBudget": 300}`)["items"])
		assert.Subset(t, item, map[string]any{"tier": "TIER_SEMANTIC", "trust": "TRUST_UNVERIFIED", "outdated": false})
		assert.Subset(t, first(item["evidence"]), map[string]any{"conversation": "c", "eventId": "e1"})

		old := first(ok("GET", "/v1/facts?user=ada", "")["facts"])
		fact := ok("POST", "/v1/facts:supersede", fmt.Sprintf(`{"user": "ada", "id": %q, "text": "Lives in Lima", "reason": "moved"}`, old["id"]))["fact"]
		ok("POST", "/v1/facts:forget", fmt.Sprintf(`{"user": "ada", "id": %q}`, fact.(map[string]any)["id"]))

		put := `{"user": "ada", "key": "k", "value": "v", "revision": 0, "replay": "REPLAY_NEVER"}`
		ok("POST", "/v1/state:put", put)
		code, _ := call(t, s, "POST", "/v1/state:put", put)
		assert.Equal(t, http.StatusConflict, code)
		ok("POST", "/v1/state:put", `{"user": "ada", "conversation": "c", "key": "cart", "value": "two kayaks"}`)
		opened := ok("POST", "/v1/conversations:open", `{"user": "ada", "conversation": "c", "tokenBudget": 500}`)
		assert.Contains(t, opened["context"], "two kayaks")
		assert.Subset(t, first(opened["manifest"].(map[string]any)["withheld"]), map[string]any{"id": "k", "reason": "never"})

		begin := `{"user": "ada", "conversation": "c", "key": "refund"}`
		assert.Equal(t, "EFFECT_STATUS_NEW", ok("POST", "/v1/effects:begin", begin)["status"])
		ok("POST", "/v1/effects:complete", `{"user": "ada", "key": "refund", "result": "re_1"}`)
		assert.Equal(t, map[string]any{"status": "EFFECT_STATUS_DONE", "result": "re_1"}, ok("POST", "/v1/effects:begin", begin))
		assert.Equal(t, true, ok("POST", "/v1/users:erase", `{"user": "ada"}`)["receipt"].(map[string]any)["purged"])
	})
}

func TestEveryRPCHasARoute(t *testing.T) {
	routes := string(must(os.ReadFile("../proto/http.yaml")))
	for _, method := range everyRPC() {
		if method.Parent().Name() != "ArchiveService" { // an archive is a stream of bytes, which JSON does not suit
			assert.Contains(t, routes, "selector: "+string(method.FullName())+",")
		}
	}
}
