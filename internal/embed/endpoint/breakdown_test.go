package endpoint_test

import (
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/embed/endpoint/endpointtest"
	"github.com/carryover-memory/carryover/memory"
)

var unexplained = fault{Status: http.StatusInternalServerError}

func TestATextThatAlwaysBreaksTheEndpointIsToldFromAnOutage(t *testing.T) {
	t.Parallel()
	server, e, _ := open(t, 64)
	server.Inject(func(request endpointtest.Request) *fault {
		if strings.Contains(strings.Join(request.Texts, ""), "taboo") {
			return &unexplained
		}
		return nil
	})
	vectors, err := e.Embed(t.Context(), []string{"tea", "taboo", strings.Repeat("milk ", 39) + "taboo"})
	require.NoError(t, err)
	assertEmbeds(t, "tea", vectors[0])
	assert.Len(t, vectors[1], 64)
	assertEmbeds(t, "milk", vectors[2])

	server.Fail(unexplained)
	before := len(server.Requests())
	_, err = e.Embed(t.Context(), []string{"tea", "milk"})
	require.ErrorIs(t, err, memory.ErrUnavailable)
	assert.Len(t, server.Requests()[before:], 4, "three attempts and a probe")
}

func TestAnEndpointThatFailsAtRandomSpoilsNoVector(t *testing.T) {
	t.Parallel()
	for seed := range uint64(6) {
		t.Run("", func(t *testing.T) {
			t.Parallel()
			server, e, _ := open(t, 64)
			random := rand.New(rand.NewPCG(seed, 0))
			server.Inject(func(endpointtest.Request) *fault {
				if random.IntN(3) > 0 {
					return &unexplained
				}
				return nil
			})
			texts := []string{"tea", "milk"}
			vectors, err := e.Embed(t.Context(), texts)
			for err != nil {
				require.ErrorIs(t, err, memory.ErrUnavailable)
				vectors, err = e.Embed(t.Context(), texts)
			}
			for i, text := range texts {
				assertEmbeds(t, text, vectors[i])
			}
		})
	}
}
