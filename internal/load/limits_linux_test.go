package load

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/carryover-memory/carryover/internal/testbin"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

// capMiB is well above what a server needs in any of these tests, and well below what it would take unguarded.
const capMiB = 768

const appendRPC = pb.EpisodicService_AppendEvents_FullMethodName

// capped starts a server, and fails the test if its memory ever passes the cap.
func capped(t *testing.T, args ...string) (*testbin.Server, *sender) {
	t.Helper()
	t.Parallel()
	s := serve(t, "sqlite", append(args, "--model", "none")...)
	t.Cleanup(func() {
		peak := peakMiB(s.PID())
		t.Logf("the server's peak was %d MiB", peak)
		assert.Positive(t, peak, "the server has ended")
		assert.Less(t, peak, capMiB)
	})
	return s, newSender(s.GRPCAddr, s.HTTPAddr, s.AdminKey)
}

// emptyItems encodes a list of empty items, at two bytes each.
func emptyItems(message proto.Message, list protoreflect.Name, count int) []byte {
	return bytes.Repeat(field(message.ProtoReflect().Descriptor().Fields().ByName(list).Number(), nil), count)
}

func TestInputPastALimitIsRefusedByName(t *testing.T) {
	_, sender := capped(t)
	refused := func(says string, r request) {
		t.Helper()
		got, err := sender.send(t.Context(), r)
		if assert.NoError(t, err, says) {
			assert.Contains(t, fmt.Sprintf("%.1000s", got.text), says, r.path)
			assert.Contains(t, []string{"3", "400", "413"}, got.status, says)
		}
	}
	repeat := strings.Repeat
	post := func(route string, parts ...string) request {
		return request{path: "/v1/" + route, body: text(parts...)}
	}
	event := func(fields ...string) request {
		return post("events:append", `{"user": "u", "conversation": "c", "events": [{"role": "user", `, strings.Join(fields, ""), `}]}`)
	}
	nested := func(depth int) string { return strconv.Quote(repeat(`{"a":`, depth) + "1" + repeat("}", depth)) }

	refused("limit of 512", post("recall", `{"user": "`, repeat("x", 513), `"}`))
	refused("(64 KiB)", post("recall", `{"user": "u", "query": "`, repeat("x", 64<<10+1), `"}`))
	refused("(8 KiB)", post("facts", `{"user": "u", "text": "`, repeat("x", 8<<10+1), `"}`))
	refused("(1 MiB)", event(`"text": "`, repeat("x", 1<<20+1), `"`))
	refused("(32 MiB)", event(`"payload": "`, repeat("AAAA", 32<<20/3+1), `"`))
	refused("(32 MiB)", post("state:put", `{"user": "u", "key": "k", "value": "`, repeat("x", 32<<20+1), `"}`))
	refused("limit of 32", event(`"tags": [`, repeat(`"t",`, 32), `"t"]`))
	refused("(8 KiB)", event(`"metadata": "\"`, repeat("x", 8<<10), `\""`))

	// A request's size is refused on its word, before any of it has come.
	refused("(64 MiB)", request{path: "/v1/recall", body: stalled([]byte("{")), size: 10 << 30})
	refused("(64 MiB)", request{path: appendRPC, body: stalled(frameHeader(memory.MaxRequestBytes + 1))})
	refused("(64 MiB)", request{path: "/v1/recall", body: io.MultiReader(text(repeat(" ", memory.MaxRequestBytes+1)))}) // of no declared size

	// A few bytes of these would decode to hundreds.
	refused("events: has 5000000 items, over the limit of 1000", request{path: appendRPC, body: framed(emptyItems(&pb.AppendEventsRequest{}, "events", 5e6))})
	refused("events: has 5000001 items, over the limit of 1000", post("events:append", `{"events": [`, repeat("{},", 5e6), `{}]}`))
	refused("limit of 500000 list items", request{path: pb.DocumentService_GetDocument_FullMethodName, body: framed(emptyItems(&pb.GetDocumentRequest{}, "namespace", 5e6))})
	refused("limit of 1000000 JSON values", post("documents:put", `{"user": "u", "namespace": ["n"], "key": "k", "value": "[`, repeat("{},", 10e6), `{}]"}`))

	refused("user: ", post("recall", `{"user": `, repeat("[", 10e6)))
	refused("exceeded max depth", post("recall", `{"user": `, repeat("[0,", 3e6)))
	refused("limit of 200 levels", post("documents:put", `{"user": "u", "namespace": ["n"], "key": "k", "value": `, nested(1e6), `}`))
	refused("limit of 200 levels", post("documents:search", `{"user": "u", "filter": `, nested(5000), `}`))
	refused("limit of 200 levels", post("facts", `{"user": "u", "text": "x", "data": `, nested(5000), `}`))
	refused("limit of 200 levels", event(`"metadata": `, nested(201)))
	refused("max depth", post("policy", `{"yaml": "kinds: `, repeat("[", 60_000), `"}`))
	refused("(64 KiB)", post("policy", `{"yaml": "keys: [`, repeat("a,", 10e6), `]"}`))
	laughs := []byte("a0: &a0 [x, x]")
	for i := range 60 {
		laughs = fmt.Appendf(laughs, `\na%d: &a%[1]d [*a%d, *a%[2]d]`, i+1, i)
	}
	refused("line", post("policy", `{"yaml": "`, string(laughs), `\nkeys: *a60"}`))
	refused("depth", request{path: "/mcp?user=u", body: text(`{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": `, repeat("[", 3e6))})
	refused("4194304", request{path: "/mcp?user=u", body: text(repeat(" ", 5<<20))})

	packed := bomb("", 4096)
	for _, path := range []string{"/v1/recall", "/mcp?user=u", "/console/sign-in"} {
		refused("is compressed", request{path: path, body: bytes.NewReader(packed), header: http.Header{"Content-Encoding": {"gzip"}}})
	}
	compressedFrame := slices.Concat([]byte{1}, frameHeader(len(packed))[1:], packed)
	got, err := sender.send(t.Context(), request{path: appendRPC, body: bytes.NewReader(compressedFrame), header: http.Header{"Grpc-Encoding": {"gzip"}}})
	require.NoError(t, err)
	assert.Regexp(t, "is compressed|Decompressor is not installed", got.text)

	got, err = sender.send(t.Context(), event(`"metadata": `, nested(200)))
	require.NoError(t, err)
	assert.Equal(t, "200", got.status, got.text)
}

