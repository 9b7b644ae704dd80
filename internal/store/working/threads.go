package working

import (
	"context"
	"strings"
	"time"

	"github.com/carryover-memory/carryover/internal/store"
)

// Thread holds checkpoints, their values and their writes, which all expire together.
type Thread struct {
	Scope     store.ScopeID
	ID        int64
	Name      string
	ExpiresAt time.Time // zero for never
}

// Expired reports whether the thread's time has run out.
func (t Thread) Expired(now time.Time) bool { return !t.ExpiresAt.IsZero() && !t.ExpiresAt.After(now) }

var threads = store.Rows[Thread]{
	Table:   store.Threads,
	Columns: "id, expires_at, name",
	Fields:  func(t *Thread) []any { return []any{&t.ID, store.Time(&t.ExpiresAt), &t.Name} },
}

// threadContents has the columns of each table that holds a thread's rows. They start with the thread's id.
var threadContents = []struct {
	table   store.Table
	columns string
}{
	{store.Checkpoints, checkpoints.Columns},
	{store.CheckpointWrites, pendingWrites.Columns},
	{store.ChannelValues, channelValues.Columns},
	{store.ChannelChunks, channelChunks.Columns},
}

func selectThreads(ctx context.Context, tx store.Tx, scope store.ScopeID, clause string, args ...any) ([]Thread, error) {
	found, err := threads.Select(ctx, tx, scope, clause, args...)
	for i := range found {
		found[i].Scope = scope
	}
	return found, err
}

// ThreadNamed reads a thread, expired or not.
func ThreadNamed(ctx context.Context, tx store.Tx, scope store.ScopeID, name string) (Thread, bool, error) {
	thread, found, err := threads.Find(ctx, tx, scope, "AND name = ?", name)
	thread.Scope = scope
	return thread, found, err
}

// ThreadsOfRuns reads the threads that have checkpoints of some runs.
func ThreadsOfRuns(ctx context.Context, tx store.Tx, scope store.ScopeID, runs []string) ([]Thread, error) {
	return selectThreads(ctx, tx, scope, "AND id IN (SELECT thread FROM checkpoints WHERE scope_id = ? AND run_id <> '' AND run_id IN ?)", scope, runs)
}

// ExpiredThreads reads up to limit threads whose time has run out.
func ExpiredThreads(ctx context.Context, tx store.Tx, scope store.ScopeID, now time.Time, limit int) ([]Thread, error) {
	return selectThreads(ctx, tx, scope, "AND expires_at <= ? LIMIT ?", store.Time(&now), limit)
}

// Save adds the thread, or changes its expiry.
func (t Thread) Save(ctx context.Context, tx store.Tx) error {
	return threads.Save(ctx, tx, t.Scope, t)
}

// Delete removes the thread and all that it holds.
func (t Thread) Delete(ctx context.Context, tx store.Tx) error {
	for _, content := range threadContents {
		if err := t.deleteFrom(ctx, tx, content.table, ""); err != nil {
			return err
		}
	}
	return store.Threads.Delete(ctx, tx, t.Scope, "AND id = ?", t.ID)
}

// DeleteIfEmpty removes the thread if it has neither checkpoints nor writes.
func (t Thread) DeleteIfEmpty(ctx context.Context, tx store.Tx) error {
	return store.Threads.Delete(ctx, tx, t.Scope, `AND id = ?
		AND NOT EXISTS (SELECT 1 FROM checkpoints WHERE scope_id = ? AND thread = ?)
		AND NOT EXISTS (SELECT 1 FROM checkpoint_writes WHERE scope_id = ? AND thread = ?)`, t.ID, t.Scope, t.ID, t.Scope, t.ID)
}

// CopyTo adds a thread to the same scope, with copies of all that this one holds.
func (t Thread) CopyTo(ctx context.Context, tx store.Tx, target Thread) error {
	for _, content := range threadContents {
		name, others := content.table.Name, strings.TrimPrefix(content.columns, "thread")
		if err := tx.Exec(ctx, "INSERT INTO "+name+" (scope_id, thread"+others+") SELECT scope_id, CAST(? AS BIGINT)"+others+
			" FROM "+name+" WHERE scope_id = ? AND thread = ?", target.ID, t.Scope, t.ID); err != nil {
			return err
		}
	}
	return target.Save(ctx, tx)
}

// deleteFrom removes those of the thread's rows in a table that match clause.
func (t Thread) deleteFrom(ctx context.Context, tx store.Tx, table store.Table, clause string, args ...any) error {
	return table.Delete(ctx, tx, t.Scope, "AND thread = ? "+clause, append([]any{t.ID}, args...)...)
}
