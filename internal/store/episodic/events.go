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

// Standing is whether an event has been cut from its conversation's history.
type Standing string

// The standings. A cut event's row stays, as the evidence of what was learned from it.
const (
	Live      Standing = "live"
	Hidden    Standing = "hidden"    // out of the history, and still recalled and learned from
	Discarded Standing = "discarded" // neither
)

const live = "standing = 'live'"

// Event is a stored event.
type Event struct {
	memory.Event
	ConversationID int64
	OriginID       int64 // differs from ConversationID in a fork's copy
	Standing       Standing
}

// Position returns where the event is.
func (e Event) Position() Position { return Position{e.ConversationID, e.Seq} }

// Plain returns events without what only the store needs.
func Plain(events []Event) []memory.Event {
	plain := make([]memory.Event, len(events))
	for i, event := range events {
		plain[i] = event.Event
	}
	return plain
}

const eventColumns = `seq, id, origin, standing, role, speaker, said_at, utc_offset, received_at, importance,
	call_ids, reasoning, tags, metadata, text, payload_format`

func (e *Event) fields() []any {
	return []any{
		&e.ConversationID, &e.Seq, &e.ID, &e.OriginID, &e.Standing, &e.Role, &e.Speaker, store.Time(&e.Time), store.Zone(&e.Time),
		store.Time(&e.Received), &e.Importance, store.JSON(&e.CallIDs), &e.Reasoning, store.JSON(&e.Tags), &e.Metadata, &e.Text, &e.PayloadFormat,
	}
}

var (
	newEvents = store.Rows[Event]{
		Table:   store.Events,
		Columns: "conversation, " + eventColumns + ", payload",
		Fields:  func(e *Event) []any { return append(e.fields(), &e.Payload) },
	}
	// eventTexts leaves out payloads, which can be large.
	eventTexts = store.Rows[Event]{
		Table:   store.Events,
		Columns: "conversation, " + eventColumns + ", " + nameOf(store.Events, "origin"),
		Fields:  func(e *Event) []any { return append(e.fields(), &e.Conversation) },
	}
	wholeEvents = store.Rows[Event]{
		Table:   store.Events,
		Columns: eventTexts.Columns + ", payload",
		Fields:  func(e *Event) []any { return append(eventTexts.Fields(e), &e.Payload) },
	}
)

// InsertEvents adds events to their conversations' logs.
func InsertEvents(ctx context.Context, tx store.Tx, scope store.ScopeID, events []Event) error {
	return newEvents.Insert(ctx, tx, scope, events...)
}

// SeqsByID returns the sequence of each of the ids that the conversation's history already has.
func SeqsByID(ctx context.Context, tx store.Tx, scope store.ScopeID, conversation int64, ids []string) (map[string]int64, error) {
	var (
		id   string
		seq  int64
		seqs = map[string]int64{}
	)
	err := tx.Scan(ctx, []any{&id, &seq}, func() error { seqs[id] = seq; return nil },
		"SELECT id, seq FROM events WHERE scope_id = ? AND conversation = ? AND id IN ? AND "+live, scope, conversation, ids)
	return seqs, err
}

// Range is part of a conversation: the events between two sequences, exclusive.
type Range struct {
	Conversation  int64
	After, Before int64 // a Before of 0 is the end
	Reverse       bool
	Remembered    bool // hidden events count too, not only those in the history
}

// Through returns the range from one event through another, inclusive.
func Through(conversation, from, to int64) Range {
	return Range{Conversation: conversation, After: from - 1, Before: to + 1}
}

func (r Range) filter(limit int) store.Filter {
	var f store.Filter
	f.Then("AND conversation = ? AND seq > ?", r.Conversation, r.After)
	f.And(r.Before > 0, "seq < ?", r.Before)
	f.And(r.Remembered, "standing <> 'discarded'")
	f.And(!r.Remembered, live)
	if f.Then("ORDER BY seq"); r.Reverse {
		f.Then("DESC")
	}
	f.Then("LIMIT ?", limit)
	return f
}

// EventSize lets a reader bound a range by bytes before reading it.
type EventSize struct {
	Seq           int64
	Text, Payload int
}

var eventSizes = store.Rows[EventSize]{
	Table:   store.Events,
	Columns: "seq, octet_length(text), COALESCE(octet_length(payload), 0)",
	Fields:  func(s *EventSize) []any { return []any{&s.Seq, &s.Text, &s.Payload} },
}

// EventSizes measures the first events of a range.
func EventSizes(ctx context.Context, tx store.Tx, scope store.ScopeID, r Range, limit int) ([]EventSize, error) {
	f := r.filter(limit)
	return eventSizes.Select(ctx, tx, scope, f.Clause, f.Args...)
}

