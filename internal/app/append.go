package app

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/retrieval"
	"github.com/carryover-memory/carryover/writepolicy"
)

// Append asks to add events to a conversation.
type Append struct {
	User, Conversation string
	Events             []NewEvent
	Request            Request
	Wait               bool
}

// NewEvent is an event as a caller gives it. Its id and time may be empty.
type NewEvent struct {
	memory.Event
	Scored bool // the caller gave its importance
}

// Appended says what an append did.
type Appended struct {
	Count    int
	LastSeq  int64
	Digested bool
	Erased   bool // the request dates from before an erasure
}

// appendReceipt is kept for retries. From and To span the batch's events, new or not.
type appendReceipt struct {
	Conversation, From, To, LastSeq int64
	Count                           int
}

// preparedEvent is an event made ready outside the transaction.
type preparedEvent struct {
	memory.Event
	passages []retrieval.Passage
}

// AppendEvents stores a batch whole or not at all. It waits for no model unless asked to.
func (a *App) AppendEvents(ctx context.Context, in Append) (Appended, error) {
	caller, scope, err := authorize(ctx, mayConverse, Owner{User: in.User})
	if err != nil {
		return Appended{}, err
	}
	policy, err := a.policyOf(ctx, a.db.Direct(), caller.Tenant)
	if err != nil {
		return Appended{}, err
	}
	events, err := prepareEvents(policy, in.Events)
	if err != nil {
		return Appended{}, err
	}
	var receipt appendReceipt
	err = a.write(ctx, scope, func(s *scopeTx) error {
		receipt, err = once(ctx, s, in.Request, func() (appendReceipt, error) { return s.append(ctx, in.Conversation, events) })
		return err
	})
	if errors.Is(err, errErasedRequest) {
		return Appended{Erased: true}, nil
	} else if err != nil {
		return Appended{}, err
	}
	a.wake()
	return Appended{Count: receipt.Count, LastSeq: receipt.LastSeq, Digested: in.Wait && a.awaitDigest(ctx, scope.ID(), receipt)}, nil
}

// prepareEvents redacts, scores and analyzes a batch.
func prepareEvents(policy tenantPolicy, batch []NewEvent) ([]preparedEvent, error) {
	prepared := make([]preparedEvent, 0, len(batch))
	firstUse := map[string]int{}
	for i, given := range batch {
		event := given.Event
		if event.ID == "" {
			event.ID = newID()
		}
		if first, repeated := firstUse[event.ID]; repeated {
			if batch[first].Text != given.Text || batch[first].Role != given.Role || !bytes.Equal(batch[first].Payload, given.Payload) {
				return nil, memory.Invalidf(fmt.Sprintf("events[%d].id", i), "is also the id of events[%d], which is a different event", first)
			}
			continue
		}
		firstUse[event.ID] = i

		var err error
		if event.Payload, err = policy.ScreenPayload(event.Payload); err != nil {
			return nil, memory.Invalidf(fmt.Sprintf("events[%d].payload", i), "%v", err)
		}
		event.Text = policy.screen(event.Text)
		if !given.Scored {
			event.Importance = writepolicy.Importance(event)
		}
		prepared = append(prepared, preparedEvent{Event: event, passages: retrieval.Split(event.Text)})
	}
	return prepared, nil
}

func (s *scopeTx) append(ctx context.Context, name string, batch []preparedEvent) (appendReceipt, error) {
	conversation, found, err := episodic.ConversationNamed(ctx, s.tx, s.ID, name)
	if err != nil {
		return appendReceipt{}, err
	}
	var known map[string]int64
	if !found {
		conversation = episodic.Conversation{ID: s.NextID(), Name: name, CreatedAt: s.now}
	} else if known, err = episodic.SeqsByID(ctx, s.tx, s.ID, conversation.ID, mapSlice(batch, func(e preparedEvent) string { return e.ID })); err != nil {
		return appendReceipt{}, err
	}

	var (
		events   []episodic.Event
		passages []episodic.Passage
		seqs     = slices.Collect(maps.Values(known))
	)
	for _, event := range batch {
		if _, stored := known[event.ID]; stored {
			continue
		}
		event.Seq, event.Received = conversation.LastSeq+int64(len(events))+1, s.now
		if event.Time.IsZero() {
			event.Time = s.now
		}
		stored := episodic.Event{Event: event.Event, ConversationID: conversation.ID}
		events, seqs = append(events, stored), append(seqs, event.Seq)
		passages = append(passages, s.passagesOf(stored, event.passages)...)
	}
	receipt := appendReceipt{
		Conversation: conversation.ID, From: slices.Min(seqs), To: slices.Max(seqs),
		LastSeq: conversation.LastSeq + int64(len(events)), Count: len(events),
	}
	if len(events) == 0 {
		return receipt, nil
	}

	// Work that is already waiting keeps its place in line, and its lease.
	if conversation.EmbeddedSeq == conversation.LastSeq {
		conversation.EmbedDue = s.now
	}
	if conversation.DigestedSeq == conversation.LastSeq {
		conversation.DigestDue = s.now
	}
	conversation.LastSeq, conversation.UpdatedAt = receipt.LastSeq, s.now
	if err := episodic.SaveConversation(ctx, s.tx, s.ID, conversation); err != nil {
		return receipt, err
	}
	if err := episodic.InsertEvents(ctx, s.tx, s.ID, events); err != nil {
		return receipt, err
	}
	return receipt, episodic.SavePassages(ctx, s.tx, s.ID, passages)
}

func (s *scopeTx) passagesOf(event episodic.Event, split []retrieval.Passage) []episodic.Passage {
	revision := s.nextRevision()
	rows := make([]episodic.Passage, len(split))
	for part, passage := range split {
		rows[part] = episodic.Passage{
			Position: event.Position(), Part: part, Span: passage.Span, Terms: passage.Terms, Revision: revision,
			Role: event.Role, Speaker: event.Speaker, Time: event.StatedAt(), Importance: event.Importance,
		}
	}
	return rows
}