func TestLargeRequestsTakeTurnsInMemory(t *testing.T) {
	s, _ := capped(t, "--max-requests-mb", "32")
	long := strings.Repeat("x", 16<<20)
	message, err := proto.Marshal(&pb.AppendEventsRequest{User: long})
	require.NoError(t, err)
	json := `{"user": "` + long + `"}`
	var senders sync.WaitGroup
	for range 48 {
		for _, r := range []request{{path: appendRPC, body: framed(message)}, {path: "/v1/events:append", body: strings.NewReader(json)}} {
			senders.Go(func() {
				got, err := newSender(s.GRPCAddr, s.HTTPAddr, s.AdminKey).send(t.Context(), r)
				assert.NoError(t, err) //nolint:testifylint // not the test's own goroutine
				assert.Regexp(t, "over the limit of 512|too many large requests", got.text)
			})
		}
	}
	senders.Wait()
}

func TestSlowSendersAreCutOffAndHoldUpNobody(t *testing.T) {
	s, slow := capped(t, "--max-calls", "1")
	var senders sync.WaitGroup
	for _, r := range []request{
		{path: appendRPC, body: stalled(nil)},
		{path: appendRPC, body: stalled(frameHeader(memory.MaxRequestBytes))},
		{path: "/v1/recall", body: stalled([]byte("{"))},
		{path: "/v1/recall", body: stalled([]byte("{")), size: 100},
		{path: "/v1/recall", body: stalled([]byte("{")), size: memory.MaxRequestBytes},
	} {
		senders.Go(func() {
			got, err := slow.send(t.Context(), r)
			assert.NoError(t, err) //nolint:testifylint // not the test's own goroutine
			assert.Contains(t, got.text, "the limit of 10s for each MiB")
		})
	}
	other := newSender(s.GRPCAddr, s.HTTPAddr, keyOf(t, s, "other"))
	got, err := other.send(t.Context(), request{path: "/v1/state:put", body: text(`{"user": "u", "key": "k", "value": "`, strings.Repeat("x", 1<<20), `"}`)})
	require.NoError(t, err)
	assert.Equal(t, "200", got.status, got.text)
	senders.Wait()
}

func TestAStrangersRequestIsNotWaitedFor(t *testing.T) {
	s, _ := capped(t)
	stranger := newSender(s.GRPCAddr, s.HTTPAddr, "not-a-key")
	for _, r := range []request{{path: appendRPC, body: stalled(frameHeader(1 << 20))}, {path: "/v1/recall", body: stalled([]byte("{")), size: 1 << 20}} {
		got, err := stranger.send(t.Context(), r)
		require.NoError(t, err)
		assert.Contains(t, got.text, "the key is unknown")
	}
}