// WholeEvents reads the first events of a range, with their payloads.
func WholeEvents(ctx context.Context, tx store.Tx, scope store.ScopeID, r Range, limit int) ([]Event, error) {
	f := r.filter(limit)
	return wholeEvents.Select(ctx, tx, scope, f.Clause, f.Args...)
}

// WholeEvent reads one event, cut or not, with its payload.
func WholeEvent(ctx context.Context, tx store.Tx, scope store.ScopeID, at Position) (Event, error) {
	event, _, err := wholeEvents.Find(ctx, tx, scope, "AND conversation = ? AND seq = ?", at.Conversation, at.Seq)
	return event, err
}

// EventTexts reads the first events of a range, without their payloads.
func EventTexts(ctx context.Context, tx store.Tx, scope store.ScopeID, r Range, limit int) ([]Event, error) {
	f := r.filter(limit)
	return eventTexts.Select(ctx, tx, scope, f.Clause, f.Args...)
}

// FinalMessage finds the last thing that the assistant said, as against reasoned or called.
func FinalMessage(ctx context.Context, tx store.Tx, scope store.ScopeID, conversation int64) (final Event, found bool, err error) {
	err = eventTexts.Each(ctx, tx, scope, func(e Event) error {
		if final, found = e, len(e.CallIDs) == 0 && !e.Reasoning; found {
			return store.ErrStop
		}
		return nil
	}, "AND conversation = ? AND role = ? AND "+live+" ORDER BY seq DESC", conversation, memory.RoleAssistant)
	return final, found, err
}

// EventsAt reads events without their payloads.
func EventsAt(ctx context.Context, tx store.Tx, scope store.ScopeID, positions []Position) (map[Position]memory.Event, error) {
	var b store.Batch
	events := QueueEventsAt(&b, tx, scope, positions)
	return events, tx.Run(ctx, &b)
}

// QueueEventsAt is EventsAt for a batch, which fills the map when it is run.
func QueueEventsAt(b *store.Batch, tx store.Tx, scope store.ScopeID, positions []Position) map[Position]memory.Event {
	source := eventsAtAnyOf
	if tx.HasArrays() {
		source = eventsAtEachOf
	}
	events := make(map[Position]memory.Event, len(positions))
	for some := range slices.Chunk(positions, 64) {
		var event Event
		from, args := source(scope, some)
		b.Scan(eventTexts.Fields(&event), func() error { events[event.Position()] = event.Event; return nil },
			"SELECT "+eventTexts.Columns+" FROM "+from, args...)
	}
	return events
}

func eventsAtAnyOf(scope store.ScopeID, positions []Position) (from string, args []any) {
	const at = "(scope_id = ? AND conversation = ? AND seq = ?)"
	for _, p := range positions {
		args = append(args, scope, p.Conversation, p.Seq)
	}
	return "events WHERE " + strings.Repeat(at+" OR ", len(positions)-1) + at, args
}

// eventsAtEachOf is for PostgreSQL, which would plan a long OR anew for each call. The limit keeps it to one look-up a position.
func eventsAtEachOf(scope store.ScopeID, positions []Position) (from string, args []any) {
	var conversations, seqs []int64
	for _, p := range positions {
		conversations, seqs = append(conversations, p.Conversation), append(seqs, p.Seq)
	}
	return `unnest(CAST(? AS BIGINT[]), CAST(? AS BIGINT[])) wanted (c, s),
		LATERAL (SELECT * FROM events WHERE scope_id = ? AND conversation = c AND seq = s LIMIT 1) events`, []any{conversations, seqs, scope}
}

// EachEvent streams the events of all of a scope's conversations, cut or not, without their payloads. fn must not use tx.
func EachEvent(ctx context.Context, tx store.Tx, scope store.ScopeID, fn func(Event) error) error {
	return eventTexts.Each(ctx, tx, scope, fn, "AND conversation IN (SELECT id FROM conversations WHERE scope_id = ?)", scope)
}

// RewriteEvent saves an event's text, tags and metadata, and drops its payload and its passages. It reports whether it had any.
func RewriteEvent(ctx context.Context, e store.Eraser, event Event) (indexed bool, err error) {
	at := event.Position()
	dropped, err := e.Tx.Affect(ctx, "DELETE FROM passages WHERE scope_id = ? AND conversation = ? AND seq = ?", e.Scope, at.Conversation, at.Seq)
	if err != nil {
		return false, err
	}
	e.Tally.Add(store.Passages, store.Count{Deleted: dropped})
	e.Tally.Add(store.Events, store.Count{Rewritten: 1})
	return dropped > 0, e.Tx.Exec(ctx, "UPDATE events SET text = ?, tags = ?, metadata = ?, payload = NULL, payload_format = '' WHERE scope_id = ? AND conversation = ? AND seq = ?",
		event.Text, store.JSON(&event.Tags), event.Metadata, e.Scope, at.Conversation, at.Seq)
}
