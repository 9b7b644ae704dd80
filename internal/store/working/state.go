// Package working stores the state of work in progress.
package working

import (
	"context"
	"time"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/memory"
)

var entries = store.Rows[memory.StateEntry]{
	Table:   store.StateEntries,
	Columns: "conversation, name, revision, replay, updated_at, expires_at, value",
	Fields: func(e *memory.StateEntry) []any {
		return []any{&e.Conversation, &e.Key, &e.Revision, &e.Replay, store.Time(&e.UpdatedAt), store.Time(&e.ExpiresAt), store.Bytes(&e.Value)}
	},
}

var revisions = store.Rows[int64]{
	Table:   store.StateEntries,
	Columns: "revision",
	Fields:  func(revision *int64) []any { return []any{revision} },
}

const liveEntry = "AND conversation = ? AND name = ? AND (expires_at IS NULL OR expires_at > ?)"

// Get reads an entry that has not expired.
func Get(ctx context.Context, tx store.Tx, scope store.ScopeID, conversation, key string, now time.Time) (memory.StateEntry, bool, error) {
	return entries.Find(ctx, tx, scope, liveEntry, conversation, key, store.Time(&now))
}

// Revision returns an entry's revision, or 0 if it is absent or has expired.
func Revision(ctx context.Context, tx store.Tx, scope store.ScopeID, conversation, key string, now time.Time) (int64, error) {
	revision, _, err := revisions.Find(ctx, tx, scope, liveEntry, conversation, key, store.Time(&now))
	return revision, err
}

// Put writes an entry.
func Put(ctx context.Context, tx store.Tx, scope store.ScopeID, entry memory.StateEntry) error {
	return entries.Save(ctx, tx, scope, entry)
}

// Delete removes an entry, if it is there.
func Delete(ctx context.Context, tx store.Tx, scope store.ScopeID, conversation, key string) error {
	return store.StateEntries.Delete(ctx, tx, scope, "AND conversation = ? AND name = ?", conversation, key)
}
