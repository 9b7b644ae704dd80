package app

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/carryover-memory/carryover/internal/store/control"
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/retrieval"
)

const (
	// spareHits are fetched beyond the limit, to stand in for items that repeat others or do not fit a budget.
	spareHits = 16
	// maxHits bounds the search for items that repeat no other.
	maxHits = 1 << 10
)

// RecallQuery asks what matters now.
type RecallQuery struct {
	User         string
	Spaces       []string
	Conversation string // the present one, in which nothing is withheld
	OthersOnly   bool   // leave out the present conversation's turns
	Run, TraceID string
	Text         string
	Tiers        []memory.Tier // empty for all
	Limit        int
	TokenBudget  *int
	Now          time.Time // zero for the present
	Weights      retrieval.Weights
	Signals      []retrieval.Signal
	Filter       RecallFilter
	MinRelevance float64
	Rerank       bool
}

// Recalled is the answer to a RecallQuery.
type Recalled struct {
	retrieval.Block
	Now           time.Time
	PendingEvents int64
	WordsOnly     bool
	Timings       []Timing
}

// Recall ranks the facts and turns of a user, and the facts of some spaces, and packs the best.
func (a *App) Recall(ctx context.Context, query RecallQuery) (Recalled, error) {
	r, err := a.newRecall(ctx, query)
	if err != nil {
		return Recalled{}, err
	}
	packed, err := r.answer(ctx, a)
	if err != nil {
		return Recalled{}, err
	}
	recalled := Recalled{Block: packed, Now: r.search.Now, PendingEvents: r.pending, WordsOnly: r.wordsOnly(), Timings: r.watch.timings}
	if r.present.History == memory.HeldByNobody {
		return recalled, nil
	}
	return recalled, a.recordRecall(ctx, r.scopes[0], query.TraceID, query.Conversation, recalled.Items)
}

func (r *recall) answer(ctx context.Context, a *App) (packed retrieval.Block, err error) {
	for ; ; r.search.Limit *= 4 {
		r.items, r.moreHits = nil, false
		if err := r.gatherFrom(ctx, a, r.scopes); err != nil {
			return packed, err
		}
		packed = r.pack()
		// Where near-duplicates filled the hits, there may be other items further down.
		if crowded := len(packed.Items) < r.Limit && packed.Duplicates > r.search.Limit-r.Limit; !crowded || !r.moreHits || r.search.Limit >= maxHits {
			break
		}
	}
	if !r.Rerank {
		return packed, nil
	}
	if err := a.rerank(ctx, r); err != nil {
		return packed, err
	}
	r.watch.lap("rerank")
	return r.pack(), nil
}

func (r *recall) pack() retrieval.Block {
	defer r.watch.lap("pack")
	return retrieval.Pack(r.items, r.Limit, *cmp.Or(r.TokenBudget, new(math.MaxInt32)), r.search.Now)
}

func (r *recall) wordsOnly() bool {
	return r.model.embedder == nil || r.search.Vector == nil && !r.blank()
}

func (q RecallQuery) blank() bool { return strings.TrimSpace(q.Text) == "" }

func (q RecallQuery) check() error {
	switch {
	case q.MinRelevance > 0 && q.blank():
		return memory.Invalidf("min_relevance", "needs a query")
	case q.OthersOnly && q.Conversation == "":
		return memory.Invalidf("other_conversations_only", "needs the present conversation")
	case q.Rerank && q.blank():
		return memory.Invalidf("rerank", "needs a query")
	case len(q.Signals) > 0 && !slices.Contains(q.Signals, retrieval.SignalWords) && !slices.Contains(q.Signals, retrieval.SignalSimilarity):
		return memory.Invalidf("signals", "needs SIGNAL_WORDS or SIGNAL_SIMILARITY, which the others build on")
	}
	return nil
}

// hits is how many of each tier of each scope to fetch at first.
func (q RecallQuery) hits() int {
	switch {
	case q.Limit == 0:
		return 0
	case q.Rerank:
		return max(q.Limit+spareHits, rerankDepth)
	case q.TokenBudget != nil:
		return q.Limit + spareHits
	}
	return q.Limit + spareHits/4
}

// newRecall authorizes a query and starts to embed it. The user's scope, if there is one, comes first.
func (a *App) newRecall(ctx context.Context, query RecallQuery) (*recall, error) {
	scopes, err := authorizeRecall(ctx, query)
	if err != nil {
		return nil, err
	}
	if query.Limit > 0 { // one that asks only what is pending should not slow that down
		a.cores.attend()
	}
	r := &recall{RecallQuery: query, scopes: scopes, model: a.model.get(), events: map[turnKey]memory.Event{}, watch: startStopwatch(ctx)}
	r.filter, err = query.Filter.parse()
	if err := cmp.Or(err, query.check()); err != nil {
		return nil, err
	}
	if r.model.remote || query.Rerank { // a query is often the user's own turn, and may now leave this process
		policy, err := a.policyOf(ctx, a.db.Direct(), scopes[0].Tenant)
		if err != nil {
			return nil, err
		}
		r.Text = policy.screen(r.Text)
	}
	r.search = retrieval.Query{
		Text: r.Text, Weights: query.Weights, Signals: query.Signals, MinRelevance: query.MinRelevance, Limit: query.hits(), WallClock: now(),
	}
	r.search.Now = cmp.Or(query.Now, r.search.WallClock)
	return r, r.startEmbedding(ctx, retrieval.WithoutSpeakers(r.Text, a.residents.speakersOf(scopes[0].ID())))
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
