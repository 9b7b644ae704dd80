package endpoint_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/embed/endpoint"
	"github.com/carryover-memory/carryover/internal/embed/endpoint/endpointtest"
	"github.com/carryover-memory/carryover/internal/testenv"
	"github.com/carryover-memory/carryover/memory"
)

type fault = endpointtest.Fault

const key, private = "key-of-the-test", "my diagnosis"

func open(t *testing.T, width int) (*endpointtest.Server, *endpoint.Embedder, *endpoint.Reranker) {
	t.Helper()
	server := endpointtest.New(t, width)
	config := endpoint.Config{URL: server.URL, Model: "words", APIKey: key}
	e, err := endpoint.OpenEmbedder(t.Context(), config)
	require.NoError(t, err)
	r, err := endpoint.OpenReranker(t.Context(), config)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, errors.Join(e.Close(), r.Close())) })
	return server, e, r
}

func assertEmbeds(t *testing.T, text string, got []float32) {
	t.Helper()
	var product, squares float64
	for i, v := range endpointtest.Vector("words", text, len(got)) {
		product, squares = product+float64(v*got[i]), squares+float64(v*v)
	}
	assert.InDelta(t, 1, product/math.Sqrt(squares), 1e-5)
}

func TestAnswersFollowTheOrderOfTheTexts(t *testing.T) {
	var texts []string
	for i := range 130 {
		texts = append(texts, fmt.Sprint("note ", i))
	}
	for _, width := range []int{3, 4096} {
		server, e, r := open(t, width)
		assert.Equal(t, fmt.Sprint("endpoint-words-", width), e.ID())
		assert.False(t, e.IsDefault())
		vectors, err := e.Embed(t.Context(), texts[:40])
		require.NoError(t, err)
		assert.EqualValues(t, 1+2*40, e.Tokens(), "the probe, and two for each text")
		for i, text := range texts[:40] {
			require.Len(t, vectors[i], width)
			assertEmbeds(t, text, vectors[i])
		}

		scores, err := r.Score(t.Context(), "note 117", texts)
		require.NoError(t, err)
		want := slices.Repeat([]float32{0.5}, len(texts))
		want[117] = 1
		assert.Equal(t, want, scores)
		assert.Len(t, server.Requests(), 6, "one to open and two batches, for each")
		assert.Equal(t, key, server.Requests()[5].Key)
	}
}

func TestTextsAreMadeFitToSend(t *testing.T) {
	server, e, _ := open(t, 8)
	_, err := e.Embed(t.Context(), []string{"", "a\x00b\xed\xa0\xbd", "x" + strings.Repeat("🙂", 1<<18)})
	require.NoError(t, err)
	assert.Equal(t, []string{"-", "a b", "x" + strings.Repeat("🙂", 1999)}, server.Requests()[2].Texts)
}

func TestALongTextCostsOnlyItsOwnTail(t *testing.T) {
	for _, refusal := range []fault{{Status: 400}, {Status: 413}, {Status: 500, Body: "input (992 tokens) is too large to process"}} {
		server, e, r := open(t, 16)
		server.Inject(func(request endpointtest.Request) *fault {
			if slices.ContainsFunc(request.Texts, func(text string) bool { return len(request.Query+text) > 500 }) {
				return &refusal
			}
			return nil
		})
		long, middling := strings.Repeat("tea ", 1000)+"milk", strings.Repeat("a ", 200)+"end"
		vectors, err := e.Embed(t.Context(), []string{"one", long, middling})
		require.NoError(t, err)
		for i, text := range []string{"one", "tea", middling} {
			assertEmbeds(t, text, vectors[i])
		}

		scores, err := r.Score(t.Context(), long, []string{"milk", "tea"})
		require.NoError(t, err)
		assert.Greater(t, scores[1], scores[0])
	}
}

