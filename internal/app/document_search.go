package app

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/carryover-memory/carryover/internal/document"
	"github.com/carryover-memory/carryover/internal/jsonfilter"
	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/semantic"
	"github.com/carryover-memory/carryover/internal/store/working"
	"github.com/carryover-memory/carryover/retrieval"
)

// filterBatch is how many rows are read at a time to be tried against a filter.
const filterBatch = 256

// Slice asks for part of a list by position.
type Slice struct{ Offset, Limit int }

// Sliced is part of a list.
type Sliced[T any] struct {
	Items []T
	More  bool
}

// DocumentSearch asks for documents under a namespace.
type DocumentSearch struct {
	Slice
	User   string
	Root   document.Namespace
	Filter jsonfilter.Filter
	Query  string
	Renew  bool // keep alive those found that have a sliding lifetime
}

// DocumentMatch is a document that a search found.
type DocumentMatch struct {
	Document *document.Document
	Score    *float64
}

// SearchDocuments finds the documents that pass a filter: the best for the query first, or else the last written.
func (a *App) SearchDocuments(ctx context.Context, search DocumentSearch) (found Sliced[DocumentMatch], err error) {
	caller, scope, err := authorize(ctx, mayRead, Owner{User: search.User})
	if err != nil || search.Limit == 0 {
		return found, err
	}
	a.cores.attend()
	search.Limit = min(search.Limit, maxPageSize)
	var embedding semantic.Embedding
	if search.Query = strings.TrimSpace(search.Query); search.Query != "" {
		policy, err := a.policyOf(ctx, a.db.Direct(), caller.Tenant)
		if err != nil {
			return found, err
		}
		search.Query = policy.screen(search.Query)
		if embedding, err = a.model.get().embedOne(ctx, search.Query); err != nil {
			return found, err
		}
	}
	err = a.read(ctx, scope.ID(), func(s *scopeTx) error {
		candidates, err := s.rankDocuments(ctx, search, embedding)
		if err == nil {
			found, err = s.pickDocuments(ctx, search, candidates)
		}
		return err
	})
	if err == nil && search.Renew {
		err = a.renewDocuments(ctx, scope.ID(), mapSlice(found.Items, func(m DocumentMatch) *document.Document { return m.Document })...)
	}
	return found, err
}

// rankDocuments puts the candidates in order, without reading their values.
func (s *scopeTx) rankDocuments(ctx context.Context, search DocumentSearch, query semantic.Embedding) (candidates []working.Candidate, err error) {
	shelf := working.Shelf{Scope: s.ID, Root: search.Root, Now: s.now}
	switch {
	case search.Query == "" && search.Filter.MatchesAll():
		return shelf.Newest(ctx, s.tx, search.Offset+search.Limit+1)
	case search.Query == "":
		return shelf.Newest(ctx, s.tx, 0)
	case query.Vector == nil:
		candidates, err = shelf.Newest(ctx, s.tx, 0)
	default:
		candidates, err = shelf.Similar(ctx, s.tx, query.Model, query.Vector)
	}
	if err != nil {
		return nil, err
	}
	byWords, err := s.scoreDocumentWords(ctx, shelf, search.Query, query.Model)
	score := func(c working.Candidate) float64 { return *cmp.Or(c.Score, new(math.Inf(-1))) }
	for i, c := range candidates {
		if words, matched := byWords[c.Revision]; matched && words > score(c) {
			candidates[i].Score = &words
		}
	}
	slices.SortFunc(candidates, func(a, b working.Candidate) int {
		return cmp.Or(cmp.Compare(score(b), score(a)), cmp.Compare(b.Revision, a.Revision))
	})
	return candidates, err
}

// scoreDocumentWords scores, by revision, the passages that have no vector from the model. They rank as facts do.
func (s *scopeTx) scoreDocumentWords(ctx context.Context, shelf working.Shelf, query, model string) (map[int64]float64, error) {
	var (
		index     retrieval.Index
		revisions = map[string]int64{}
	)
	err := shelf.EachPassageWithout(ctx, s.tx, model, func(p working.DocumentPassage) {
		name := strconv.FormatInt(p.Revision, 10) + "." + strconv.Itoa(p.Part)
		revisions[name] = p.Revision
		index.Put(retrieval.Record{Ref: retrieval.Ref{Fact: name}, Terms: p.Terms})
	})
	scores := map[int64]float64{}
	for _, hit := range index.Search(retrieval.Query{Text: query, Weights: retrieval.Weights{Relevance: 1}, Limit: len(revisions)}) {
		revision := revisions[hit.Ref.Fact]
		scores[revision] = max(scores[revision], hit.Score.Relevance)
	}
	return scores, err
}

// pickDocuments reads candidates, a bounded batch at a time, until the page is full and one more has passed the filter.
func (s *scopeTx) pickDocuments(ctx context.Context, search DocumentSearch, candidates []working.Candidate) (found Sliced[DocumentMatch], err error) {
	skip, batchSize, budget := search.Offset, max(filterBatch, search.Limit+1), maxPageBytes
	if search.Filter.MatchesAll() {
		candidates, skip, batchSize = candidates[min(skip, len(candidates)):], 0, search.Limit+1
	}
	for len(candidates) > 0 {
		batch := candidates[:min(batchSize, len(candidates))]
		batch = batch[:fitting(batch, maxPageBytes, func(c working.Candidate) int { return c.Size })]
		candidates = candidates[len(batch):]
		docs, err := working.DocumentsAt(ctx, s.tx, s.ID, mapSlice(batch, func(c working.Candidate) int64 { return c.Revision }))
		if err != nil {
			return found, err
		}
		for _, c := range batch {
			doc := docs[c.Revision]
			if !search.Filter.Match(doc.Value) {
				continue
			}
			if skip--; skip >= 0 {
				continue
			}
			budget -= c.Size + len(doc.Namespace) + itemOverhead
			if found.More = len(found.Items) == search.Limit || (budget < 0 && len(found.Items) > 0); found.More {
				return found, nil
			}
			found.Items = append(found.Items, DocumentMatch{&doc, c.Score})
		}
	}
	return found, nil
}

// ListNamespaces lists, in order, the namespaces that hold a document and match a pattern.
func (a *App) ListNamespaces(ctx context.Context, user string, pattern document.Pattern, slice Slice) (found Sliced[document.Namespace], err error) {
	_, scope, err := authorize(ctx, mayRead, Owner{User: user})
	if err != nil || slice.Limit == 0 {
		return found, err
	}
	var last *document.Namespace
	collect := func(whole document.Namespace) error {
		namespace, matches := pattern.Match(whole)
		if !matches || (last != nil && *last == namespace) { // cutting keeps the order, so repeats come together
			return nil
		}
		last = &namespace
		if slice.Offset--; slice.Offset >= 0 {
			return nil
		}
		if found.More = len(found.Items) == min(slice.Limit, maxPageSize); found.More {
			return store.ErrStop
		}
		found.Items = append(found.Items, namespace)
		return nil
	}
	err = a.read(ctx, scope.ID(), func(s *scopeTx) error {
		return working.Shelf{Scope: s.ID, Root: pattern.Root(), Now: s.now}.EachNamespace(ctx, s.tx, collect)
	})
	return found, err
}
