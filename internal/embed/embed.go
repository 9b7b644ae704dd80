// Package embed turns text into vectors, with a BERT sentence encoder that runs in
// this process.
package embed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"

	"github.com/carryover-memory/carryover/internal/embed/bert"
	"github.com/carryover-memory/carryover/internal/embed/kernel"
	"github.com/carryover-memory/carryover/internal/embed/safetensors"
)

// passTokens is how many tokens of short texts share one pass through the model.
// More would gain no speed, and would delay the answer to a cancellation.
const passTokens = 192

var errClosed = errors.New("the embedding model is closed")

// An Encoder is a loaded model. It is safe for concurrent use.
type Encoder struct {
	spec
	checksum string // of the weights

	mu      sync.RWMutex // held for reading during a pass, so that Close cannot free the weights under it
	model   *bert.Model  // nil once closed
	weights *os.File
}

// Open loads a model from a folder, or by its name on Hugging Face. If it has to
// download the model it reports its progress to log, which may be nil.
func Open(ctx context.Context, model string, log *slog.Logger) (*Encoder, error) {
	e, err := open(ctx, model, cmp.Or(log, slog.New(slog.DiscardHandler)), kernel.Supported()[0])
	if err != nil {
		return nil, fmt.Errorf("embedding model %q: %w", model, err)
	}
	return e, nil
}

func open(ctx context.Context, model string, log *slog.Logger, kernels *kernel.Set) (*Encoder, error) {
	from, err := openSource(model, log)
	if err != nil {
		return nil, err
	}
	defer from.Close()
	s, err := readSpec(ctx, from)
	if err != nil {
		return nil, err
	}
	file, err := from.Get(ctx, weightsFile, false)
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
	if e.weights, err = os.Open(file.Path); err != nil {
		return nil, err
	}
	if e.model, err = loadWeights(e.weights, s.config, kernels); err != nil {
		e.weights.Close()
		return nil, fmt.Errorf("%s: %w", weightsFile, err)
	}
	log.DebugContext(ctx, "loaded the model", "model", model, "id", e.ID(), "kernels", kernels.Name)
	return e, nil
}

func loadWeights(f *os.File, config bert.Config, kernels *kernel.Set) (*bert.Model, error) {
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	tensors, err := safetensors.Parse(f, info.Size())
	if err != nil {
		return nil, err
	}
	return bert.Load(config, tensors, kernels)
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
	vectors := make([][]float32, 0, len(texts))
	var pass [][]int32
	tokens := 0
	for i, text := range texts {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		ids := e.tokenize(text)
		pass, tokens = append(pass, ids), tokens+len(ids)
		if tokens < passTokens && i < len(texts)-1 {
			continue
		}
		var err error
		if vectors, err = e.appendVectors(vectors, pass); err != nil {
			return nil, err
		}
		pass, tokens = pass[:0], 0
	}
	return vectors, nil
}

func (e *Encoder) tokenize(text string) []int32 {
	if e.lowercase {
		text = strings.ToLower(text)
	}
	return e.tokenizer.Encode(text, e.maxTokens)
}

func (e *Encoder) appendVectors(vectors [][]float32, sequences [][]int32) ([][]float32, error) {
	e.mu.RLock()
	defer e.mu.RUnlock()
	if e.model == nil {
		return nil, errClosed
	}
	err := e.model.Encode(sequences, func(states kernel.Matrix) error {
		vector, err := e.pooling.pool(states)
		vectors = append(vectors, vector)
		return err
	})
	return vectors, err
}

// Close frees the model. Calls of Embed that have work left return an error.
func (e *Encoder) Close() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.model == nil {
		return nil
	}
	err := errors.Join(e.model.Close(), e.weights.Close())
	e.model = nil
	return err
}
