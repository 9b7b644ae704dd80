package app

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/memory"
)

const (
	defaultPageSize = 100
	maxPageSize     = 1000
	// With the overhead, a page fits the 4 MiB that a gRPC client accepts by default.
	maxPageBytes = 3 << 20
	itemOverhead = 2 << 10
)

// Page asks for part of a list.
type Page struct {
	Size  int
	Token string
}

// Listed is one page of a list.
type Listed[T any] struct {
	Items     []T
	NextToken string
}

// cursor is the key of the last item seen. Each list uses the parts that it needs.
type cursor struct {
	Query  []byte        `json:"q"` // ties the token to the list that made it
	Scope  store.ScopeID `json:"s,omitzero"`
	Number int64         `json:"n,omitzero"`
	Seq    int64         `json:"e,omitzero"`
	ID     string        `json:"i,omitzero"`
}

// list pages by key, so that items that come and go never make it skip or repeat others.
type list[T any] struct {
	query []any // everything but the page that decides what is listed
	fetch func(after cursor, limit int) ([]T, error)
	mark  func(T) cursor
	size  func(T) int
}

func (l list[T]) page(page Page) (Listed[T], error) {
	query := queryHash(l.query...)
	after, ok := parseToken(page.Token, query)
	if !ok {
		return Listed[T]{}, memory.Invalidf("page_token", "did not come from this list with these arguments")
	}
	limit := min(cmp.Or(page.Size, defaultPageSize), maxPageSize)
	items, err := l.fetch(after, limit+1)
	if err != nil {
		return Listed[T]{}, err
	}
	count := min(limit, fitting(items, maxPageBytes, func(item T) int { return l.size(item) + itemOverhead }))
	if count == len(items) {
		return Listed[T]{Items: items}, nil
	}
	next := l.mark(items[count-1])
	next.Query = query
	return Listed[T]{Items: items[:count], NextToken: next.token()}, nil
}

func queryHash(query ...any) []byte {
	sum := sha256.Sum256(fmt.Appendf(nil, "%#v", query))
	return sum[:8]
}

func (c cursor) token() string {
	encoded, _ := json.Marshal(c) // nothing in a cursor can fail to encode
	return base64.RawURLEncoding.EncodeToString(encoded)
}

func parseToken(token string, query []byte) (after cursor, ok bool) {
	if token == "" {
		return cursor{}, true
	}
	decoded, err := base64.RawURLEncoding.DecodeString(token)
	ok = err == nil && json.Unmarshal(decoded, &after) == nil && bytes.Equal(after.Query, query) && !strings.Contains(after.ID, "\x00")
	return after, ok
}

// fitting counts the leading items that fit in a budget. The first always does.
func fitting[T any](items []T, budget int, size func(T) int) int {
	for i, item := range items {
		if budget -= size(item); budget < 0 {
			return max(i, 1)
		}
	}
	return len(items)
}

// readList runs a list's fetch on a snapshot of a scope. A new or erased scope has nothing to list.
func readList[T any](ctx context.Context, a *App, id store.ScopeID, fetch func(*scopeTx, cursor, int) ([]T, error)) func(cursor, int) ([]T, error) {
	return func(after cursor, limit int) (items []T, err error) {
		err = a.read(ctx, id, func(s *scopeTx) error {
			items, err = fetch(s, after, limit)
			return err
		})
		return items, err
	}
}
