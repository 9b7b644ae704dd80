package app

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/control"
	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/internal/store/semantic"
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/retrieval"
)

// manyPassages take longer to rank than a round trip to the database takes.
const manyPassages = 4096

// ranking is a search that lacks only the query's vector.
type ranking struct {
	*retrieval.PartialSearch
	index *retrieval.Index
	query retrieval.Query
}

func (r *recall) beginRanking(index *retrieval.Index, filter retrieval.Filter, wanted bool) ranking {
	query := r.search
	if query.Filter = filter; !wanted {
		query.Limit = 0
	}
	return ranking{index.Begin(query), index, query}
}

// wasCut reports whether there may be more than these hits.
func (k ranking) wasCut(hits []retrieval.Hit) bool {
	return len(hits) > 0 && len(hits) == k.query.Limit
}

// rankedTurns are hits, and the events that they point to.
type rankedTurns struct {
	hits   []retrieval.Hit
	events map[episodic.Position]memory.Event
}

// rankThenRead reads turns and facts in one round trip.
func (r *recall) rankThenRead(ctx context.Context, s *scopeTx, reads *store.Batch, turns, facts ranking, scope control.ScopeName) (rankedTurns, error) {
	hits := turns.Finish(r.search.Vector)
	events := episodic.QueueEventsAt(reads, s.tx, s.ID, r.positionsOf(hits))
	return rankedTurns{hits, events}, r.gatherFacts(ctx, s, reads, facts, scope)
}

// rankWhileReading reads the facts while another core ranks the turns.
func (r *recall) rankWhileReading(ctx context.Context, s *scopeTx, reads *store.Batch, turns, facts ranking, scope control.ScopeName) (rankedTurns, error) {
	var (
		hits  []retrieval.Hit
		aside errgroup.Group
	)
	aside.Go(func() error {
		return contained(func() error { hits = turns.Finish(r.search.Vector); return nil })
	})
	err := contained(func() error { return r.gatherFacts(ctx, s, reads, facts, scope) }) // the index must outlast the ranking
	r.watch.lap("read")
	if err := cmp.Or(err, aside.Wait()); err != nil {
		return rankedTurns{}, err
	}
	r.watch.lap("rank")
	events := episodic.QueueEventsAt(reads, s.tx, s.ID, r.positionsOf(hits))
	return rankedTurns{hits, events}, s.tx.Run(ctx, reads)
}

// gatherFacts runs a batch with its own reads. It looks further down when the best facts turn out to be barred, which the index cannot know.
func (r *recall) gatherFacts(ctx context.Context, s *scopeTx, reads *store.Batch, search ranking, scope control.ScopeName) error {
	for before := len(r.items); ; {
		hits := search.Finish(r.search.Vector)
		r.watch.lap("rank")
		facts := semantic.QueueFacts(reads, s.ID, mapSlice(hits, func(h retrieval.Hit) string { return h.Ref.Fact }))
		if err := s.tx.Run(ctx, reads); err != nil {
			return err
		}
		r.items, r.moreHits = r.items[:before], r.moreHits || search.wasCut(hits)
		if r.addFacts(hits, *facts, scope); len(r.items)-before >= r.Limit || !search.wasCut(hits) || search.query.Limit >= maxHits {
			return nil
		}
		r.watch.lap("read")
		search.query.Limit *= 4
		search.PartialSearch = search.index.Begin(search.query)
	}
}
