package working

import (
	"context"

	"github.com/carryover-memory/carryover/internal/checkpoint"
	"github.com/carryover-memory/carryover/internal/store"
)

type writeRow struct {
	checkpoint.Write
	thread int64
	after  checkpoint.Ref
}

var pendingWrites = store.Rows[writeRow]{
	Table:   store.CheckpointWrites,
	Columns: "thread, namespace, checkpoint, task_id, idx, task_path, channel, type, data",
	Fields: func(w *writeRow) []any {
		return []any{&w.thread, &w.after.Namespace, &w.after.ID, &w.TaskID, &w.Index, store.Bytes(&w.TaskPath), &w.Channel, &w.Value.Type, &w.Value.Data}
	},
}

// PutWrites stores what was written after a checkpoint, whether or not that is there.
func (t Thread) PutWrites(ctx context.Context, tx store.Tx, after checkpoint.Ref, writes []checkpoint.Write) error {
	byOverwrite := map[bool][]writeRow{}
	for _, w := range checkpoint.Settle(writes) {
		byOverwrite[w.Overwrite] = append(byOverwrite[w.Overwrite], writeRow{w, t.ID, after})
	}
	if err := pendingWrites.InsertAbsent(ctx, tx, t.Scope, byOverwrite[false]...); err != nil {
		return err
	}
	return pendingWrites.Save(ctx, tx, t.Scope, byOverwrite[true]...)
}

// writesAfter selects the writes of some checkpoints to some channels: to all, if channels is nil.
func (t Thread) writesAfter(refs []checkpoint.Ref, channels []string) (query store.Filter) {
	namespaces, ids := partsOf(refs)
	query.Then("AND thread = ? AND namespace IN ? AND checkpoint IN ?", t.ID, namespaces, ids)
	query.And(channels != nil, "channel IN ?", channels)
	return query
}

// Writes reads the writes of some checkpoints, in the order in which they apply. Nil channels means all.
func (t Thread) Writes(ctx context.Context, tx store.Tx, refs []checkpoint.Ref, channels []string) (map[checkpoint.Ref][]checkpoint.Write, error) {
	writes, query := map[checkpoint.Ref][]checkpoint.Write{}, t.writesAfter(refs, channels)
	err := pendingWrites.Each(ctx, tx, t.Scope, func(w writeRow) error { writes[w.after] = append(writes[w.after], w.Write); return nil },
		query.Clause, query.Args...)
	for _, each := range writes {
		checkpoint.SortWrites(each)
	}
	return writes, err
}

// WriteSizes measures, by checkpoint and channel, about how many bytes Writes would give.
func (t Thread) WriteSizes(ctx context.Context, tx store.Tx, refs []checkpoint.Ref, channels []string) (map[checkpoint.Ref]map[string]int, error) {
	const framing = 32
	var (
		ref         checkpoint.Ref
		channel     string
		count, size int
		sizes       = map[checkpoint.Ref]map[string]int{}
		query       = t.writesAfter(refs, channels)
	)
	err := tx.Scan(ctx, []any{&ref.Namespace, &ref.ID, &channel, &count, &size}, func() error {
		if sizes[ref] == nil {
			sizes[ref] = map[string]int{}
		}
		sizes[ref][channel] = size + count*(framing+len(channel))
		return nil
	}, `SELECT namespace, checkpoint, channel, COUNT(*), SUM(LENGTH(task_id) + LENGTH(type) + COALESCE(LENGTH(task_path), 0) + COALESCE(LENGTH(data), 0))
		FROM checkpoint_writes WHERE scope_id = ?`+query.Clause+" GROUP BY namespace, checkpoint, channel", append([]any{t.Scope}, query.Args...)...)
	return sizes, err
}

// DeleteStrayWrites removes writes that came after their checkpoint was pruned, among those older than the given one.
func (t Thread) DeleteStrayWrites(ctx context.Context, tx store.Tx, before checkpoint.Ref) error {
	return t.deleteFrom(ctx, tx, store.CheckpointWrites,
		"AND namespace = ? AND checkpoint < ? AND checkpoint NOT IN (SELECT id FROM checkpoints WHERE scope_id = ? AND thread = ? AND namespace = ?)",
		before.Namespace, before.ID, t.Scope, t.ID, before.Namespace)
}
