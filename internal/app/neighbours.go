package app

import (
	"context"
	"maps"
	"slices"

	"github.com/carryover-memory/carryover/internal/store/semantic"
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy"
)

// neighboursOfEachKind bounds each way of finding the facts that a candidate is compared with.
const neighboursOfEachKind = 24

// neighbourhood is the facts that a candidate may repeat, replace or contradict.
type neighbourhood []writepolicy.Neighbour

func (l *ledger) neighbours(ctx context.Context, o offer, also ...string) (neighbourhood, error) {
	nearest, err := semantic.Nearest(ctx, l.tx, l.ID, o.embedding, neighboursOfEachKind)
	if err != nil {
		return nil, err
	}
	ids, err := semantic.Akin(ctx, l.tx, l.ID, o.Fact, writepolicy.Fingerprint(o.Fact), neighboursOfEachKind)
	if err != nil {
		return nil, err
	}
	ids = slices.Concat(ids, slices.Collect(maps.Keys(nearest)), also, []string{o.Contradicts()})
	facts, err := semantic.WithCurrentVersions(ctx, l.tx, l.ID, ids)
	if err != nil {
		return nil, err
	}
	facts = slices.DeleteFunc(facts, func(f memory.Fact) bool {
		return f.ID == o.Fact.ID || f.Status == memory.StatusDeclined || f.Expired(l.now)
	})
	similarity, err := semantic.Similarities(ctx, l.tx, l.ID, o.embedding, factIDs(facts))
	return mapSlice(facts, func(f memory.Fact) writepolicy.Neighbour {
		return writepolicy.Neighbour{Fact: f, Similarity: similarity[f.ID]}
	}), err
}

func (n neighbourhood) find(id string) (memory.Fact, bool) {
	for _, neighbour := range n {
		if neighbour.Fact.ID == id {
			return neighbour.Fact, true
		}
	}
	return memory.Fact{}, false
}

// lineageFor returns the lineage of a new fact's first rival, or else its own.
func (n neighbourhood) lineageFor(resolution writepolicy.Resolution, own string) string {
	for _, id := range resolution.Rivals {
		if rival, found := n.find(id); found {
			return rival.Lineage
		}
	}
	return own
}

func factIDs(facts []memory.Fact) []string {
	return mapSlice(facts, func(f memory.Fact) string { return f.ID })
}
