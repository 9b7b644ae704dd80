package app

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/memory"
)

func TestAFullQueueOfWritersRefusesWithADelayAndSparesOtherScopes(t *testing.T) {
	t.Parallel()
	var writers writerQueues
	busy := store.NewScopeID("busy")
	for range maxQueuedWriters {
		writers.join(busy)
	}
	_, err := writers.enter(t.Context(), busy)
	var refusal *memory.Error
	require.ErrorAs(t, err, &refusal)
	assert.Positive(t, refusal.RetryAfter)

	leave, err := writers.enter(t.Context(), store.NewScopeID("quiet"))
	require.NoError(t, err)
	leave()
}
