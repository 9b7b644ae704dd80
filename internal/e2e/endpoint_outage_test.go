package e2e

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/embed/endpoint/endpointtest"
	"github.com/carryover-memory/carryover/internal/llm/llmtest"
	"github.com/carryover-memory/carryover/internal/testbin"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func TestEndpointsThatAreDownShowTheirCauseAndTheWorkEndsWhenTheyReturn(t *testing.T) {
	t.Parallel()
	eachDatabase(t, func(t *testing.T, flags ...string) {
		var up atomic.Bool
		model := llmtest.New(t, func(r llmtest.Request) llmtest.Reply {
			if !up.Load() {
				return llmtest.Reply{Status: http.StatusInternalServerError, Header: http.Header{"Retry-After-Ms": {"1"}}}
			}
			return llmtest.Reply{Facts: []llmtest.Fact{r.Cite("I keep bees")}}
		})
		embedder := endpointtest.New(t, 64)
		s := testbin.Start(t, append(flags, "--embedding-url", embedder.URL, "--model", "words", "--llm-url", model.URL, "--llm-model", "scripted")...)
		shows := func(want string, command ...string) {
			t.Helper()
			require.Eventually(t, func() bool { return strings.Contains(s.Output(t, command...), want) }, time.Minute, 200*time.Millisecond, want)
		}
		must(connect(t, s, s.AdminKey).SetPolicy(t.Context(), &pb.SetPolicyRequest{Yaml: "extractor: llm"}))
		embedder.Fail(endpointtest.Fault{Status: http.StatusUnauthorized})
		s.Output(t, "append", "--user", "ada", "--conversation", "c", "I keep bees.")
		shows("answered 500", "digests", "backlog")
		shows("check --embedding-api-key", "status")
		shows("I keep bees.", "recall", "--user", "ada", "bees")

		up.Store(true)
		embedder.Inject(nil)
		shows("I keep bees", "facts", "list", "--user", "ada")
		c := connect(t, s, s.AdminKey)
		require.Eventually(t, func() bool { return hasVector(t, c, "I keep bees") }, time.Minute, 20*time.Millisecond)
		assert.NotContains(t, s.Output(t, "status"), "--embedding-api-key")
	})
}