func TestFailures(t *testing.T) {
	vector := func(values string) fault {
		return fault{Status: 200, Body: `{"data": [{"index": 0, "embedding": [1, 1]}, {"index": 1, "embedding": [` + values + `]}]}`}
	}
	for want, c := range map[string]struct {
		fault       fault
		requests    int
		unavailable bool
	}{
		"503 Service Unavailable":   {fault{Status: 503, Body: private}, 3, true},
		"broke the connection":      {fault{}, 3, true},
		"429 Too Many Requests":     {fault{Status: 429, Header: http.Header{"Retry-After": {"3600"}}}, 1, true},
		"check --embedding-api-key": {fault{Status: 401, Body: key}, 1, false},
		"and --model":               {fault{Status: 404}, 1, false},
		"even for a short text":     {fault{Status: 400, Body: private}, 3, false},
		"redirects are not":         {fault{Status: 307, Header: http.Header{"Location": {"/v1/rerank"}}}, 1, false},
		"did not answer in the":     {fault{Status: 200, Body: private}, 1, false},
		"0 results for 2 texts":     {fault{Status: 200, Body: "{}"}, 1, false},
		"no result for text 2":      {fault{Status: 200, Body: `{"data": [{"index": 0}, {"index": 0}]}`}, 1, false},
		"3 values, after 2":         {vector("1, 2, 3"), 1, false},
		"JSON of /embeddings":       {vector("1, NaN"), 1, false},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			server, e, _ := open(t, 2)
			server.Fail(c.fault)
			_, err := e.Embed(t.Context(), []string{private, "tea"})
			require.ErrorContains(t, err, want)
			assert.Equal(t, c.unavailable, errors.Is(err, memory.ErrUnavailable))
			assert.NotContains(t, err.Error(), private)
			assert.NotContains(t, err.Error(), key)
			assert.Len(t, server.Requests()[2:], c.requests)
		})
	}
}

func TestARetryWaitsAsLongAsItIsTold(t *testing.T) {
	t.Parallel()
	server, e, _ := open(t, 2)
	server.FailNext(fault{Status: 429, Header: http.Header{"Retry-After": {"0.5"}}})
	start := time.Now()
	_, err := e.Embed(t.Context(), []string{"tea"})
	require.NoError(t, err)
	assert.GreaterOrEqual(t, time.Since(start), 500*time.Millisecond)

	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
	defer cancel()
	server.FailNext(fault{Status: 503, Header: http.Header{"Retry-After": {time.Now().Add(15 * time.Second).UTC().Format(http.TimeFormat)}}})
	_, err = e.Embed(ctx, []string{"tea"})
	require.ErrorIs(t, err, memory.ErrUnavailable, "the wait would outlast the caller")
}

func TestASilentEndpoint(t *testing.T) {
	server, e, _ := open(t, 2)
	server.Pause()
	_, err := endpoint.OpenEmbedder(t.Context(), endpoint.Config{URL: server.URL, Model: "words", Timeout: 20 * time.Millisecond})
	require.ErrorIs(t, err, memory.ErrUnavailable)
	require.ErrorContains(t, err, "within 20ms")

	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	_, err = e.Embed(ctx, []string{"tea"})
	require.ErrorIs(t, err, context.DeadlineExceeded)

	server.Resume()
	_, err = e.Embed(t.Context(), []string{"tea"})
	require.NoError(t, err)
}

func TestAnEndpointThatIsDown(t *testing.T) {
	t.Parallel()
	_, err := endpoint.OpenReranker(t.Context(), endpoint.Config{URL: "http://" + testenv.ReserveAddr(t), Model: "words"})
	require.ErrorIs(t, err, memory.ErrUnavailable)
}

func TestLogitsAreScaledFromThenOn(t *testing.T) {
	server, _, r := open(t, 2)
	server.FailNext(
		fault{Status: 200, Body: `{"results": [{"index": 1, "relevance_score": 0}, {"index": 0, "relevance_score": -2}]}`},
		fault{Status: 200, Body: `{"results": [{"index": 0, "relevance_score": 0}]}`},
		fault{Status: 200, Body: `{"results": [{"index": 0, "score": 1}]}`})
	for _, want := range [][]float32{{0.1192, 0.5}, {0.5}} {
		scores, err := r.Score(t.Context(), "tea", make([]string, len(want)))
		require.NoError(t, err)
		assert.InDeltaSlice(t, want, scores, 1e-4)
	}
	_, err := r.Score(t.Context(), "tea", []string{"tea"})
	require.ErrorContains(t, err, "no relevance_score")
}

func TestOnlyTheConfigIsUsed(t *testing.T) {
	server := endpointtest.New(t, 2)
	t.Setenv("OPENAI_API_KEY", key)
	e, err := endpoint.OpenEmbedder(t.Context(), endpoint.Config{URL: server.URL + "/embeddings/", Model: "words"})
	require.NoError(t, err)
	require.NoError(t, e.Close())
	assert.Empty(t, server.Requests()[0].Key)

	for want, config := range map[string]endpoint.Config{
		"an http or https URL": {URL: strings.TrimPrefix(server.URL, "http://"), Model: "words"},
		"no user, password":    {URL: server.URL + "?key=" + key, Model: "words"},
		"needs --model":        {URL: server.URL},
		"a line break":         {URL: server.URL, Model: "words", APIKey: key + "\n"},
		"cannot be negative":   {URL: server.URL, Model: "words", Timeout: -1},
	} {
		_, err := endpoint.OpenEmbedder(t.Context(), config)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), key)
		assert.Equal(t, err, config.CheckEmbedding())
	}
}
