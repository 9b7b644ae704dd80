package working

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/carryover-memory/carryover/internal/checkpoint"
	"github.com/carryover-memory/carryover/internal/store"
)

// CutValue is a channel's value, ready to be stored.
type CutValue struct {
	row    valueRow
	chunks []checkpoint.Chunk
}

// CutValues readies a checkpoint's values. It hashes them, so call it before the transaction.
func CutValues(c checkpoint.Checkpoint) (values []CutValue) {
	for _, channel := range slices.Sorted(maps.Keys(c.Values)) {
		value := c.Values[channel]
		ends, chunks := checkpoint.Cut(value.Data)
		values = append(values, CutValue{valueRow{id: c.ValueID(channel), size: len(value.Data), kind: value.Type, ends: ends}, chunks})
	}
	return values
}

type valueRow struct {
	thread   int64
	id, kind string
	size     int
	chunks   checkpoint.Runs
	ends     []byte
}

var channelValues = store.Rows[valueRow]{
	Table:   store.ChannelValues,
	Columns: "thread, id, type, size, chunks, data",
	Fields: func(v *valueRow) []any {
		return []any{&v.thread, &v.id, &v.kind, &v.size, store.JSON(&v.chunks), &v.ends}
	},
}

type chunkRow struct {
	checkpoint.Chunk
	thread, id int64
}

var channelChunks = store.Rows[chunkRow]{
	Table:   store.ChannelChunks,
	Columns: "thread, id, hash, data",
	Fields:  func(c *chunkRow) []any { return []any{&c.thread, &c.id, &c.Hash, &c.Data} },
}

// PutValues stores the values and the chunks that the thread lacks. nextID numbers the chunks.
func (t Thread) PutValues(ctx context.Context, tx store.Tx, values []CutValue, nextID func() int64) error {
	numbers, err := t.chunkNumbers(ctx, tx, values)
	if err != nil {
		return err
	}
	var (
		rows  []valueRow
		fresh []chunkRow
	)
	for _, value := range values {
		value.row.thread = t.ID
		for _, chunk := range value.chunks {
			if numbers[chunk.Hash] == 0 {
				numbers[chunk.Hash] = nextID()
				fresh = append(fresh, chunkRow{chunk, t.ID, numbers[chunk.Hash]})
			}
			value.row.chunks = value.row.chunks.Add(numbers[chunk.Hash])
		}
		rows = append(rows, value.row)
	}
	if err := channelChunks.Insert(ctx, tx, t.Scope, fresh...); err != nil {
		return err
	}
	return channelValues.InsertAbsent(ctx, tx, t.Scope, rows...)
}

// chunkNumbers finds, by hash, those of the values' chunks that are stored already.
func (t Thread) chunkNumbers(ctx context.Context, tx store.Tx, values []CutValue) (map[string]int64, error) {
	var hashes []string
	for _, value := range values {
		for _, chunk := range value.chunks {
			hashes = append(hashes, chunk.Hash)
		}
	}
	if len(hashes) == 0 {
		return nil, nil
	}
	return lookUp[string, int64](ctx, tx, "SELECT hash, id FROM channel_chunks WHERE scope_id = ? AND thread = ? AND hash IN ?", t.Scope, t.ID, hashes)
}

var errChunkMissing = errors.New("a checkpoint's value lacks one of its chunks")

// Values reads those of some values that are stored, by id.
func (t Thread) Values(ctx context.Context, tx store.Tx, ids []string) (map[string]checkpoint.Value, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	rows, err := channelValues.Select(ctx, tx, t.Scope, "AND thread = ? AND id IN ?", t.ID, ids)
	if err != nil {
		return nil, err
	}
	var chunks map[int64][]byte
	if numbers := chunksOf(rows); len(numbers) > 0 {
		chunks, err = lookUp[int64, []byte](ctx, tx, "SELECT id, data FROM channel_chunks WHERE scope_id = ? AND thread = ? AND id IN ?", t.Scope, t.ID, numbers)
		if err != nil {
			return nil, err
		}
	}
	values := map[string]checkpoint.Value{}
	for _, row := range rows {
		var parts [][]byte
		for number := range row.chunks.All {
			parts = append(parts, chunks[number])
		}
		data := checkpoint.Join(row.ends, parts)
		if len(data) != row.size {
			return nil, errChunkMissing
		}
		values[row.id] = checkpoint.Value{Type: row.kind, Data: data}
	}
	return values, nil
}

func chunksOf(values []valueRow) []int64 {
	numbers := map[int64]bool{}
	for _, value := range values {
		for number := range value.chunks.All {
			numbers[number] = true
		}
	}
	return slices.Sorted(maps.Keys(numbers))
}

// ValueSizes measures those of some values that are stored, by id.
func (t Thread) ValueSizes(ctx context.Context, tx store.Tx, ids []string) (map[string]int, error) {
	return t.valueSizes(ctx, tx, "AND id IN ?", ids)
}

func (t Thread) valueSizes(ctx context.Context, tx store.Tx, clause string, args ...any) (map[string]int, error) {
	return lookUp[string, int](ctx, tx, "SELECT id, size + LENGTH(type) FROM channel_values WHERE scope_id = ? AND thread = ? "+clause, append([]any{t.Scope, t.ID}, args...)...)
}

// keepValues removes all other values, and then the chunks that no value holds.
func (t Thread) keepValues(ctx context.Context, tx store.Tx, ids []string) error {
	if err := t.deleteFrom(ctx, tx, store.ChannelValues, "AND NOT (id IN ?)", ids); err != nil {
		return err
	}
	kept, err := store.Query(ctx, tx, func(v *valueRow) []any { return []any{store.JSON(&v.chunks)} },
		"SELECT chunks FROM channel_values WHERE scope_id = ? AND thread = ?", t.Scope, t.ID)
	if err != nil {
		return err
	}
	return t.deleteFrom(ctx, tx, store.ChannelChunks, "AND NOT (id IN ?)", chunksOf(kept))
}

// lookUp maps the first of a query's two columns to the second.
func lookUp[K comparable, V any](ctx context.Context, tx store.Tx, query string, args ...any) (map[K]V, error) {
	var (
		key   K
		value V
		found = map[K]V{}
	)
	err := tx.Scan(ctx, []any{&key, &value}, func() error { found[key] = value; return nil }, query, args...)
	return found, err
}
