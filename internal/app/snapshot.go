package app

import (
	"context"

	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/internal/window"
	"github.com/carryover-memory/carryover/memory"
)

const maxSnapshotEvents = 100_000

// Snapshot is a history as a value.
type Snapshot struct {
	Events     []NewEvent
	Summary    string
	Summarized int // how many of the first events the summary stands in for
}

func (s *Snapshot) check() error {
	if s != nil && s.Summarized > len(s.Events) {
		return memory.Invalidf("snapshot.summarized_events", "is %d, and there are only %d events", s.Summarized, len(s.Events))
	}
	return nil
}

// tail numbers a caller's events by their place, as they were never given sequences here.
func (s *Snapshot) tail(payloads bool) tail {
	events := make([]memory.Event, len(s.Events))
	for i, event := range s.Events {
		events[i] = event.Event
		if events[i].Seq = int64(i + 1); !payloads {
			events[i].Payload, events[i].PayloadFormat = nil, ""
		}
	}
	t := tail{Grouped: window.Group(events)}
	t.compaction.Text, t.compaction.ToSeq = s.Summary, int64(s.Summarized)
	return t
}

// GetSnapshot returns a whole history that this service holds, if one request could load it back.
func (a *App) GetSnapshot(ctx context.Context, user, conversation string) (snapshot Snapshot, err error) {
	err = a.readConversation(ctx, user, conversation, func(s *scopeTx, c episodic.Conversation) error {
		if c.History != memory.HeldByService {
			return errOwner(c, "there is no snapshot to take here")
		}
		all := episodic.Range{Conversation: c.ID}
		sizes, err := episodic.EventSizes(ctx, s.tx, s.ID, all, maxSnapshotEvents+1)
		if err != nil {
			return err
		}
		const overhead = 256
		if len(sizes) > min(maxSnapshotEvents, fitting(sizes, memory.MaxRequestBytes, func(e episodic.EventSize) int { return e.Text + e.Payload + overhead })) {
			return memory.Errorf(memory.ErrPrecondition, "HISTORY_TOO_LARGE", "a snapshot holds at most %d events and 64 MiB: stream this history instead", maxSnapshotEvents)
		}
		compaction, _, err := s.usableCompaction(ctx, c, occasion{Now: s.now})
		if err != nil {
			return err
		}
		events, err := episodic.WholeEvents(ctx, s.tx, s.ID, all, len(sizes))
		snapshot.Summary = compaction.Text
		for _, event := range events {
			if snapshot.Events = append(snapshot.Events, NewEvent{Event: event.Event, Scored: true}); event.Seq <= compaction.ToSeq {
				snapshot.Summarized++
			}
		}
		return err
	})
	return snapshot, err
}
