package app

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/carryover-memory/carryover/memory"
)

const (
	// embedPatience is how long a caller waits for a vector that it can do without.
	embedPatience = 5 * time.Second
	// silenceMemory is how long other callers are then spared the same wait.
	silenceMemory = 10 * time.Second
)

// silence remembers for a while that a model did not answer in time.
type silence struct{ until atomic.Int64 }

func (s *silence) note()       { s.until.Store(time.Now().Add(silenceMemory).UnixNano()) }
func (s *silence) lasts() bool { return time.Now().UnixNano() < s.until.Load() }

// fallible is an embedder whose every failure is an outage. A revoked key is no more the
// fault of a recall or a digest than a broken connection is, and they go on or wait alike.
type fallible struct {
	Embedder
	log         *slog.Logger
	silence     silence
	lastFailure atomic.Pointer[error] // nil since the last success
}

func (f *fallible) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	vectors, err := f.Embedder.Embed(ctx, texts)
	switch {
	case err == nil:
		f.lastFailure.Store(nil)
	case ctx.Err() == nil:
		if !errors.Is(err, memory.ErrUnavailable) {
			err = memory.Errorf(memory.ErrUnavailable, "MODEL_UNAVAILABLE", "%v", err)
		}
		f.lastFailure.Store(&err)
	}
	return vectors, err
}

// condition is the state to report: a model that has loaded is unavailable while its calls fail.
func (m model) condition() (state ModelState, problem string) {
	if m.embedder != nil {
		if failure := m.embedder.lastFailure.Load(); failure != nil {
			return ModelUnavailable, (*failure).Error()
		}
	}
	return m.state, m.problem
}

// promptly returns a text's vector, or nil if it cannot be had soon. It fails only if ctx ends.
func (f *fallible) promptly(ctx context.Context, text string) ([]float32, error) {
	if f.silence.lasts() {
		return nil, nil
	}
	brief, cancel := context.WithTimeout(ctx, embedPatience)
	defer cancel()
	vectors, err := f.Embed(brief, []string{text})
	switch {
	case err == nil:
		return vectors[0], nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case brief.Err() != nil:
		f.silence.note()
	}
	f.log.WarnContext(ctx, "a call went on without the embedding model", "error", err)
	return nil, nil
}
