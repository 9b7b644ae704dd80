package episodic

import (
	"context"
	"slices"
	"strings"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/memory"
)

// Position locates an event within a scope.
type Position struct {
	Conversation, Seq int64
}

// Event is a stored event.
type Event struct {
	memory.Event
	ConversationID int64
}

// Position returns where the event is.
func (e Event) Position() Position { return Position{e.ConversationID, e.Seq} }

const eventColumns = "conversation, seq, id, role, speaker, said_at, utc_offset, received_at, importance, call_id, text, payload_format"

func (e *Event) fields() []any {
	return []any{
		&e.ConversationID, &e.Seq, &e.ID, &e.Role, &e.Speaker, store.Time(&e.Time), store.Zone(&e.Time),
		store.Time(&e.Received), &e.Importance, &e.CallID, &e.Text, &e.PayloadFormat,
	}
}

var (
	wholeEvents = store.Rows[Event]{
		Table:   store.Events,
		Columns: eventColumns + ", payload",
		Fields:  func(e *Event) []any { return append(e.fields(), &e.Payload) },
	}
	// eventTexts leaves out payloads, which can be large, and is only read.
	eventTexts = store.Rows[Event]{
		Table:   store.Events,
		Columns: eventColumns + ", " + nameOfConversation(store.Events),
		Fields:  func(e *Event) []any { return append(e.fields(), &e.Conversation) },
	}
)

// InsertEvents adds events to their conversations' logs.
func InsertEvents(ctx context.Context, tx store.Tx, scope store.ScopeID, events []Event) error {
	return wholeEvents.Insert(ctx, tx, scope, events...)
}

// SeqsByID returns the sequence of each of the ids that the conversation already has.
func SeqsByID(ctx context.Context, tx store.Tx, scope store.ScopeID, conversation int64, ids []string) (map[string]int64, error) {
	var (
		id   string
		seq  int64
		seqs = map[string]int64{}
	)
	err := tx.Scan(ctx, []any{&id, &seq}, func() error { seqs[id] = seq; return nil },
		"SELECT id, seq FROM events WHERE scope_id = ? AND conversation = ? AND id IN ?", scope, conversation, ids)
	return seqs, err
}

// EventSizes returns the size in bytes of the text and payload of each of the first events after a position.
func EventSizes(ctx context.Context, tx store.Tx, scope store.ScopeID, after Position, limit int) ([]EventSize, error) {
	return store.Query(ctx, tx, func(s *EventSize) []any { return []any{&s.Seq, &s.Text, &s.Payload} },
		`SELECT seq, octet_length(text), COALESCE(octet_length(payload), 0) FROM events
		WHERE scope_id = ? AND conversation = ? AND seq > ? ORDER BY seq LIMIT ?`, scope, after.Conversation, after.Seq, limit)
}

// EventSize lets a reader bound a range by bytes before reading it.
type EventSize struct {
	Seq           int64
	Text, Payload int
}

const inRange = "AND conversation = ? AND seq BETWEEN ? AND ? ORDER BY seq"

// WholeEvents reads a range of events, inclusive, with their payloads.
func WholeEvents(ctx context.Context, tx store.Tx, scope store.ScopeID, conversation, from, to int64) ([]Event, error) {
	return wholeEvents.Select(ctx, tx, scope, inRange, conversation, from, to)
}

// EventsBetween reads a range of events, inclusive, without their payloads.
func EventsBetween(ctx context.Context, tx store.Tx, scope store.ScopeID, conversation, from, to int64) ([]memory.Event, error) {
	var events []memory.Event
	err := eventTexts.Each(ctx, tx, scope, func(e Event) error { events = append(events, e.Event); return nil }, inRange, conversation, from, to)
	return events, err
}

// EventsAt reads events without their payloads.
func EventsAt(ctx context.Context, tx store.Tx, scope store.ScopeID, positions []Position) (map[Position]memory.Event, error) {
	const at = "(scope_id = ? AND conversation = ? AND seq = ?)"
	events := make(map[Position]memory.Event, len(positions))
	for batch := range slices.Chunk(positions, 64) {
		var (
			event Event
			args  []any
		)
		for _, p := range batch {
			args = append(args, scope, p.Conversation, p.Seq)
		}
		query := "SELECT " + eventTexts.Columns + " FROM events WHERE " + strings.Repeat(at+" OR ", len(batch)-1) + at
		if err := tx.Scan(ctx, eventTexts.Fields(&event), func() error { events[event.Position()] = event.Event; return nil }, query, args...); err != nil {
			return nil, err
		}
	}
	return events, nil
}

// EachEvent streams all of a scope's events without their payloads. fn must not use tx.
func EachEvent(ctx context.Context, tx store.Tx, scope store.ScopeID, fn func(Event) error) error {
	return eventTexts.Each(ctx, tx, scope, fn, "")
}

// RewriteEvent replaces an event's text, and drops its payload and its passages.
func RewriteEvent(ctx context.Context, tx store.Tx, scope store.ScopeID, at Position, text string) error {
	if err := store.Passages.Delete(ctx, tx, scope, "AND conversation = ? AND seq = ?", at.Conversation, at.Seq); err != nil {
		return err
	}
	return tx.Exec(ctx, "UPDATE events SET text = ?, payload = NULL, payload_format = '' WHERE scope_id = ? AND conversation = ? AND seq = ?",
		text, scope, at.Conversation, at.Seq)
}
