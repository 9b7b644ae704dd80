package app

import (
	"context"
	"errors"
	"math"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/internal/store/semantic"
	"github.com/carryover-memory/carryover/internal/telemetry"
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/retrieval"
	"github.com/carryover-memory/carryover/writepolicy"
)

const (
	// A resident's lock admits this many readers, or one writer that takes it all.
	allReaders  = 1 << 20
	loadTimeout = 2 * time.Minute
	// bytesPerMention estimates what a fact that has ended or is withheld costs to keep.
	bytesPerMention = 1 << 10
)

// resident is the in-memory index of one scope, as of one revision.
type resident struct {
	lock         *semaphore.Weighted
	lastSpeakers atomic.Pointer[[]string] // needs no lock, and is kept even if the scope is outgrown
	indexes
}

type indexes struct {
	model           string
	epoch, revision int64
	turns, facts    retrieval.Index
	ended, withheld writepolicy.Mentions
	successors      writepolicy.Mentions // the current versions of facts that have ended
	speakers        []string
	mentions        int
	rowsRead        int64 // by the last catch-up
	streaming       bool  // these can answer only one query
	outgrown        bool  // the scope is too large for the cache, so these are empty
}

var (
	errBehind   = errors.New("the resident index is behind")
	errOutgrown = errors.New("the resident index is larger than the cache")
)

// withResident runs fn on a snapshot of a scope and an index that matches it exactly.
// The lock comes before the snapshot, so the index can be behind it but never ahead.
// If the scope is too large for the cache, the index is good only for the search, which is asked for only then.
func (a *App) withResident(ctx context.Context, id store.ScopeID, model string, search searchSource, fn func(*scopeTx, *resident) error) error {
	r, exists := a.residents.get(id), false
	use := func(s *scopeTx, how telemetry.IndexUse) (err error) {
		index := r
		if exists = true; r.outgrown {
			how = telemetry.IndexStreamed
			if index, err = streamThrough(ctx, s, model, search); err != nil {
				return err
			}
		}
		a.telemetry.IndexUsed(how)
		r.lastSpeakers.Store(new(index.speakers))
		return fn(s, index)
	}
	err := a.ifCurrent(ctx, id, r, model, use)
	if errors.Is(err, errBehind) {
		err = a.advance(ctx, id, r, model, use)
	}
	if err == nil && !exists {
		a.residents.drop(id)
	}
	return err
}

// searchSource may have to wait for the query's vector.
type searchSource func() (retrieval.Query, error)

func noSearch() (retrieval.Query, error) { return retrieval.Query{}, nil }

type indexUser func(*scopeTx, telemetry.IndexUse) error

// ifCurrent shares an index with other readers, unless it is behind its scope.
func (a *App) ifCurrent(ctx context.Context, id store.ScopeID, r *resident, model string, use indexUser) error {
	if err := r.lock.Acquire(ctx, 1); err != nil {
		return err
	}
	defer r.lock.Release(1)
	if r.revision == 0 && r.model != model {
		return errBehind // it is new, so there is no need to ask
	}
	return a.read(ctx, id, func(s *scopeTx) error {
		if r.outgrown || r.effortToReach(s, model) != telemetry.IndexHit {
			return errBehind
		}
		return use(s, telemetry.IndexHit)
	})
}

// advance brings an index up to a snapshot of its scope, and then shares it. One that is outgrown is streamed by one caller at a time.
func (a *App) advance(ctx context.Context, id store.ScopeID, r *resident, model string, use indexUser) error {
	held := int64(allReaders)
	if err := r.lock.Acquire(ctx, held); err != nil {
		return err
	}
	defer func() { r.lock.Release(held) }()
	// Once begun, a load outlasts a caller that gives up, or callers with short deadlines would never see a large scope warm.
	loading, cancel := context.WithTimeout(context.WithoutCancel(ctx), loadTimeout)
	defer cancel()
	outlast := context.AfterFunc(ctx, cancel)
	defer outlast()
	return a.read(loading, id, func(s *scopeTx) error {
		outlast()
		how := r.effortToReach(s, model)
		err := r.catchUp(loading, s, model, a.residents.limit)
		switch {
		case errors.Is(err, errOutgrown):
			r.indexes, err = indexes{model: model, epoch: s.Epoch, outgrown: true}, nil
		case err == nil && r.loadedSlowly():
			a.imaging.note(id, loadWasSlow, restAfterWrite)
		}
		if a.residents.resize(id, r, r.size()); err != nil {
			return err
		}
		if !r.outgrown {
			r.lock.Release(held - 1)
			held = 1
		}
		return use(s, how)
	})
}

