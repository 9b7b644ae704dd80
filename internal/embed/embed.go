// Package embed turns text into vectors, and scores texts against a query, with BERT
// models that run in this process.
package embed

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"strings"
	"sync/atomic"

	"github.com/carryover-memory/carryover/internal/embed/bert"
	"github.com/carryover-memory/carryover/internal/embed/kernel"
)

// An Encoder is a loaded model. It is safe for concurrent use.
type Encoder struct {
	spec
	network
	tokens   atomic.Int64
	checksum string // of the weights
}

// Open loads a model from a folder, or by its name on Hugging Face. If it has to
// download the model it reports its progress to log, which may be nil.
func Open(ctx context.Context, model string, log *slog.Logger, options ...Option) (*Encoder, error) {
	e, err := open(ctx, model, log, options)
	if err != nil {
		return nil, fmt.Errorf("embedding model %q: %w", model, err)
	}
	return e, nil
}

func open(ctx context.Context, model string, log *slog.Logger, options []Option) (*Encoder, error) {
	set, s, file, err := fetch(ctx, model, log, options, readSpec)
	if err != nil {
		return nil, err
	}
	e := &Encoder{spec: s, checksum: file.SHA256}
	if e.IsDefault() { // a folder may have left out the file that says so
		e.maxTokens = cmp.Or(e.maxTokens, defaultMaxTokens)
	}
	e.maxTokens = min(cmp.Or(e.maxTokens, s.config.Positions), s.config.Positions)
	if e.maxTokens < 3 {
		return nil, fmt.Errorf("its limit of %d tokens leaves no room for text", e.maxTokens)
	}
	alike := func(a, b []float32) bool { return dot(a, b) >= minProbeCosine }
	if err := load(ctx, &e.network, file, s.config, set, e.Embed, alike); err != nil {
		return nil, err
	}
	set.log.DebugContext(ctx, "loaded the model", "model", model, "id", e.ID(), "kernels", set.kernels.Name, "precision", e.precision)
	return e, nil
}

// ID names the space of the model's vectors: only those with the same ID can be
// compared. It depends on the weights and the pooling, not on where they came from.
func (e *Encoder) ID() string { return fmt.Sprintf("bert-%s-%s", e.pooling, e.checksum[:16]) }

// IsDefault reports whether the weights are those of DefaultModel.
func (e *Encoder) IsDefault() bool { return e.checksum == defaultWeights }

// Embed returns a unit vector for each text, of which it reads only as many tokens
// as the model takes. A vector does not depend on the other texts of the call. The
// work is done on the calling goroutine, and stops between texts if ctx ends.
func (e *Encoder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	return run(ctx, &e.network, texts,
		func(text string) bert.Sequence {
			ids := e.tokenize(text)
			e.tokens.Add(int64(len(ids)))
			return bert.Sequence{IDs: ids}
		},
		func(_ *bert.Model, states kernel.Matrix) ([]float32, error) { return e.pooling.pool(states) })
}

// Tokens counts those that the model has read.
func (e *Encoder) Tokens() int64 { return e.tokens.Load() }

func (e *Encoder) tokenize(text string) []int32 {
	if e.lowercase {
		text = strings.ToLower(text)
	}
	return e.tokenizer.Encode(text, e.maxTokens)
}
