package cli

import (
	"context"
	"encoding/hex"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	collector "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	otlp "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/internal/embed/embedtest"
	"github.com/carryover-memory/carryover/internal/testbin"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

// receiver takes OTLP over either protocol.
type receiver struct {
	collector.UnimplementedTraceServiceServer
	mu       sync.Mutex
	received collector.ExportTraceServiceRequest
}

func (r *receiver) Export(_ context.Context, request *collector.ExportTraceServiceRequest) (*collector.ExportTraceServiceResponse, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	proto.Merge(&r.received, request)
	return &collector.ExportTraceServiceResponse{}, nil
}

func (r *receiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	var export collector.ExportTraceServiceRequest
	if body, err := io.ReadAll(request.Body); err != nil || request.URL.Path != "/v1/traces" || proto.Unmarshal(body, &export) != nil {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	_, _ = r.Export(request.Context(), &export)
}

func (r *receiver) listen(t *testing.T, protocol string) (url string) {
	t.Helper()
	if protocol != "grpc" {
		web := httptest.NewServer(r)
		t.Cleanup(web.Close)
		return web.URL
	}
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	service := grpc.NewServer()
	collector.RegisterTraceServiceServer(service, r)
	go func() { _ = service.Serve(listener) }()
	t.Cleanup(service.Stop)
	return "http://" + listener.Addr().String()
}

// lineages gives each span's name after those of its ancestors. An ancestor in another process goes by its id.
func (r *receiver) lineages() (lineages []string, everything string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	spans := map[string]*otlp.Span{}
	for _, process := range r.received.GetResourceSpans() {
		for _, scope := range process.GetScopeSpans() {
			for _, span := range scope.GetSpans() {
				spans[string(span.GetSpanId())] = span
			}
		}
	}
	var lineage func(id []byte) string
	lineage = func(id []byte) string {
		if span := spans[string(id)]; span != nil {
			return lineage(span.GetParentSpanId()) + " > " + span.GetName()
		}
		return hex.EncodeToString(id)
	}
	for id := range spans {
		lineages = append(lineages, lineage([]byte(id)))
	}
	return lineages, r.received.String()
}

func TestTracesFollowACallerThroughRecallAndHoldNoContent(t *testing.T) {
	t.Parallel()
	const (
		overGRPC, overHTTP, unsampled = "1111111111111111", "2222222222222222", "3333333333333333"
		recall                        = " > carryover.v1.RecallService/Recall"
	)
	for _, protocol := range []string{"http/protobuf", "grpc"} {
		t.Run(protocol, func(t *testing.T) {
			t.Parallel()
			embedtest.Encoder(t)
			var spans receiver
			key := "the-operator-key-of-zanzibar"
			server := testbin.NewEnv(t).With("CARRYOVER_ADMIN_KEY="+key, "OTEL_EXPORTER_OTLP_ENDPOINT="+spans.listen(t, protocol),
				"OTEL_EXPORTER_OTLP_PROTOCOL="+protocol, "OTEL_SERVICE_NAME=memory-of-the-test").Serve(t)
			server.Output(t, words("append --user zanzibar --conversation zanzibar --wait", "I live in Zanzibar.")...)
			assertFails(t, server.Run(t, words("facts show --user zanzibar zanzibar")...), exitFailed)

			c, err := client.New(server.GRPCAddr, key)
			require.NoError(t, err)
			defer c.Close()
			for parent, flags := range map[string]string{overGRPC: "01", unsampled: "00"} {
				ctx := metadata.AppendToOutgoingContext(t.Context(), "traceparent", "00-"+parent+parent+"-"+parent+"-"+flags)
				_, err = c.Recall(ctx, &pb.RecallRequest{User: "zanzibar", Query: "Zanzibar"})
				require.NoError(t, err)
			}
			request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://"+server.HTTPAddr+"/v1/recall", strings.NewReader(`{"user": "zanzibar", "query": "Zanzibar?"}`))
			require.NoError(t, err)
			request.Header = http.Header{"Authorization": {"Bearer " + key}, "Traceparent": {"00-" + overHTTP + overHTTP + "-" + overHTTP + "-01"}}
			response, err := http.DefaultClient.Do(request)
			require.NoError(t, err)
			require.NoError(t, response.Body.Close())
			require.NoError(t, server.Stop())

			lineages, everything := spans.lineages()
			assert.Subset(t, lineages, []string{
				overGRPC + recall + " > model embedding", overGRPC + recall + " > stage rank", overGRPC + recall + " > stage pack",
				overHTTP + " > HTTP /v1/" + recall + " > stage embed", " > embed_events > model embedding", " > digest",
			})
			assert.NotContains(t, lineages, unsampled+recall)
			assert.Contains(t, everything, "memory-of-the-test")
			assert.Contains(t, everything, "FACT_NOT_FOUND")
			assert.NotContains(t, strings.ToLower(everything), "zanzibar")
		})
	}
}

func TestTracingIsOffUnlessAskedFor(t *testing.T) {
	t.Parallel()
	var spans receiver
	endpoint := "OTEL_EXPORTER_OTLP_ENDPOINT=" + spans.listen(t, "http/protobuf")
	for _, variables := range [][]string{{"OTEL_EXPORTER_OTLP_ENDPOINT="}, {endpoint, "OTEL_SDK_DISABLED=true"}, {endpoint, "OTEL_TRACES_EXPORTER=none"}} {
		server := testbin.NewEnv(t).With(variables...).Serve(t, "--model", "none")
		server.Output(t, "status")
		require.NoError(t, server.Stop())
		assert.NotContains(t, server.Logs(), "traces")
	}
	lineages, _ := spans.lineages()
	assert.Empty(t, lineages)
	for _, variable := range []string{"OTEL_TRACES_EXPORTER=zipkin", "OTEL_EXPORTER_OTLP_ENDPOINT=127.0.0.1:0", "OTEL_EXPORTER_OTLP_PROTOCOL=thrift"} {
		name, _, _ := strings.Cut(variable, "=")
		assertFails(t, testbin.NewEnv(t).With(endpoint, variable).Run(t, "worker"), exitFailed, name)
	}
}
