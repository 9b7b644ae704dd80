package app

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/carryover-memory/carryover/internal/store/control"
	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/internal/store/semantic"
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/retrieval"
)

const (
	withheldMask = "[withheld]"
	// spareHits are fetched beyond the limit, to stand in for items that do not fit a budget.
	spareHits = 16
)

// RecallQuery asks what matters now.
type RecallQuery struct {
	User         string
	Spaces       []string
	Conversation string // the present one, in which nothing is withheld
	Text         string
	Tiers        []memory.Tier // empty for all
	Limit        int
	TokenBudget  *int
	Now          time.Time // zero for the present
	Weights      retrieval.Weights
}

// Recalled is the answer to a RecallQuery.
type Recalled struct {
	retrieval.Context
	Now           time.Time
	PendingEvents int64
	WordsOnly     bool
}

// Recall ranks the facts and turns of a user, and the facts of some spaces, and packs the best.
func (a *App) Recall(ctx context.Context, query RecallQuery) (Recalled, error) {
	scopes, err := authorizeRecall(ctx, query)
	if err != nil {
		return Recalled{}, err
	}
	model := a.model.get()
	embedding, err := model.embedOne(ctx, query.Text)
	if err != nil {
		return Recalled{}, err
	}
	r := recall{RecallQuery: query, model: model, search: retrieval.Query{
		Text: query.Text, Vector: embedding.Vector, Weights: query.Weights, Limit: query.Limit, Clock: now(),
	}}
	r.search.Now = cmp.Or(query.Now, r.search.Clock)
	budget := math.MaxInt32
	if query.TokenBudget != nil {
		budget = *query.TokenBudget
		r.search.Limit += spareHits
	}
	for _, scope := range scopes {
		if err := a.withResident(ctx, scope.ID(), model.id, func(s *scopeTx, index *resident) error {
			return r.gather(ctx, s, index, scope)
		}); err != nil {
			return Recalled{}, err
		}
	}
	return Recalled{
		Context: retrieval.Pack(r.items, query.Limit, budget, r.search.Now),
		Now:     r.search.Now, PendingEvents: r.pending, WordsOnly: model.embedder == nil,
	}, nil
}

func authorizeRecall(ctx context.Context, query RecallQuery) ([]control.ScopeName, error) {
	var (
		owners []Owner
		scopes []control.ScopeName
	)
	if query.User != "" || len(query.Spaces) == 0 {
		owners = append(owners, Owner{User: query.User})
	}
	for _, space := range slices.Compact(slices.Sorted(slices.Values(query.Spaces))) {
		owners = append(owners, Owner{Space: space})
	}
	for _, owner := range owners {
		_, scope, err := authorize(ctx, mayRead, owner)
		if err != nil {
			return nil, err
		}
		scopes = append(scopes, scope)
	}
	return scopes, nil
}

// recall gathers items scope by scope. The index only ranks: text is read from the database.
type recall struct {
	RecallQuery
	model   model
	search  retrieval.Query
	items   []retrieval.Item
	pending int64
}

func (r *recall) wants(tier memory.Tier) bool {
	return len(r.Tiers) == 0 || slices.Contains(r.Tiers, tier)
}

func (r *recall) gather(ctx context.Context, s *scopeTx, index *resident, scope control.ScopeName) (err error) {
	if r.wants(memory.TierSemantic) {
		if err := r.gatherFacts(ctx, s, index.facts.Search(r.search), scope); err != nil {
			return err
		}
	}
	if scope.Kind == control.SpaceScope {
		return nil
	}
	if r.wants(memory.TierEpisodic) {
		if err := r.gatherTurns(ctx, s, index.turns.Search(r.search), index); err != nil {
			return err
		}
	}
	r.pending, err = episodic.PendingEvents(ctx, s.tx, s.ID, r.model.state != ModelDisabled)
	return err
}

func (r *recall) gatherFacts(ctx context.Context, s *scopeTx, hits []retrieval.Hit, scope control.ScopeName) error {
	facts, err := semantic.GetFacts(ctx, s.tx, s.ID, mapSlice(hits, func(h retrieval.Hit) string { return h.Ref.Fact })...)
	if err != nil {
		return err
	}
	for _, hit := range hits {
		i, found := slices.BinarySearchFunc(facts, hit.Ref.Fact, func(f memory.Fact, id string) int { return cmp.Compare(f.ID, id) })
		if !found || facts[i].Status != memory.StatusCurrent {
			continue
		}
		fact := &facts[i]
		item := retrieval.Item{
			Tier: memory.TierSemantic, Text: fact.Text, Source: fact.Source, Time: fact.StatedAt, Score: hit.Score,
			Sensitive: fact.Sensitivity != "", Fact: fact, Evidence: fact.Evidence,
		}
		if scope.Kind == control.SpaceScope {
			item.Space = scope.Name
		}
		r.items = append(r.items, item)
	}
	return nil
}

func (r *recall) gatherTurns(ctx context.Context, s *scopeTx, hits []retrieval.Hit, index *resident) error {
	positions := mapSlice(hits, func(h retrieval.Hit) episodic.Position {
		return episodic.Position{Conversation: h.Ref.Conversation, Seq: h.Ref.Seq}
	})
	events, err := episodic.EventsAt(ctx, s.tx, s.ID, positions)
	if err != nil {
		return err
	}
	for i, hit := range hits {
		event, found := events[positions[i]]
		if !found {
			continue
		}
		outdated, err := s.isOutdated(ctx, event, index.ended.In(event))
		if err != nil {
			return err
		}
		var withheld []memory.Span
		if event.Conversation != r.Conversation {
			withheld = index.withheld.In(event)
		}
		r.items = append(r.items, retrieval.Item{
			Tier: memory.TierEpisodic, Text: maskedPassage(event.Text, hit.Span, withheld), Score: hit.Score, Outdated: outdated,
			Source: event.Role.Source(), Role: event.Role, Speaker: event.Speaker, Time: event.Time,
			Evidence: []memory.Evidence{{Conversation: event.Conversation, EventID: event.ID, Seq: event.Seq, Span: hit.Span}},
		})
	}
	return nil
}

// isOutdated reports whether a turn that mentions ended facts states or echoes one.
// The words that ended a fact often mention it too, and they are not outdated.
func (s *scopeTx) isOutdated(ctx context.Context, event memory.Event, mentions []memory.Span) (bool, error) {
	if len(mentions) == 0 {
		return false, nil
	}
	citations, err := semantic.Citations(ctx, s.tx, s.ID, event.Conversation, event.Seq)
	for _, citation := range citations {
		if citation.Status.Ended() {
			return true, nil
		}
		mentions = slices.DeleteFunc(mentions, citation.Span.Overlaps)
	}
	return len(mentions) > 0, err
}

func maskedPassage(text string, passage memory.Span, withheld []memory.Span) string {
	return memory.Mask(passage.Of(text), mapSlice(withheld, func(span memory.Span) memory.Span {
		return memory.Span{Start: span.Start - passage.Start, End: span.End - passage.Start}
	}), withheldMask)
}
