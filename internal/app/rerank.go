package app

import (
	"context"
	"time"
	"unicode/utf8"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/retrieval"
)

const (
	// rerankDepth is how many of the best items a cross-encoder reads.
	rerankDepth = 40
	// rerankPatience is how long a recall waits for its reranker, unless that is over half of the time that it has left.
	rerankPatience = 15 * time.Second
	// rerankSilence is the least wait that is held against the reranker, and not against a hurried caller.
	rerankSilence = 10 * time.Second
)

// Reranker reads a query beside each of some texts.
type Reranker interface {
	// Load waits until it can score, and reports whether it does so behind an endpoint.
	Load(ctx context.Context) (remote bool, err error)
	// Score says how well each text answers the query, from 0 to 1.
	Score(ctx context.Context, query string, texts []string) ([]float32, error)
}

// rerank reorders a recall's best items. If the reranker fails or is slow they keep their order, and show no score from it.
func (a *App) rerank(ctx context.Context, r *recall) error {
	if a.reranker == nil {
		return memory.Errorf(memory.ErrPrecondition, "NO_RERANKER", "this server was started with --reranker none")
	}
	if a.rerankerSilence.lasts() {
		return nil
	}
	patience := rerankPatience
	if deadline, ok := ctx.Deadline(); ok {
		patience = min(patience, time.Until(deadline)/2)
	}
	brief, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	err := retrieval.Rerank(r.items, rerankDepth, r.Weights, func(texts []string) ([]float32, error) { return a.score(brief, r.Text, texts) })
	if err != nil && ctx.Err() == nil {
		if brief.Err() != nil && patience >= rerankSilence {
			a.rerankerSilence.note()
		}
		a.log.WarnContext(ctx, "a recall was not reranked", "error", err)
		return nil
	}
	return err
}

func (a *App) score(ctx context.Context, query string, texts []string) ([]float32, error) {
	remote, err := a.reranker.Load(ctx) // it may be a download, for which no core is held
	if err != nil {
		return nil, err
	}
	score := func(ctx context.Context, texts []string) ([]float32, error) {
		return a.reranker.Score(ctx, query, texts)
	}
	if remote {
		return score(ctx, texts)
	}
	return spread(ctx, a.cores, batching{size: 4}, texts, score)
}

// endOf is as much of the end of a text as a question may take.
func endOf(text string) memory.Span {
	const questionBytes = 400
	start := max(0, len(text)-questionBytes)
	for start < len(text) && !utf8.RuneStart(text[start]) {
		start++
	}
	return memory.Span{Start: start, End: len(text)}
}
