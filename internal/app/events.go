package app

import (
	"context"

	"github.com/carryover-memory/carryover/internal/store/episodic"
)

// ListEvents reads a conversation in order, with payloads.
func (a *App) ListEvents(ctx context.Context, user, conversation string, page Page) (Listed[episodic.Event], error) {
	_, scope, err := authorize(ctx, mayRead, Owner{User: user})
	if err != nil {
		return Listed[episodic.Event]{}, err
	}
	return list[episodic.Event]{
		query: []any{"events", scope, conversation},
		fetch: readList(ctx, a, scope.ID(), func(s *scopeTx, after cursor, limit int) ([]episodic.Event, error) {
			return s.eventsAfter(ctx, conversation, after.Seq, limit)
		}),
		mark: func(e episodic.Event) cursor { return cursor{Seq: e.Seq} },
		size: func(e episodic.Event) int { return len(e.Text) + len(e.Payload) },
	}.page(page)
}

// eventsAfter reads no more bytes than a page can hold, and one event beyond to show that there is another page.
func (s *scopeTx) eventsAfter(ctx context.Context, name string, seq int64, limit int) ([]episodic.Event, error) {
	conversation, found, err := episodic.ConversationNamed(ctx, s.tx, s.ID, name)
	if err != nil || !found {
		return nil, err
	}
	sizes, err := episodic.EventSizes(ctx, s.tx, s.ID, episodic.Position{Conversation: conversation.ID, Seq: seq}, limit)
	if err != nil || len(sizes) == 0 {
		return nil, err
	}
	count := fitting(sizes, maxPageBytes, func(size episodic.EventSize) int { return size.Text + size.Payload })
	return episodic.WholeEvents(ctx, s.tx, s.ID, conversation.ID, sizes[0].Seq, sizes[min(count, len(sizes)-1)].Seq)
}
