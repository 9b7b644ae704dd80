package server

import (
	"context"
	"io"
	"sync"
	"time"

	"github.com/carryover-memory/carryover/internal/embed"
	"github.com/carryover-memory/carryover/internal/embed/endpoint"
)

// rerankerRetry is how long a failure to load the reranker is the answer to those who ask for it.
const rerankerRetry = 30 * time.Second

type reranker interface {
	Score(ctx context.Context, query string, texts []string) ([]float32, error)
	io.Closer
}

// lazyReranker loads its model on first use, so that a server that never reranks neither fetches nor holds it.
type lazyReranker struct {
	config   Config
	lifetime context.Context // of a load, which outlasts the call that starts it
	end      context.CancelFunc

	mu     sync.Mutex
	latest *rerankerLoad
}

type rerankerLoad struct {
	done     chan struct{}
	model    reranker
	err      error
	failedAt time.Time // guarded by the lazyReranker's mu
}

func newLazyReranker(config Config) *lazyReranker {
	l := &lazyReranker{config: config}
	l.lifetime, l.end = context.WithCancel(context.Background())
	return l
}

func (l *lazyReranker) Load(ctx context.Context) (remote bool, err error) {
	_, err = l.loaded(ctx)
	return l.config.RerankEndpoint.URL != "", err
}

func (l *lazyReranker) Score(ctx context.Context, query string, texts []string) ([]float32, error) {
	model, err := l.loaded(ctx)
	if err != nil {
		return nil, err
	}
	return model.Score(ctx, query, texts)
}

func (l *lazyReranker) loaded(ctx context.Context) (reranker, error) {
	load := l.load()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-load.done:
		return load.model, load.err
	}
}

// load returns the load that is under way or done, and starts one if need be.
func (l *lazyReranker) load() *rerankerLoad {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.latest != nil && (l.latest.failedAt.IsZero() || time.Since(l.latest.failedAt) < rerankerRetry) {
		return l.latest
	}
	load := &rerankerLoad{done: make(chan struct{})}
	l.latest = load
	go func() {
		defer close(load.done)
		if load.model, load.err = l.config.openReranker(l.lifetime); load.err != nil {
			l.mu.Lock()
			defer l.mu.Unlock()
			load.failedAt = time.Now()
		}
	}()
	return load
}

// Close must follow the last call of Score.
func (l *lazyReranker) Close() error {
	if l.end(); l.latest == nil {
		return nil
	}
	if <-l.latest.done; l.latest.err == nil {
		return l.latest.model.Close()
	}
	return nil
}

func (c Config) openReranker(ctx context.Context) (reranker, error) {
	if c.RerankEndpoint.URL != "" {
		return endpoint.OpenReranker(ctx, c.RerankEndpoint.serving(c.Reranker))
	}
	return embed.OpenReranker(ctx, c.Reranker, c.Logger, embed.WithPrecision(embed.Precision(c.Precision)))
}
