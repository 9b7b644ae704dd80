package episodic

import (
	"context"
	"time"

	"github.com/carryover-memory/carryover/internal/store"
)

// The clocks of retention. An event's starts at its arrival, so what has expired is always the start of a conversation.
var (
	EventClock = store.Clock{Table: store.Events, Since: "received_at"}
	IdleClock  = store.Clock{Table: store.Conversations, Since: "active_at"}
)

// ReceivedBy looks at up to limit events that had arrived by a time. It returns the last in each conversation, and whether there may be more.
func ReceivedBy(ctx context.Context, tx store.Tx, scope store.ScopeID, cutoff time.Time, limit int) (last []Position, more bool, err error) {
	var (
		at    Position
		count int
	)
	err = tx.Scan(ctx, []any{&at.Conversation, &at.Seq, &count}, func() error {
		last, limit = append(last, at), limit-count
		return nil
	}, `SELECT conversation, MAX(seq), COUNT(*) FROM (SELECT conversation, seq FROM events
		WHERE scope_id = ? AND received_at <= ? ORDER BY conversation, seq LIMIT ?) old GROUP BY conversation`, scope, store.Time(&cutoff), limit)
	return last, limit == 0, err
}

// DeleteThrough removes the start of a conversation, with the summaries that cover nothing else.
func DeleteThrough(ctx context.Context, e store.Eraser, last Position) error {
	if err := e.Delete(ctx, []store.Table{store.Events, store.Passages, store.Cuts}, "AND conversation = ? AND seq <= ?", last.Conversation, last.Seq); err != nil {
		return err
	}
	return e.Delete(ctx, []store.Table{store.Summaries}, "AND conversation = ? AND to_seq <= ?", last.Conversation, last.Seq)
}

// StripIdle takes the titles and join keys from the conversations that have been idle since a time, and have no events.
func StripIdle(ctx context.Context, e store.Eraser, cutoff time.Time) error {
	const idle = `active_at <= ? AND NOT EXISTS (SELECT 1 FROM events e WHERE e.scope_id = :scope AND e.conversation = conversations.id)`
	if err := e.Rewrite(ctx, store.Conversations, "title = ''", "AND title <> '' AND "+idle, store.Time(&cutoff)); err != nil {
		return err
	}
	return e.Delete(ctx, []store.Table{store.JoinKeys}, "AND conversation IN (SELECT id FROM conversations WHERE scope_id = ? AND "+idle+")", e.Scope, store.Time(&cutoff))
}
