package app

import (
	"context"
	"strings"

	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/internal/store/pending"
	"github.com/carryover-memory/carryover/internal/telemetry"
)

// Telemetry is where the App, and whatever serves it, records what it does.
func (a *App) Telemetry() *telemetry.Telemetry { return a.telemetry }

// observe has the App's state and its background work show in its telemetry.
func (a *App) observe() {
	a.telemetry.WatchVitals(a.vitals)
	a.telemetry.WatchBacklog(a.measureBacklog)
	for _, l := range a.lanes {
		work, do := strings.ToLower(strings.ReplaceAll(l.name, " ", "_")), l.do
		l.do = func(ctx context.Context, ref episodic.Ref) error {
			return a.telemetry.Work(ctx, work, func(ctx context.Context) error { return do(ctx, ref) })
		}
	}
	if a.reranker != nil {
		a.reranker = observedReranker{a.reranker, a.telemetry}
	}
}

func (a *App) vitals() telemetry.Vitals {
	model := a.model.get()
	state, _ := model.condition()
	vitals := telemetry.Vitals{ModelState: string(state), Pools: a.db.Pools()}
	if model.embedder != nil {
		vitals.EmbeddedTokens = tokensReadBy(model.embedder.Embedder)
	}
	a.residents.mu.Lock()
	defer a.residents.mu.Unlock()
	vitals.Indexes, vitals.IndexBytes, vitals.IndexLimitBytes = len(a.residents.byScope), a.residents.used, a.residents.limit
	vitals.IndexEvictions = a.residents.evictions
	return vitals
}

func (a *App) measureBacklog(ctx context.Context) (telemetry.Backlog, error) {
	work, err := pending.Read(ctx, a.db.Direct())
	backlog := telemetry.Backlog{
		Waiting:  map[string]telemetry.Waiting{"digest": telemetry.Waiting(work.Digestion)},
		Erasures: work.Erasures, Retrying: work.Retrying, Failed: work.Failed, Cancelled: work.Cancelled,
	}
	if a.model.get().state != ModelDisabled { // or else nothing is meant to have a vector
		backlog.Waiting["embed_events"] = telemetry.Waiting(work.Embedding)
		backlog.Waiting["embed_facts"] = telemetry.Waiting(work.Facts)
		backlog.Waiting["embed_documents"] = telemetry.Waiting(work.Documents)
	}
	return backlog, err
}

type observedEmbedder struct {
	Embedder
	telemetry *telemetry.Telemetry
}

func (e observedEmbedder) Embed(ctx context.Context, texts []string) (vectors [][]float32, err error) {
	err = e.telemetry.Call(ctx, telemetry.Embedding, len(texts), func(ctx context.Context) (err error) {
		vectors, err = e.Embedder.Embed(ctx, texts)
		return err
	})
	return vectors, err
}

func (e observedEmbedder) Tokens() int64 { return tokensReadBy(e.Embedder) }

func tokensReadBy(e Embedder) int64 {
	if counter, ok := e.(interface{ Tokens() int64 }); ok {
		return counter.Tokens()
	}
	return 0
}

type observedReranker struct {
	Reranker
	telemetry *telemetry.Telemetry
}

func (r observedReranker) Score(ctx context.Context, query string, texts []string) (scores []float32, err error) {
	err = r.telemetry.Call(ctx, telemetry.Reranker, len(texts), func(ctx context.Context) (err error) {
		scores, err = r.Reranker.Score(ctx, query, texts)
		return err
	})
	return scores, err
}
