package checkpoint

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestJoinUndoesCutAndAnEditKeepsMostChunks(t *testing.T) {
	noise := make([]byte, 200_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise) // it never fails
	seen := map[string]bool{}
	cut := func(data []byte) (fresh int) {
		ends, chunks := Cut(data)
		var parts [][]byte
		for _, chunk := range chunks {
			if parts = append(parts, chunk.Data); !seen[chunk.Hash] {
				fresh += len(chunk.Data)
			}
			seen[chunk.Hash] = true
		}
		require.True(t, bytes.Equal(data, Join(ends, parts)), "%d bytes", len(data))
		return fresh + len(ends)
	}
	for _, size := range []int{0, 1, minCutBytes - 1, minCutBytes, headBytes + maxChunk, headBytes + maxChunk + 1, len(noise)} {
		cut(noise[:size])
		cut(make([]byte, size))
	}
	assert.Less(t, cut(slices.Concat(noise[:100_000], []byte("inserted"), noise[100_000:])), len(noise)/10)
	assert.Less(t, cut(noise[50_000:]), len(noise)/10)
}

func TestALoopOfParentsEnds(t *testing.T) {
	a := Link{Ref: Ref{ID: "a"}, Parent: "b", DeltaChannels: []string{"c"}}
	b := Link{Ref: Ref{ID: "b"}, Parent: "a"}
	tree := Tree{Links: map[Ref]Link{a.Ref: a, b.Ref: b}}
	steps, err := tree.History(a.Ref, []string{"c"}, nil)
	require.NoError(t, err)
	assert.Equal(t, []Step{{Link: b, Channels: []string{"c"}}}, steps)
	assert.Equal(t, []string{"a"}, tree.Prune(func(l Link) bool { return l.ID == "a" }).Removals[""].Hide)
}
