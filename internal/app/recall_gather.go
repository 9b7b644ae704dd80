package app

import (
	"cmp"
	"context"
	"slices"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/control"
	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/retrieval"
)

// recall gathers items scope by scope. The index only ranks: text is read from the database.
type recall struct {
	RecallQuery
	scopes            []control.ScopeName
	model             model
	search            retrieval.Query
	embedding         *queryEmbedding
	filter            recallFilter
	withholdSensitive bool
	watch             stopwatch

	present  memory.Declaration // of the query's conversation
	items    []retrieval.Item
	events   map[turnKey]memory.Event // those that the items come from
	pending  int64                    // the user's events that await their vectors or their digest
	moreHits bool                     // a search was cut at its limit
}

type turnKey struct {
	conversation string
	seq          int64
}

func (r *recall) gatherFrom(ctx context.Context, a *App, scopes []control.ScopeName) error {
	for _, scope := range scopes {
		if err := r.withIndex(ctx, a, scope, func(s *scopeTx, index *resident) error {
			return r.gather(ctx, s, index, scope)
		}); err != nil {
			return err
		}
		if _, err := r.embedded(); err != nil { // a scope with nothing to search did not wait for it
			return err
		}
		r.watch.lap("read")
	}
	return nil
}

// gatherSpaces is for a caller that reads the user's scope last. That scope decides what is embedded, so it is looked at first as well.
func (r *recall) gatherSpaces(ctx context.Context, a *App) error {
	user, spaces := r.scopes[0], r.scopes[1:]
	if len(spaces) > 0 && r.model.embeds(r.Text) {
		if err := r.withIndex(ctx, a, user, func(*scopeTx, *resident) error { return nil }); err != nil {
			return err
		}
	}
	return r.gatherFrom(ctx, a, spaces)
}

// withIndex is withResident for this query. What to embed depends on who speaks in the scope, so where
// that was guessed wrong, as on a cold start, it embeds again, outside the transaction.
func (r *recall) withIndex(ctx context.Context, a *App, scope control.ScopeName, fn func(*scopeTx, *resident) error) error {
	meaning := r.embedding.text
	err := a.withResident(ctx, scope.ID(), r.model.id, r.embedded, func(s *scopeTx, index *resident) error {
		if scope.Kind == control.UserScope {
			meaning = r.meaningIn(index)
		}
		if meaning != r.embedding.text {
			return nil
		}
		return fn(s, index)
	})
	if err != nil || meaning == r.embedding.text {
		return err
	}
	if _, err := r.embedded(); err != nil {
		return err
	}
	r.watch.lap("load")
	if err := r.startEmbedding(ctx, meaning); err != nil {
		return err
	}
	return a.withResident(ctx, scope.ID(), r.model.id, r.embedded, fn)
}

// barOn says what in its manifest keeps a current fact from being recalled.
func (r *recall) barOn(fact memory.Fact) Bar {
	return barOf(fact.Manifest, fact.StatedAt, occasion{Now: r.search.WallClock, Run: r.Run, Sensitive: !r.withholdSensitive})
}

func (r *recall) wants(tier memory.Tier) bool {
	return len(r.Tiers) == 0 || slices.Contains(r.Tiers, tier)
}

func (r *recall) gather(ctx context.Context, s *scopeTx, index *resident, scope control.ScopeName) (err error) {
	if r.Conversation != "" && scope.Kind == control.UserScope {
		present, _, err := episodic.ConversationNamed(ctx, s.tx, s.ID, r.Conversation)
		if r.present = present.Declaration; err != nil {
			return err
		}
		if r.OthersOnly {
			r.search.Filter.Except = []retrieval.Ref{{Conversation: present.ID, Seq: present.LastSeq}}
		}
	}
	if r.present.Standalone {
		return nil
	}
	turnFilter, err := r.filter.forTurns(ctx, s, r.search.Filter)
	if err != nil {
		return err
	}
	var factFilter retrieval.Filter
	if r.wants(memory.TierSemantic) {
		if factFilter, err = r.filter.forFacts(ctx, s, turnFilter); err != nil {
			return err
		}
	}
	ofUser := scope.Kind == control.UserScope
	var reads store.Batch
	if ofUser {
		episodic.QueuePendingEvents(&reads, s.ID, r.model.state != ModelDisabled, &r.pending)
	}
	turns := r.beginRanking(&index.turns, turnFilter, ofUser && r.wants(memory.TierEpisodic) && len(r.filter.Kinds) == 0)
	facts := r.beginRanking(&index.facts, factFilter, r.wants(memory.TierSemantic))
	if _, err := r.embedded(); err != nil { // as late as can be
		return err
	}
	r.watch.lap("load")

	rankAndRead := r.rankThenRead
	if index.turns.Len() >= manyPassages {
		rankAndRead = r.rankWhileReading
	}
	ranked, err := rankAndRead(ctx, s, &reads, turns, facts, scope)
	if err != nil {
		return err
	}
	r.moreHits = r.moreHits || turns.wasCut(ranked.hits)
	return r.addTurns(ctx, s, ranked, index)
}

func (r *recall) addFacts(hits []retrieval.Hit, facts []memory.Fact, scope control.ScopeName) {
	for _, hit := range hits {
		i, found := slices.BinarySearchFunc(facts, hit.Ref.Fact, func(f memory.Fact, id string) int { return cmp.Compare(f.ID, id) })
		if !found || facts[i].Status != memory.StatusCurrent || r.barOn(facts[i]) != "" {
			continue
		}
		item := factItem(&facts[i], hit.Score)
		if scope.Kind == control.SpaceScope {
			item.Space = scope.Name
		}
		r.items = append(r.items, item)
	}
}

func factItem(fact *memory.Fact, score retrieval.Score) retrieval.Item {
	return retrieval.Item{
		Tier: memory.TierSemantic, Text: fact.Text, Source: fact.Source, Time: fact.StatedAt, Score: score,
		Sensitive: fact.Sensitivity != "", Fact: fact, Evidence: fact.Evidence,
	}
}
