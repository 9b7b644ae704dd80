package app

import (
	"cmp"
	"context"

	"github.com/carryover-memory/carryover/internal/store/episodic"
)

// EventRange chooses part of a history.
type EventRange struct {
	After, Before int64 // exclusive; a Before of 0 is the end
	Last          *int  // only the last so many of those
	Reverse       bool
}

// ListEvents reads a conversation's history, with payloads.
func (a *App) ListEvents(ctx context.Context, user, conversation string, within EventRange, page Page) (Listed[episodic.Event], error) {
	_, scope, err := authorize(ctx, mayRead, Owner{User: user})
	if err != nil {
		return Listed[episodic.Event]{}, err
	}
	// The token carries the other end of the range, so that "the last N" does not slide between pages.
	var r episodic.Range
	return list[episodic.Event]{
		query: []any{"events", scope, conversation, within.After, within.Before, *cmp.Or(within.Last, new(-1)), within.Reverse},
		fetch: readList(ctx, a, scope.ID(), func(s *scopeTx, after cursor, limit int) (_ []episodic.Event, err error) {
			if r, err = s.resolveRange(ctx, conversation, within, after); err != nil {
				return nil, err
			}
			return s.eventsIn(ctx, r, limit, maxPageBytes, withPayloads)
		}),
		mark: func(e episodic.Event) cursor {
			if within.Reverse {
				return cursor{Seq: r.After, Number: e.Seq}
			}
			return cursor{Seq: e.Seq, Number: r.Before}
		},
		size: func(e episodic.Event) int { return len(e.Text) + len(e.Payload) },
	}.page(page)
}

// resolveRange turns a caller's range into sequences. A cursor holds those that remain.
func (s *scopeTx) resolveRange(ctx context.Context, name string, within EventRange, remaining cursor) (episodic.Range, error) {
	c, _, err := episodic.ConversationNamed(ctx, s.tx, s.ID, name)
	if err != nil || remaining.Query != nil {
		return episodic.Range{Conversation: c.ID, After: remaining.Seq, Before: remaining.Number, Reverse: within.Reverse}, err
	}
	r := episodic.Range{Conversation: c.ID, After: within.After, Before: within.Before, Reverse: true}
	if within.Last != nil {
		newest, err := episodic.EventSizes(ctx, s.tx, s.ID, r, *within.Last)
		if err != nil || len(newest) == 0 {
			return episodic.Range{}, err
		}
		r = episodic.Through(c.ID, newest[len(newest)-1].Seq, newest[0].Seq)
	}
	r.Reverse = within.Reverse
	return r, nil
}

// detail is how much of each event to read.
type detail bool

const (
	textOnly     detail = false
	withPayloads detail = true
)

// eventsIn reads the events that fit in maxBytes, and one beyond to show that there are more.
func (s *scopeTx) eventsIn(ctx context.Context, r episodic.Range, limit, maxBytes int, d detail) ([]episodic.Event, error) {
	sizes, err := episodic.EventSizes(ctx, s.tx, s.ID, r, limit)
	if err != nil || len(sizes) == 0 {
		return nil, err
	}
	read, size := episodic.EventTexts, func(e episodic.EventSize) int { return e.Text }
	if d == withPayloads {
		read, size = episodic.WholeEvents, func(e episodic.EventSize) int { return e.Text + e.Payload }
	}
	return read(ctx, s.tx, s.ID, r, min(fitting(sizes, maxBytes, size)+1, limit))
}

// StreamEvents sends a history a page at a time, as far as it reached at the start. It holds no connection while it sends.
func (a *App) StreamEvents(ctx context.Context, user, conversation string, within EventRange, send func([]episodic.Event) error) error {
	end := int64(1)
	if err := a.readConversation(ctx, user, conversation, func(_ *scopeTx, c episodic.Conversation) error {
		end += c.LastSeq
		return nil
	}); err != nil {
		return err
	}
	within.Before = min(cmp.Or(within.Before, end), end)
	for page := (Page{Size: maxPageSize}); ; {
		listed, err := a.ListEvents(ctx, user, conversation, within, page)
		if err != nil || len(listed.Items) == 0 {
			return err
		}
		if err := send(listed.Items); err != nil || listed.NextToken == "" {
			return err
		}
		if page.Token, err = listed.NextToken, a.checkStillValid(ctx); err != nil {
			return err
		}
	}
}
