package episodic

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"time"

	"github.com/carryover-memory/carryover/internal/store"
)

// duePage is how many waiting conversations one query reads.
const duePage = 2048

// DueForEmbedding finds conversations that await vectors.
func DueForEmbedding(ctx context.Context, tx store.Tx, now time.Time, limit int) ([]Ref, error) {
	return waitingList{mark: "embedded_seq", dueAt: "embed_due_at", now: now}.next(ctx, tx, limit)
}

// DueForDigest finds conversations that await a digest.
func DueForDigest(ctx context.Context, tx store.Tx, among Selection, now time.Time, limit int) ([]Ref, error) {
	return waitingList{among: among.filter(), mark: "digested_seq", dueAt: "digest_due_at", now: now}.next(ctx, tx, limit)
}

// waitingList is the conversations whose mark is short of their end, and whose time has come.
type waitingList struct {
	among       store.Filter
	mark, dueAt string
	now         time.Time
}

type dueConversation struct {
	Ref
	dueAt int64
	turn  int
}

// next has tenants take turns, and each one's scopes, so that none crowds out the rest. The longest waiting goes first.
func (w waitingList) next(ctx context.Context, tx store.Tx, limit int) ([]Ref, error) {
	due, err := w.page(ctx, tx, store.ScopeID{})
	if err == nil && len(due) == duePage {
		due, err = w.sample(ctx, tx, limit)
	}
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(due, func(a, b dueConversation) int { return cmp.Compare(a.dueAt, b.dueAt) })
	takeTurns(due, func(c dueConversation) store.ScopeID { return c.Scope })
	takeTurns(due, func(c dueConversation) string { return c.Tenant })
	refs := make([]Ref, min(limit, len(due)))
	for i := range refs {
		refs[i] = due[i].Ref
	}
	return refs, nil
}

// takeTurns puts the first of each owner's conversations first, then the second of each, and so on.
func takeTurns[Owner comparable](due []dueConversation, ownerOf func(dueConversation) Owner) {
	taken := map[Owner]int{}
	for i, c := range due {
		due[i].turn = taken[ownerOf(c)]
		taken[ownerOf(c)]++
	}
	slices.SortStableFunc(due, func(a, b dueConversation) int { return cmp.Compare(a.turn, b.turn) })
}

// sample reads a part of a backlog that is too long to read each time. It goes round from a random scope, so that each
// has its turn and replicas take different ones, until it has met enough of them. It skips the rest of one that ends a page.
func (w waitingList) sample(ctx context.Context, tx store.Tx, enough int) (due []dueConversation, err error) {
	var start store.ScopeID
	rand.Read(start[:])
	met := map[store.ScopeID]bool{}
	for after, wrapped := start, false; len(met) < enough; {
		page, err := w.page(ctx, tx, after)
		if err != nil {
			return nil, err
		}
		for _, c := range page {
			if wrapped && bytes.Compare(c.Scope[:], start[:]) > 0 {
				return due, nil
			}
			due, met[c.Scope], after = append(due, c), true, c.Scope
		}
		if len(page) < duePage {
			if wrapped {
				break
			}
			after, wrapped = store.ScopeID{}, true
		}
	}
	return due, nil
}

func (w waitingList) page(ctx context.Context, tx store.Tx, after store.ScopeID) ([]dueConversation, error) {
	return store.Query(ctx, tx, func(c *dueConversation) []any { return append(c.fields(), &c.Tenant, &c.dueAt) },
		"SELECT scope_id, id, tenant, "+w.dueAt+" FROM conversations"+directory+w.among.Clause+
			" AND "+w.mark+" < last_seq AND "+w.dueAt+" <= ? AND scope_id > ? ORDER BY scope_id, id LIMIT ?",
		slices.Concat(w.among.Args, []any{store.Time(&w.now), after, duePage})...)
}
