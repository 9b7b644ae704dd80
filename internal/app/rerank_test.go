package app

import (
	"context"
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/retrieval"
)

type hungReranker struct{}

func (hungReranker) Load(context.Context) (bool, error) { return true, nil }

func (hungReranker) Score(ctx context.Context, _ string, _ []string) ([]float32, error) {
	<-ctx.Done()
	return nil, ctx.Err()
}

func TestAHungRerankerIsNotWaitedForByEveryRecall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := &App{reranker: hungReranker{}, log: slog.New(slog.DiscardHandler)}
		waited := func(deadline time.Duration) time.Duration {
			ctx, cancel := context.WithTimeout(t.Context(), deadline)
			defer cancel()
			began := time.Now()
			require.NoError(t, a.rerank(ctx, &recall{items: []retrieval.Item{{Text: "one"}, {Text: "two"}}}))
			return time.Since(began)
		}
		assert.Equal(t, time.Second, waited(2*time.Second))
		assert.Equal(t, rerankPatience, waited(time.Hour), "a hurried caller gives it up for nobody else")
		assert.Zero(t, waited(time.Hour))
		time.Sleep(silenceMemory)
		assert.Equal(t, rerankSilence, waited(2*rerankSilence))
		assert.Zero(t, waited(time.Hour))
	})
}
