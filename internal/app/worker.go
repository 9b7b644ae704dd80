package app

import (
	"context"
	"runtime"
	"sync"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/control"
	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/internal/store/semantic"
	"github.com/carryover-memory/carryover/memory"
)

const (
	workBatch   = 64
	llmParallel = 4
)

// Work does the background work until ctx ends. Replicas share it through the database.
func (a *App) Work(ctx context.Context) {
	var workers sync.WaitGroup
	for _, l := range a.lanes {
		workers.Go(func() { l.run(ctx, a.log) })
	}
	workers.Go(func() { a.repeat(ctx, "finish erasures", a.finishErasures) })
	workers.Go(func() { a.repeat(ctx, "expire", a.clearExpired) })
	workers.Go(func() { a.repeat(ctx, "clear abandoned restores", a.clearAbandonedRestores) })
	workers.Wait()
}

// wake tells the lanes that there may be new work, which saves waiting for their next poll.
func (a *App) wake() {
	for _, l := range a.lanes {
		nudge(l.woken)
	}
}

// announce tells the lanes and the watchers that a scope has new events.
func (a *App) announce(id store.ScopeID) {
	a.wake()
	a.progress.fire(id)
}

// newLanes keeps the kinds of work apart, so that a slow language model holds up nothing else.
func (a *App) newLanes() []*lane {
	cores := runtime.GOMAXPROCS(0)
	digestBy := func(extractor memory.Origin) task {
		return func(ctx context.Context, ref episodic.Ref) error { return a.digest(ctx, ref, extractor) }
	}
	return []*lane{
		newLane("embed events", cores, a.dueForEmbedding, a.yielding(a.embedEvents)),
		newLane("embed facts", 1, a.scopesWithUnembeddedFacts, a.yielding(a.embedFacts)),
		newLane("digest", cores, a.dueForDigest(true, memory.OriginLLM, memory.OriginSummarizer), a.yielding(digestBy(memory.OriginBuiltin))),
		newLane("digest by LLM", llmParallel, a.dueForDigest(false, memory.OriginLLM), digestBy(memory.OriginLLM)),
		newLane("embed documents", 1, a.scopesWithUnembeddedDocuments, a.yielding(a.embedDocuments)),
	}
}

// yielding has a task make way for recall, unless it mostly waits for an endpoint.
func (a *App) yielding(do task) task {
	return func(ctx context.Context, ref episodic.Ref) error {
		if a.model.get().remote {
			return do(ctx, ref)
		}
		return a.cores.yieldingTask(ctx, func() error { return do(ctx, ref) })
	}
}

func (a *App) dueForEmbedding(ctx context.Context) ([]episodic.Ref, error) {
	if inUse, err := a.model.get().inUse(ctx, a.db.Direct()); !inUse {
		return nil, err
	}
	return episodic.DueForEmbedding(ctx, a.db.Direct(), now(), workBatch)
}

func (a *App) scopesWithUnembeddedFacts(ctx context.Context) ([]episodic.Ref, error) {
	if inUse, err := a.model.get().inUse(ctx, a.db.Direct()); !inUse {
		return nil, err
	}
	scopes, err := semantic.ScopesWithUnembedded(ctx, a.db.Direct(), workBatch)
	return mapSlice(scopes, func(id store.ScopeID) episodic.Ref { return episodic.Ref{Scope: id} }), err
}

// dueForDigest finds work among the tenants whose policy names one of the extractors, or among all others.
func (a *App) dueForDigest(except bool, extractors ...memory.Origin) func(context.Context) ([]episodic.Ref, error) {
	names := mapSlice(extractors, func(o memory.Origin) string { return string(o) })
	return func(ctx context.Context) ([]episodic.Ref, error) {
		if a.model.get().state == ModelLoading { // a digest is better with the model, and is done only once
			return nil, nil
		}
		tenants, err := control.TenantsExtractedBy(ctx, a.db.Direct(), names...)
		if err != nil || (len(tenants) == 0 && !except) {
			return nil, err
		}
		return episodic.DueForDigest(ctx, a.db.Direct(), episodic.Selection{Tenants: tenants, Except: except}, now(), workBatch)
	}
}
