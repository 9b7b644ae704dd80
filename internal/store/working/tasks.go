package working

import (
	"context"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/memory"
)

// Task is a stored task.
type Task struct {
	memory.Task
	Ordinal int64
}

var tasks = store.Rows[Task]{
	Table:   store.Tasks,
	Columns: "id, ordinal, conversation, status, revision, created_at, updated_at, title, steps",
	Fields: func(t *Task) []any {
		return []any{&t.ID, &t.Ordinal, &t.Conversation, &t.Status, &t.Revision, store.Time(&t.CreatedAt), store.Time(&t.UpdatedAt), &t.Title, store.JSON(&t.Steps)}
	},
}

// GetTask finds a task.
func GetTask(ctx context.Context, tx store.Tx, scope store.ScopeID, id string) (Task, bool, error) {
	return tasks.Find(ctx, tx, scope, "AND id = ?", id)
}

// TaskAt reads a task by its ordinal, which unlike its id is no content.
func TaskAt(ctx context.Context, tx store.Tx, scope store.ScopeID, ordinal int64) (Task, error) {
	task, _, err := tasks.Find(ctx, tx, scope, "AND ordinal = ?", ordinal)
	return task, err
}

// ActiveTask finds the open task that a conversation wrote last.
func ActiveTask(ctx context.Context, tx store.Tx, scope store.ScopeID, conversation string) (Task, bool, error) {
	return tasks.Find(ctx, tx, scope, "AND status = ? AND conversation = ? ORDER BY revision DESC LIMIT 1", memory.TaskOpen, conversation)
}

// SaveTask creates or updates a task.
func SaveTask(ctx context.Context, tx store.Tx, scope store.ScopeID, task Task) error {
	return tasks.Save(ctx, tx, scope, task)
}

// ListTasks lists tasks, the last created first.
func ListTasks(ctx context.Context, tx store.Tx, scope store.ScopeID, listing Listing, limit int) ([]Task, error) {
	f := listing.filter("status", limit)
	return tasks.Select(ctx, tx, scope, f.Clause, f.Args...)
}
