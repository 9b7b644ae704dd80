package app

import (
	"cmp"
	"context"
	"slices"

	"github.com/carryover-memory/carryover/internal/store/control"
	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/internal/store/semantic"
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/retrieval"
)

const withheldMask = "[withheld]"

// recall gathers items scope by scope. The index only ranks: text is read from the database.
type recall struct {
	RecallQuery
	scopes            []control.ScopeName
	model             model
	search            retrieval.Query
	meaning           string // the text that was embedded
	filter            recallFilter
	withholdSensitive bool
	watch             stopwatch

	present  memory.Declaration // of the query's conversation
	items    []retrieval.Item
	events   map[turnKey]memory.Event // those that the items come from
	backlog  int64                    // the first scope's events that await their vectors or their digest
	pending  int64                    // the same, once its turns have been searched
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
		r.watch.lap("read")
	}
	return nil
}

// withIndex is withResident for this query. What to embed depends on who speaks in the scope, so where
// that was guessed wrong, as on a cold start, it embeds again, outside the transaction.
func (r *recall) withIndex(ctx context.Context, a *App, scope control.ScopeName, fn func(*scopeTx, *resident) error) error {
	meaning := r.meaning
	err := a.withResident(ctx, scope.ID(), r.model.id, r.search, func(s *scopeTx, index *resident) error {
		if r.watch.lap("load"); scope.Kind == control.UserScope && r.search.Vector != nil {
			meaning = retrieval.WithoutSpeakers(r.Text, index.speakers)
		}
		if meaning != r.meaning {
			return nil
		}
		return fn(s, index)
	})
	if err != nil || meaning == r.meaning {
		return err
	}
	if err := r.embed(ctx, meaning); err != nil {
		return err
	}
	return a.withResident(ctx, scope.ID(), r.model.id, r.search, fn)
}

// rank searches an index under a filter.
func (r *recall) rank(index *retrieval.Index, filter retrieval.Filter, limit int) []retrieval.Hit {
	r.watch.lap("read")
	defer r.watch.lap("rank")
	search := r.search
	search.Filter, search.Limit = filter, limit
	hits := index.Search(search)
	r.moreHits = r.moreHits || len(hits) == search.Limit
	return hits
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
	if r.wants(memory.TierSemantic) {
		factFilter, err := r.filter.forFacts(ctx, s, turnFilter)
		if err != nil {
			return err
		}
		if err := r.gatherFacts(ctx, s, &index.facts, factFilter, scope); err != nil {
			return err
		}
	}
	if scope.Kind == control.SpaceScope {
		return nil
	}
	if r.wants(memory.TierEpisodic) && len(r.filter.Kinds) == 0 {
		if err := r.gatherTurns(ctx, s, r.rank(&index.turns, turnFilter, r.search.Limit), index); err != nil {
			return err
		}
	}
	r.pending = r.backlog
	return nil
}

// gatherFacts looks further down when the best facts turn out to be barred, which the index cannot know.
func (r *recall) gatherFacts(ctx context.Context, s *scopeTx, index *retrieval.Index, filter retrieval.Filter, scope control.ScopeName) error {
	for before, limit := len(r.items), r.search.Limit; ; limit *= 4 {
		r.items = r.items[:before]
		hits := r.rank(index, filter, limit)
		if err := r.readFacts(ctx, s, hits, scope); err != nil || len(r.items)-before >= r.Limit || len(hits) < limit || limit >= maxHits {
			return err
		}
	}
}

func (r *recall) readFacts(ctx context.Context, s *scopeTx, hits []retrieval.Hit, scope control.ScopeName) error {
	facts, err := semantic.GetFacts(ctx, s.tx, s.ID, mapSlice(hits, func(h retrieval.Hit) string { return h.Ref.Fact })...)
	if err != nil {
		return err
	}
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
	return nil
}

func factItem(fact *memory.Fact, score retrieval.Score) retrieval.Item {
	return retrieval.Item{
		Tier: memory.TierSemantic, Text: fact.Text, Source: fact.Source, Time: fact.StatedAt, Score: score,
		Sensitive: fact.Sensitivity != "", Fact: fact, Evidence: fact.Evidence,
	}
}

func (r *recall) gatherTurns(ctx context.Context, s *scopeTx, hits []retrieval.Hit, index *resident) error {
	positions := mapSlice(hits, func(h retrieval.Hit) episodic.Position {
		return episodic.Position{Conversation: h.Ref.Conversation, Seq: h.Ref.Seq}
	})
	before := func(p episodic.Position) episodic.Position {
		return episodic.Position{Conversation: p.Conversation, Seq: p.Seq - 1}
	}
	if r.Rerank {
		positions = append(positions, mapSlice(positions, before)...)
	}
	events, err := episodic.EventsAt(ctx, s.tx, s.ID, positions)
	if err != nil {
		return err
	}
	for i, hit := range hits {
		event, found := events[positions[i]]
		if !found {
			continue
		}
		r.events[turnKey{event.Conversation, event.Seq}] = event
		outdated, err := s.outdatedSpans(ctx, event, index)
		if err != nil {
			return err
		}
		r.items = append(r.items, retrieval.Item{
			Tier: memory.TierEpisodic, Text: r.visible(event, hit.Span, index), Score: hit.Score, Outdated: len(outdated) > 0,
			Source: event.Role.Source(), Role: event.Role, Speaker: event.Speaker, Time: event.Time, Tags: event.Tags, Metadata: event.Metadata,
			Evidence: []memory.Evidence{{Conversation: event.Conversation, EventID: event.ID, Seq: event.Seq, Span: hit.Span}},
		})
		if previous, found := events[before(positions[i])]; found && r.Rerank {
			r.items[len(r.items)-1].PrecedingText = r.visible(previous, endOf(previous.Text), index)
		}
	}
	return nil
}

// outdatedSpans finds where a turn states or echoes an ended fact. Words that
// give the fact that replaced it often mention it too, and they are not outdated.
func (s *scopeTx) outdatedSpans(ctx context.Context, event memory.Event, index *resident) ([]memory.Span, error) {
	mentions := index.ended.In(event)
	if len(mentions) == 0 {
		return nil, nil
	}
	for _, span := range index.successors.In(event) {
		mentions = slices.DeleteFunc(mentions, span.Overlaps)
	}
	citations, err := semantic.Citations(ctx, s.tx, s.ID, event.Conversation, event.Seq)
	var stated []memory.Span
	for _, citation := range citations {
		if citation.Status.Ended() {
			stated = append(stated, citation.Span)
		} else {
			mentions = slices.DeleteFunc(mentions, citation.Span.Overlaps)
		}
	}
	return append(mentions, stated...), err
}

// visible returns a passage of a turn, with its withheld words masked unless it is of the present conversation.
func (r *recall) visible(event memory.Event, passage memory.Span, index *resident) string {
	var withheld []memory.Span
	if event.Conversation != r.Conversation {
		withheld = index.withheld.In(event)
	}
	return memory.Mask(passage.Of(event.Text), mapSlice(withheld, func(span memory.Span) memory.Span {
		return memory.Span{Start: span.Start - passage.Start, End: span.End - passage.Start}
	}), withheldMask)
}
