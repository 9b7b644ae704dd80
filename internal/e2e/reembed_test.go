package e2e

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/internal/embed/endpoint/endpointtest"
	"github.com/carryover-memory/carryover/internal/testbin"
	"github.com/carryover-memory/carryover/internal/testenv"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func parcel(n int) string { return fmt.Sprintf("Parcel p%d holds x%d", n, n) }

// hasVector asks for a fact by its own text. It must come first, and be like itself or have no
// similarity at all: a vector of another model would give something in between.
func hasVector(t *testing.T, c *client.Client, text string) bool {
	t.Helper()
	best := must(c.Recall(t.Context(), &pb.RecallRequest{User: "ada", Query: text})).Items[0]
	assert.Equal(t, text, best.Text)
	if best.Score.Similarity != 0 {
		assert.InDelta(t, 1, best.Score.Similarity, 0.01, text)
	}
	return best.Score.Similarity != 0
}

func TestReembeddingUnderWritesResumesAfterAKillAndNeverMixesModels(t *testing.T) {
	t.Parallel()
	eachDatabase(t, func(t *testing.T, flags ...string) {
		const patience = 10 * time.Minute
		stored := testenv.Size(600, 10_000)
		s := testbin.Start(t, append(flags, "--model", "none")...)
		var (
			records []*pb.FactRecord
			sample  []string
		)
		for n := range stored {
			if records = append(records, &pb.FactRecord{Id: fmt.Sprint(n), Key: fmt.Sprint("p", n), Text: parcel(n)}); n%(stored/25) == 0 {
				sample = append(sample, parcel(n))
			}
		}
		for batch := range slices.Chunk(records, 100) {
			must(connect(t, s, s.AdminKey).ImportFacts(t.Context(), &pb.ImportFactsRequest{User: "ada", File: "f", Records: batch}))
		}
		s.Kill()

		var embedded, allowed atomic.Int64
		fake := endpointtest.New(t, 64)
		fake.Inject(func(r endpointtest.Request) *endpointtest.Fault {
			if len(r.Texts) == 1 {
				return nil // a query, or a write
			} else if embedded.Load() >= allowed.Load() {
				return &endpointtest.Fault{Status: http.StatusServiceUnavailable}
			}
			embedded.Add(int64(strings.Count(strings.Join(r.Texts, " "), "Parcel")))
			return nil
		})
		var c *client.Client
		serve := func(model string, allow int) {
			allowed.Store(int64(allow))
			s = testbin.Start(t, append(flags, "--embedding-url", fake.URL, "--model", model)...)
			c = connect(t, s, s.AdminKey)
		}
		missing := func(texts []string) int {
			return len(slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return hasVector(t, c, text) }))
		}
		awaitAll := func(texts []string) {
			require.Eventually(t, func() bool { return embedded.Load() >= int64(stored) && missing(texts) == 0 }, patience, 100*time.Millisecond)
		}
		serve("old", 2*stored)
		awaitAll(sample)
		s.Kill()

		embedded.Store(0)
		serve("new", stored*3/5)
		var (
			writer  sync.WaitGroup
			letters []string
			written atomic.Int64
		)
		writing, stop := context.WithCancel(t.Context())
		defer stop()
		writer.Go(func() {
			for n := 0; ; n++ {
				text := fmt.Sprintf("Letter l%d says y%d", n, n)
				if _, err := c.AddFact(writing, &pb.AddFactRequest{User: "ada", Key: fmt.Sprint("l", n), Text: text}); err != nil {
					return
				}
				letters = append(letters, text)
				written.Add(1)
				time.Sleep(20 * time.Millisecond)
			}
		})
		require.Eventually(t, func() bool { return written.Load() > 0 && embedded.Load() >= int64(stored/2) }, patience, time.Millisecond)
		assert.InDelta(t, len(sample)/2, missing(sample), float64(len(sample)/2-1), "some have a new vector, and some have none")
		s.Kill()
		stop()
		writer.Wait()

		serve("new", 2*stored)
		awaitAll(append(sample, letters...))
		assert.Less(t, embedded.Load(), int64(stored*5/4), "it did not start over")
	})
}

func TestReplicasChangeTheirModelOneAtATime(t *testing.T) {
	t.Parallel()
	eachDatabase(t, func(t *testing.T, flags ...string) {
		fake := endpointtest.New(t, 64)
		serve := func(model string) *client.Client {
			s := testbin.Start(t, append(flags, "--embedding-url", fake.URL, "--model", model)...)
			return connect(t, s, s.AdminKey)
		}
		var texts []string
		write := func(c *client.Client) {
			fact, turn := parcel(len(texts)), parcel(len(texts)+1)
			must(c.AddFact(t.Context(), &pb.AddFactRequest{User: "ada", Key: fact, Text: fact}))
			must(c.AppendEvents(t.Context(), &pb.AppendEventsRequest{User: "ada", Conversation: turn, Wait: true, Events: []*pb.Event{{Role: "assistant", Text: turn}}}))
			texts = append(texts, fact, turn)
		}
		before := serve("old")
		write(before)
		require.True(t, hasVector(t, before, texts[0]))

		after := serve("new")
		write(before)
		write(after)
		for _, text := range texts {
			require.Eventually(t, func() bool { return hasVector(t, after, text) }, time.Minute, 20*time.Millisecond, text)
			assert.False(t, hasVector(t, before, text), "the old replica finds it by its words")
		}
	})
}