func (r *resident) effortToReach(s *scopeTx, model string) telemetry.IndexUse {
	switch {
	case r.model != model || r.epoch != s.Epoch:
		return telemetry.IndexLoaded
	case r.revision == s.Revision:
		return telemetry.IndexHit
	case r.revision == 0:
		return telemetry.IndexLoaded
	}
	return telemetry.IndexCaughtUp
}

func streamThrough(ctx context.Context, s *scopeTx, model string, search searchSource) (*resident, error) {
	query, err := search()
	if err != nil {
		return nil, err
	}
	r := &resident{indexes: indexes{
		model: model, epoch: s.Epoch, streaming: true, turns: retrieval.IndexFor(query.Text, query.Vector), facts: retrieval.IndexFor(query.Text, query.Vector),
	}}
	return r, r.catchUp(ctx, s, model, math.MaxInt64)
}

func (r *resident) checkSize(limit int64) error {
	if r.size().Bytes > limit {
		return errOutgrown
	}
	return nil
}

func (r *resident) size() ResidentSize {
	return ResidentSize{
		Bytes:    int64(r.turns.Bytes() + r.facts.Bytes() + r.mentions*bytesPerMention),
		Passages: int64(r.turns.Len() + r.facts.Len()),
	}
}

// catchUp applies the rows that changed. A deletion leaves no row to apply, so it starts a new epoch and forces a reload.
func (r *resident) catchUp(ctx context.Context, s *scopeTx, model string, limit int64) error {
	if r.model != model || r.epoch != s.Epoch || r.revision > s.Revision {
		r.indexes = indexes{model: model, epoch: s.Epoch}
	}
	if r.outgrown {
		return errOutgrown
	}
	if r.rowsRead = 0; r.revision == 0 && !r.streaming {
		if err := r.startFromImage(ctx, s, limit); err != nil {
			return err
		}
	}
	if err := episodic.EachPassageSince(ctx, s.tx, s.ID, r.revision, model, func(p *episodic.Passage) error {
		r.rowsRead++
		r.turns.Put(retrieval.Record{
			Ref: retrieval.Ref{Conversation: p.Conversation, Seq: p.Seq}, Part: p.Part, Span: p.Span, Role: p.Role, Speaker: p.Speaker,
			Time: p.Time, Importance: p.Importance, Tags: p.Tags, Metadata: p.Metadata, Terms: p.Terms, Vector: p.Vector,
		})
		return r.checkSize(limit)
	}); err != nil {
		return err
	}
	if err := r.catchUpFacts(ctx, s, limit); err != nil {
		return err
	}
	r.revision, r.speakers = s.Revision, r.turns.Speakers()
	return nil
}

func (r *resident) catchUpFacts(ctx context.Context, s *scopeTx, limit int64) error {
	var notCurrent []string
	if err := semantic.EachFactSince(ctx, s.tx, s.ID, r.revision, r.model, func(f *semantic.Indexed) error {
		r.rowsRead++
		ref := retrieval.Ref{Fact: f.ID}
		r.ended.Remove(f.ID)
		r.withheld.Remove(f.ID)
		if f.Status != memory.StatusCurrent {
			r.facts.Remove(ref)
			r.successors.Remove(f.ID)
			notCurrent = append(notCurrent, f.ID)
			return nil
		}
		r.facts.Put(retrieval.Record{
			Ref: ref, Speaker: f.Subject, Time: f.StatedAt, ExpiresAt: soonest(f.ExpiresAt, replayableUntil(f.Manifest, f.StatedAt)),
			Importance: f.Importance, Terms: f.Terms, Vector: f.Vector,
		})
		return r.checkSize(limit)
	}); err != nil {
		return err
	}
	return r.addMentions(ctx, s, notCurrent)
}

func (r *resident) addMentions(ctx context.Context, s *scopeTx, notCurrent []string) error {
	facts, err := semantic.WithCurrentVersions(ctx, s.tx, s.ID, notCurrent)
	for _, fact := range facts {
		switch r.mentions++; {
		case fact.Status.Withheld():
			r.withheld.Add(fact)
		case fact.Status.Ended():
			r.ended.Add(fact)
		default:
			fact.Evidence = nil // only a restatement of it counts, not a reply to it
			r.successors.Add(fact)
		}
	}
	return err
}
