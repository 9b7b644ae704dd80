package endpoint

import (
	"context"
	"math"
	"slices"
	"sync/atomic"
)

const rerankBatch = 100 // what Cohere bills as one search

// A Reranker calls the /rerank that Cohere, Jina, vLLM and llama.cpp share. It is
// safe for concurrent use.
type Reranker struct {
	*client
	model string
	// logits is set by the first score outside 0 to 1. llama.cpp gives the model's raw
	// output, and the others give its sigmoid.
	logits atomic.Bool
}

// OpenReranker scores a good answer and a bad one, to check the endpoint and learn its scale.
func OpenReranker(ctx context.Context, config Config) (*Reranker, error) {
	c, err := newClient(config, rerankAPI)
	if err != nil {
		return nil, err
	}
	r := &Reranker{client: c, model: config.Model}
	if _, err := r.request(ctx, "What do bees make?", []string{"Bees make honey.", "The train is late."}); err != nil {
		c.http.CloseIdleConnections()
		return nil, err
	}
	return r, nil
}

// Score says how well each text answers the query, from 0 to 1.
func (r *Reranker) Score(ctx context.Context, query string, texts []string) ([]float32, error) {
	scores, err := inBatches(texts, rerankBatch, len(query), func(batch []string, limit int) ([]float32, error) {
		return r.request(ctx, fit(query, limit), batch)
	}, func(_ string, cause error) (float32, error) { return 0, cause })
	if r.logits.Load() {
		for i, logit := range scores {
			scores[i] = float32(1 / (1 + math.Exp(-float64(logit))))
		}
	}
	return scores, err
}

type ranked struct {
	Index int      `json:"index"`
	Score *float32 `json:"relevance_score"`
}

func (r *Reranker) request(ctx context.Context, query string, texts []string) ([]float32, error) {
	var response struct {
		Results []ranked `json:"results"`
	}
	request := map[string]any{"model": r.model, "query": query, "documents": texts, "top_n": len(texts)}
	if err := r.post(ctx, maxAttempts, request, &response); err != nil {
		return nil, err
	}
	results, err := byIndex(r.client, response.Results, len(texts), func(result ranked) int { return result.Index })
	if err != nil {
		return nil, err
	}
	scores := make([]float32, len(results))
	for i, result := range results {
		if result.Score == nil {
			return nil, r.errorf("gave a result with no relevance_score")
		}
		scores[i] = *result.Score
	}
	if slices.Min(scores) < 0 || slices.Max(scores) > 1 {
		r.logits.Store(true)
	}
	return scores, nil
}
