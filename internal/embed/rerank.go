package embed

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"

	"github.com/carryover-memory/carryover/internal/embed/bert"
	"github.com/carryover-memory/carryover/internal/embed/kernel"
)

// A Reranker is a loaded cross-encoder, which reads a query and a text together. It
// is safe for concurrent use.
type Reranker struct {
	spec
	network
}

// OpenReranker loads a cross-encoder as Open loads an embedding model.
func OpenReranker(ctx context.Context, model string, log *slog.Logger, options ...Option) (*Reranker, error) {
	r, err := openReranker(ctx, model, log, options)
	if err != nil {
		return nil, fmt.Errorf("reranker %q: %w", model, err)
	}
	return r, nil
}

func openReranker(ctx context.Context, model string, log *slog.Logger, options []Option) (*Reranker, error) {
	set, s, file, err := fetch(ctx, model, log, options, readRerankerSpec)
	if err != nil {
		return nil, err
	}
	r := &Reranker{spec: s}
	answer := func(ctx context.Context, texts []string) ([]float64, error) {
		return r.logits(ctx, "Where does my sister work?", texts)
	}
	alike := func(a, b float64) bool { return math.Abs(a-b) <= maxProbeDrift }
	if err := load(ctx, &r.network, file, s.config, set, answer, alike); err != nil {
		return nil, err
	}
	set.log.DebugContext(ctx, "loaded the reranker", "model", model, "kernels", set.kernels.Name, "precision", r.precision)
	return r, nil
}

// Score says how well each text answers the query, from 0 to 1: the sigmoid of the
// model's logit. A pair that is too long loses the end of its longer part. A score
// does not depend on the other texts, and the work is done as Encoder.Embed does it.
func (r *Reranker) Score(ctx context.Context, query string, texts []string) ([]float32, error) {
	logits, err := r.logits(ctx, query, texts)
	if err != nil {
		return nil, err
	}
	scores := make([]float32, len(logits))
	for i, logit := range logits {
		scores[i] = float32(1 / (1 + math.Exp(-logit)))
	}
	return scores, nil
}

func (r *Reranker) logits(ctx context.Context, query string, texts []string) ([]float64, error) {
	return run(ctx, &r.network, texts, r.pairWith(query), func(model *bert.Model, states kernel.Matrix) (float64, error) {
		logit := model.Logit(states)
		if math.IsNaN(logit) {
			return 0, errors.New("the reranker gave a score that is not a number: its weights are damaged")
		}
		return logit, nil
	})
}

func (r *Reranker) pairWith(query string) func(text string) bert.Sequence {
	pair := r.tokenizer.PairWith(query, r.maxTokens)
	return func(text string) (s bert.Sequence) {
		s.IDs, s.Second = pair(text)
		return s
	}
}
