// Package embedtest gives tests the real embedding model.
package embedtest

import (
	"context"
	"sync"
	"testing"

	"github.com/carryover-memory/carryover/internal/embed"
	"github.com/carryover-memory/carryover/internal/testenv"
)

var load = sync.OnceValues(func() (*embed.Encoder, error) {
	return embed.Open(context.Background(), embed.DefaultModel, nil)
})

// Encoder returns the default model, which it downloads if need be. The tests of
// one binary share it, so none may close it.
func Encoder(tb testing.TB) *embed.Encoder {
	tb.Helper()
	encoder, err := load()
	if err != nil {
		testenv.Missing(tb, "the embedding model", err)
	}
	return encoder
}
