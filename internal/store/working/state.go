// Package working stores the state of work in progress.
package working

import (
	"context"
	"strings"
	"time"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/memory"
)

var entries = store.Rows[memory.StateEntry]{
	Table:   store.StateEntries,
	Columns: "conversation, name, revision, manifest, updated_at, expires_at, value",
	Fields: func(e *memory.StateEntry) []any {
		return []any{&e.Conversation, &e.Key, &e.Revision, store.JSON(&e.Manifest), store.Time(&e.UpdatedAt), store.Time(&e.ExpiresAt), store.Bytes(&e.Value)}
	},
}

var heads = store.Rows[memory.StateEntry]{
	Table:   store.StateEntries,
	Columns: "revision, manifest",
	Fields:  func(e *memory.StateEntry) []any { return []any{&e.Revision, store.JSON(&e.Manifest)} },
}

const liveEntry = "AND conversation = ? AND name = ? AND (expires_at IS NULL OR expires_at > ?)"

// Get reads an entry that has not expired.
func Get(ctx context.Context, tx store.Tx, scope store.ScopeID, conversation, key string, now time.Time) (memory.StateEntry, bool, error) {
	return entries.Find(ctx, tx, scope, liveEntry, conversation, key, store.Time(&now))
}

// Head reads an entry's revision and manifest, which are zero if it is absent or has expired.
func Head(ctx context.Context, tx store.Tx, scope store.ScopeID, conversation, key string, now time.Time) (memory.StateEntry, error) {
	head, _, err := heads.Find(ctx, tx, scope, liveEntry, conversation, key, store.Time(&now))
	return head, err
}

// Sized is an entry and the length of its value, which it holds only if that was asked for.
type Sized struct {
	memory.StateEntry
	Size int
}

// Entries lists the entries of some conversations, where "" is the user's own, last written first. It reads no value longer than maxBytes.
func Entries(ctx context.Context, tx store.Tx, scope store.ScopeID, conversations []string, now time.Time, maxBytes, limit int) ([]Sized, error) {
	return store.Query(ctx, tx, func(s *Sized) []any { return append(entries.Fields(&s.StateEntry), &s.Size) },
		"SELECT "+strings.TrimSuffix(entries.Columns, "value")+`CASE WHEN octet_length(value) <= ? THEN value END, COALESCE(octet_length(value), 0)
		FROM state_entries WHERE scope_id = ? AND conversation IN ? AND (expires_at IS NULL OR expires_at > ?) ORDER BY revision DESC LIMIT ?`,
		maxBytes, scope, conversations, store.Time(&now), limit)
}

// Put writes an entry.
func Put(ctx context.Context, tx store.Tx, scope store.ScopeID, entry memory.StateEntry) error {
	return entries.Save(ctx, tx, scope, entry)
}

// Delete removes an entry, if it is there.
func Delete(ctx context.Context, tx store.Tx, scope store.ScopeID, conversation, key string) error {
	return store.StateEntries.Delete(ctx, tx, scope, "AND conversation = ? AND name = ?", conversation, key)
}
