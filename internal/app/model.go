package app

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/carryover-memory/carryover/internal/embed"
	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/control"
	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/internal/store/semantic"
	"github.com/carryover-memory/carryover/internal/store/working"
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy"
)

// Embedder turns texts into unit vectors.
type Embedder interface {
	// ID names the vector space. Vectors of different spaces are never compared.
	ID() string
	// IsDefault reports whether this is the model that the built-in extractor was trained with.
	IsDefault() bool
	Embed(ctx context.Context, texts []string) ([][]float32, error)
}

// ModelState is how loading the embedding model went.
type ModelState string

// The states of the model. In all but ModelReady, recall is by words alone.
const (
	ModelLoading     ModelState = "loading"
	ModelReady       ModelState = "ready"
	ModelUnavailable ModelState = "unavailable"
	ModelDisabled    ModelState = "disabled"
)

// model is the embedding model as it stands at one moment.
type model struct {
	embedder *fallible // nil unless it is ready
	id       string
	remote   bool                // it is behind an endpoint
	queries  *semaphore.Weighted // bounds the texts that are embedded here for callers
	state    ModelState
	problem  string
}

type modelHolder struct{ current atomic.Pointer[model] }

func (h *modelHolder) get() model {
	if m := h.current.Load(); m != nil {
		return *m
	}
	return model{state: ModelLoading}
}

// UseModel starts using an embedder. Whatever has no vector from it is embedded in the background.
func (a *App) UseModel(ctx context.Context, embedder Embedder) error {
	var former string
	err := a.db.Write(ctx, func(tx store.Tx) (err error) {
		if former, err = control.SwitchModel(ctx, tx, embedder.ID()); err != nil || former == embedder.ID() {
			return err
		}
		if err := episodic.ReembedAll(ctx, tx); err != nil {
			return err
		}
		if err := working.ReembedDocuments(ctx, tx, embedder.ID()); err != nil {
			return err
		}
		return semantic.ReembedAll(ctx, tx, embedder.ID())
	})
	if err != nil {
		return err
	}
	if former != "" && former != embedder.ID() {
		a.log.WarnContext(ctx, "THE EMBEDDING MODEL HAS CHANGED: everything is embedded again, and every other replica and worker needs this model too", "from", former, "to", embedder.ID())
	}
	_, local := embedder.(*embed.Encoder)
	a.model.current.Store(&model{
		embedder: &fallible{Embedder: observedEmbedder{embedder, a.telemetry}, log: a.log}, id: embedder.ID(), state: ModelReady,
		remote: !local, queries: semaphore.NewWeighted(int64(a.cores.count)),
	})
	a.wake()
	return nil
}

// DoWithoutModel carries on by words and rules alone. A nil cause means that no model is wanted.
func (a *App) DoWithoutModel(cause error) {
	without := &model{state: ModelDisabled}
	if cause != nil {
		without = &model{state: ModelUnavailable, problem: cause.Error()}
	}
	a.model.current.Store(without)
	a.wake()
}

// inUse reports whether this is the model that the database is being embedded with. While
// replicas change models, one that still has the old leaves the background work to the others.
func (m model) inUse(ctx context.Context, tx store.Tx) (bool, error) {
	if m.embedder == nil {
		return false, nil
	}
	recorded, err := control.Model(ctx, tx)
	return recorded == m.id, err
}

// embedOne embeds a text that a caller is waiting on. It gives no vector if there is no model, or it is failing.
func (m model) embedOne(ctx context.Context, text string) (semantic.Embedding, error) {
	leave, err := m.takeTurn(ctx, text)
	if err != nil {
		return semantic.Embedding{}, err
	}
	defer leave()
	vector, err := m.vectorOf(ctx, text)
	if vector == nil {
		return semantic.Embedding{}, err
	}
	return semantic.Embedding{Model: m.id, Vector: vector}, nil
}

func (m model) embeds(text string) bool { return m.embedder != nil && strings.TrimSpace(text) != "" }

// takeTurn waits for a core to embed a text on. More at once would finish no sooner, and would hold up every step of every other call.
func (m model) takeTurn(ctx context.Context, text string) (leave func(), err error) {
	if m.remote || !m.embeds(text) {
		return func() {}, nil
	}
	if err := m.queries.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	return func() { m.queries.Release(1) }, nil
}

func (m model) vectorOf(ctx context.Context, text string) ([]float32, error) {
	if !m.embeds(text) {
		return nil, nil
	}
	return m.embedder.promptly(ctx, text)
}

// unlessOutage drops the error of a model that is down or slow, for a caller that leaves its vectors to the background.
func unlessOutage(ctx context.Context, err error) error {
	if errors.Is(err, memory.ErrUnavailable) || errors.Is(err, context.DeadlineExceeded) {
		return ctx.Err()
	}
	return err
}

// embedAll spreads background embedding over the cores.
func (a *App) embedAll(ctx context.Context, m model, texts []string) ([][]float32, error) {
	return spread(ctx, a.cores, batching{size: 8, yields: !m.remote}, texts, m.embedder.Embed)
}

// memo embeds each text once, because a sentence that is classified often becomes a fact word for word.
type memo struct {
	app     *App
	model   model
	vectors map[string][]float32
}

func (a *App) newMemo() *memo {
	return &memo{app: a, model: a.model.get(), vectors: map[string][]float32{}}
}

func (m *memo) embed(ctx context.Context, texts []string) ([][]float32, error) {
	missing := slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return m.vectors[text] != nil })
	slices.Sort(missing)
	missing = slices.Compact(missing)
	vectors, err := m.app.embedAll(ctx, m.model, missing)
	if err != nil {
		return nil, err
	}
	for i, text := range missing {
		m.vectors[text] = vectors[i]
	}
	return mapSlice(texts, func(text string) []float32 { return m.vectors[text] }), nil
}

// forClassifier is nil unless the model is the one that the classifier was trained with.
func (m *memo) forClassifier() writepolicy.EmbedFunc {
	if m.model.embedder == nil || !m.model.embedder.IsDefault() {
		return nil
	}
	return m.embed
}

// offers gives each candidate that may be stored its vector.
func (m *memo) offers(ctx context.Context, candidates []writepolicy.Candidate) ([]offer, error) {
	var texts []string
	for _, c := range candidates {
		if c.Outcome != memory.OutcomeReject && m.model.embedder != nil {
			texts = append(texts, c.Fact.Text)
		}
	}
	_, err := m.embed(ctx, texts)
	return mapSlice(candidates, func(c writepolicy.Candidate) offer {
		return offer{Candidate: c, embedding: semantic.Embedding{Model: m.model.id, Vector: m.vectors[c.Fact.Text]}}
	}), err
}
