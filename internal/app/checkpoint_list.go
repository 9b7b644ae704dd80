package app

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/carryover-memory/carryover/internal/checkpoint"
	"github.com/carryover-memory/carryover/internal/jsonfilter"
	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/working"
	"github.com/carryover-memory/carryover/memory"
)

// CheckpointList asks for some of a user's checkpoints.
type CheckpointList struct {
	working.CheckpointQuery
	User   string
	Filter string // on the metadata
	Limit  int    // over all pages
}

// ListedCheckpoint is a checkpoint in a list.
type ListedCheckpoint struct {
	working.CheckpointRow
	place int64 // counting from 1, over all pages
}

func (c ListedCheckpoint) mark() cursor {
	ref, _ := json.Marshal(c.Ref) // strings always encode
	return cursor{ID: string(ref), Number: c.ThreadID, Seq: c.place}
}

func checkpointPosition(after cursor) (position working.CheckpointPosition, err error) {
	if after.ID != "" && (json.Unmarshal([]byte(after.ID), &position.Ref) != nil || after.Seq < 0 || strings.Contains(position.Namespace+position.ID, "\x00")) {
		err = memory.Invalidf("page_token", "did not come from this list")
	}
	position.ThreadID = after.Number
	return position, err
}

// ListCheckpoints reads checkpoints whole, the greatest id first.
func (a *App) ListCheckpoints(ctx context.Context, q CheckpointList, page Page) (Listed[ListedCheckpoint], error) {
	_, scope, err := authorize(ctx, mayRead, Owner{User: q.User})
	if err != nil {
		return Listed[ListedCheckpoint]{}, err
	}
	filter, err := jsonfilter.Parse(q.Filter)
	if err != nil {
		return Listed[ListedCheckpoint]{}, memory.Invalidf("filter", "%v", err)
	}
	asked, _ := json.Marshal(q) // which, unlike printing it, follows the pointer
	return list[ListedCheckpoint]{
		query: []any{"checkpoints", scope, asked},
		fetch: readList(ctx, a, scope.ID(), func(s *scopeTx, after cursor, limit int) ([]ListedCheckpoint, error) {
			found, err := s.findCheckpoints(ctx, q.CheckpointQuery, filter, after, min(limit, q.Limit-int(after.Seq)))
			if err != nil {
				return nil, err
			}
			return found, s.fillPage(ctx, found[:min(len(found), limit-1)])
		}),
		mark: ListedCheckpoint.mark,
		size: func(c ListedCheckpoint) int { return c.Size },
	}.page(page)
}

// findCheckpoints stops at the limit, or once it has more than a page can hold.
func (s *scopeTx) findCheckpoints(ctx context.Context, q working.CheckpointQuery, filter jsonfilter.Filter, after cursor, limit int) (found []ListedCheckpoint, err error) {
	position, err := checkpointPosition(after)
	batch, bytes := limit, 0
	if !filter.MatchesAll() {
		batch = max(limit, filterBatch)
	}
	full := func() bool { return len(found) >= limit || (bytes > maxPageBytes && len(found) > 1) }
	for seen := batch; err == nil && seen == batch && !full(); {
		seen = 0
		err = working.EachCheckpoint(ctx, s.tx, s.ID, q, s.now, position, batch, func(row working.CheckpointRow) error {
			seen, position = seen+1, working.CheckpointPosition{Ref: row.Ref, ThreadID: row.ThreadID}
			if filter.Match(row.Metadata) {
				bytes += row.Size
				found = append(found, ListedCheckpoint{row, after.Seq + int64(len(found)) + 1})
			}
			if full() {
				return store.ErrStop
			}
			return nil
		})
	}
	return found, err
}

// fillPage measures checkpoints, and then reads the rest of only those that fit in a page.
func (s *scopeTx) fillPage(ctx context.Context, listed []ListedCheckpoint) error {
	for id, rows := range byThread(listed) {
		if err := s.measureCheckpoints(ctx, working.Thread{Scope: s.ID, ID: id}, rows); err != nil {
			return err
		}
	}
	fit := fitting(listed, maxPageBytes, func(c ListedCheckpoint) int { return c.Size + itemOverhead })
	for id, rows := range byThread(listed[:fit]) {
		thread, checkpoints := working.Thread{Scope: s.ID, ID: id}, checkpointsOf(rows)
		bodies, err := thread.Bodies(ctx, s.tx, mapSlice(checkpoints, func(c *checkpoint.Checkpoint) checkpoint.Ref { return c.Ref }))
		if err != nil {
			return err
		}
		for _, c := range checkpoints {
			c.Body = bodies[c.Ref]
		}
		if err := s.fillCheckpoints(ctx, thread, checkpoints...); err != nil {
			return err
		}
	}
	return nil
}

// measureCheckpoints adds values and writes to the sizes of a thread's checkpoints.
func (s *scopeTx) measureCheckpoints(ctx context.Context, thread working.Thread, rows []*working.CheckpointRow) error {
	refs, ids := refsAndValueIDs(checkpointsOf(rows))
	values, err := thread.ValueSizes(ctx, s.tx, ids)
	if err != nil {
		return err
	}
	writes, err := thread.WriteSizes(ctx, s.tx, refs, nil)
	for _, row := range rows {
		for _, id := range row.ValueIDs() {
			row.Size += values[id]
		}
		for _, size := range writes[row.Ref] {
			row.Size += size
		}
	}
	return err
}

func byThread(listed []ListedCheckpoint) map[int64][]*working.CheckpointRow {
	groups := map[int64][]*working.CheckpointRow{}
	for i, c := range listed {
		groups[c.ThreadID] = append(groups[c.ThreadID], &listed[i].CheckpointRow)
	}
	return groups
}

func checkpointsOf(rows []*working.CheckpointRow) []*checkpoint.Checkpoint {
	return mapSlice(rows, func(row *working.CheckpointRow) *checkpoint.Checkpoint { return &row.Checkpoint })
}
