package app

import (
	"context"
	"time"

	"github.com/carryover-memory/carryover/retrieval"
)

// queryEmbedding is a query's vector, which may still be on its way.
type queryEmbedding struct {
	text   string
	done   chan struct{}
	vector []float32 // nil if there is no model, or it is failing
	ended  time.Time
	err    error
}

// startEmbedding lets a recall open its snapshot and load its index while another core embeds its query.
// It waits for that core, and for all of an endpoint's answer, so that no connection is held for long.
func (r *recall) startEmbedding(ctx context.Context, text string) error {
	leave, err := r.model.takeTurn(ctx, text)
	if err != nil {
		return err
	}
	e := &queryEmbedding{text: text, done: make(chan struct{})}
	embed := func() {
		defer close(e.done)
		defer leave()
		e.err = contained(func() (err error) {
			e.vector, err = r.model.vectorOf(ctx, text)
			return err
		})
		e.ended = time.Now()
	}
	if r.embedding = e; r.model.remote || !r.model.embeds(text) {
		embed()
	} else {
		go embed()
	}
	return nil
}

// embedded waits for the vector, and returns the search with it.
func (r *recall) embedded() (retrieval.Query, error) {
	e := r.embedding
	<-e.done
	if e.ended.After(r.watch.lastLap) {
		r.watch.lapAt("embed", e.ended)
	}
	r.search.Vector = e.vector
	return r.search, e.err
}

// meaningIn is what to embed, given who speaks in the user's scope.
func (r *recall) meaningIn(index *resident) string {
	if r.model.embedder == nil || r.model.remote && r.embedding.vector == nil {
		return r.embedding.text // there is no vector to improve on
	}
	return retrieval.WithoutSpeakers(r.Text, index.speakers)
}
