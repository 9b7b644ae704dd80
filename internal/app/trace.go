package app

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/control"
	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/retrieval"
)

const traceRetention = 30 * 24 * time.Hour

// recordRecall leaves a record of the ids that were returned under a trace id, unless the database takes no writes.
func (a *App) recordRecall(ctx context.Context, scope control.ScopeName, traceID, conversation string, items []retrieval.Item) (err error) {
	record := func(s *scopeTx) error {
		return episodic.InsertRecall(ctx, s.tx, s.ID, episodic.Recall{
			ID: s.NextID(), TraceID: traceID, Conversation: conversation, Items: mapSlice(items, recalledID), Time: s.now, ExpiresAt: s.now.Add(traceRetention),
		})
	}
	switch {
	case traceID == "":
		return nil
	case slices.ContainsFunc(items, func(item retrieval.Item) bool { return item.Space == "" }) || len(items) == 0:
		err = a.update(ctx, scope.ID(), record) // it must not bring back a user who has just been erased
	default:
		err = a.write(ctx, scope, record) // the user may have nothing of their own yet
	}
	if errors.Is(err, store.ErrFull) || errors.Is(err, store.ErrReadOnly) {
		a.log.WarnContext(ctx, "a recall was answered but not recorded under its trace id", "error", err)
		return nil
	}
	return err
}

func recalledID(item retrieval.Item) episodic.RecalledID {
	if item.Fact != nil {
		return episodic.RecalledID{Fact: item.Fact.ID, Space: item.Space}
	}
	return episodic.RecalledID{Conversation: item.Evidence[0].Conversation, Event: item.Evidence[0].EventID}
}

// ListRecalls shows what was recalled under a trace id, for one user if that is set.
func (a *App) ListRecalls(ctx context.Context, user, traceID string, page Page) (Listed[episodic.ListedRecall], error) {
	_, among, err := authorizeUsers(ctx, mayInspect, user)
	if err != nil {
		return Listed[episodic.ListedRecall]{}, err
	}
	return list[episodic.ListedRecall]{
		query: []any{"recalls", among, traceID},
		fetch: func(after cursor, limit int) ([]episodic.ListedRecall, error) {
			return episodic.ListRecalls(ctx, a.db.Direct(), among, traceID, after.Scope, after.Number, now(), limit)
		},
		mark: func(r episodic.ListedRecall) cursor { return cursor{Scope: r.Scope, Number: r.ID} },
		size: func(r episodic.ListedRecall) int { return len(r.Items) * memory.MaxIDBytes },
	}.page(page)
}
