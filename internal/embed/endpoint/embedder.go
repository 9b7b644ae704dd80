package endpoint

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"
)

const (
	embeddingBatch = 32    // the most that Text Embeddings Inference takes by default
	maxWidth       = 16000 // the most that pgvector stores
	probe          = "hello"
	probeTurns     = 3 // enough that an endpoint which fails at random seldom seems to mind a text
)

// An Embedder calls an OpenAI-compatible /embeddings. It is safe for concurrent use.
type Embedder struct {
	*client
	model  string
	width  int
	tokens atomic.Int64
}

// OpenEmbedder embeds one word, to check the endpoint and learn the width of its vectors.
func OpenEmbedder(ctx context.Context, config Config) (*Embedder, error) {
	c, err := newClient(config, embeddingAPI)
	if err != nil {
		return nil, err
	}
	e := &Embedder{client: c, model: config.Model}
	vectors, err := e.request(ctx, maxAttempts, []string{probe})
	if err != nil {
		c.http.CloseIdleConnections()
		return nil, err
	}
	e.width = len(vectors[0])
	return e, nil
}

// ID names the space of the vectors. It leaves out the URL, so that an endpoint can move.
func (e *Embedder) ID() string { return fmt.Sprintf("endpoint-%s-%d", e.model, e.width) }

// IsDefault is false, because nothing shows which weights an endpoint runs.
func (*Embedder) IsDefault() bool { return false }

// Tokens counts those that the endpoint says it has read.
func (e *Embedder) Tokens() int64 { return e.tokens.Load() }

// Embed returns a unit vector for each text, or for as much of it as the endpoint takes.
// A text that it refuses while it takes others gets a vector that is close to no other.
func (e *Embedder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	attempts := maxAttempts
	return inBatches(texts, embeddingBatch, 0, func(batch []string, _ int) ([][]float32, error) {
		vectors, err := e.request(ctx, attempts, batch)
		if errors.As(err, new(breakdown)) {
			attempts = 1 // the search for one bad text takes many requests, which waiting would not mend
			return e.besideProbe(ctx, batch, err)
		}
		return vectors, err
	}, func(text string, _ error) ([]float32, error) {
		if _, err := e.request(ctx, maxAttempts, []string{probe}); err != nil {
			return nil, err
		}
		return e.standIn(text)
	})
}

// besideProbe sends a batch that broke down again, in turns with a harmless word.
// If the word always passes and the batch never does, the batch is rejected.
func (e *Embedder) besideProbe(ctx context.Context, batch []string, cause error) ([][]float32, error) {
	for range probeTurns {
		if _, err := e.request(ctx, 1, []string{probe}); err != nil {
			return nil, err
		}
		if vectors, err := e.request(ctx, 1, batch); !errors.As(err, new(breakdown)) {
			return vectors, err
		}
	}
	return nil, rejection{cause}
}

// standIn is a random direction, the same for the same text, so that work behind a refused text can go on.
func (e *Embedder) standIn(text string) ([]float32, error) {
	random, values := rand.New(rand.NewPCG(xxhash.Sum64String(text), 0)), make([]*float64, e.width)
	for i := range values {
		values[i] = new(random.NormFloat64())
	}
	return e.unit(values)
}

type embedding struct {
	Index  int        `json:"index"`
	Values []*float64 `json:"embedding"` // some servers write NaN as null
}

func (e *Embedder) request(ctx context.Context, attempts int, texts []string) ([][]float32, error) {
	var response struct {
		Data  []embedding `json:"data"`
		Usage struct {
			Tokens int64 `json:"prompt_tokens"`
		} `json:"usage"`
	}
	if err := e.post(ctx, attempts, map[string]any{"model": e.model, "input": texts}, &response); err != nil {
		return nil, err
	}
	e.tokens.Add(max(response.Usage.Tokens, 0))
	data, err := byIndex(e.client, response.Data, len(texts), func(d embedding) int { return d.Index })
	if err != nil {
		return nil, err
	}
	vectors := make([][]float32, len(data))
	for i, d := range data {
		if vectors[i], err = e.unit(d.Values); err != nil {
			return nil, err
		}
	}
	return vectors, nil
}

func (e *Embedder) unit(values []*float64) ([]float32, error) {
	switch width := len(values); {
	case e.width != 0 && width != e.width:
		return nil, e.errorf("gave a vector of %d values, after %d at the start: restart if its model has changed", width, e.width)
	case width > maxWidth:
		return nil, e.errorf("gave a vector of %d values, and the limit is %d", width, maxWidth)
	}
	var squares float64
	for _, v := range values {
		if v == nil {
			return nil, rejection{e.errorf("gave a vector with a value that is not a number")}
		}
		squares += *v * *v
	}
	if squares == 0 || math.IsInf(squares, 0) {
		return nil, rejection{e.errorf("gave a vector with no direction")}
	}
	vector, length := make([]float32, len(values)), math.Sqrt(squares)
	for i, v := range values {
		vector[i] = float32(*v / length)
	}
	return vector, nil
}
