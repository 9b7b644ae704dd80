package app

import (
	"context"
	"slices"

	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/internal/store/semantic"
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/retrieval"
)

const withheldMask = "[withheld]"

func turnAt(hit retrieval.Hit, offset int64) episodic.Position {
	return episodic.Position{Conversation: hit.Ref.Conversation, Seq: hit.Ref.Seq + offset}
}

// positionsOf lists the events that addTurns needs. A reranker also reads the one before each.
func (r *recall) positionsOf(hits []retrieval.Hit) (positions []episodic.Position) {
	for _, hit := range hits {
		if positions = append(positions, turnAt(hit, 0)); r.Rerank {
			positions = append(positions, turnAt(hit, -1))
		}
	}
	return positions
}

func (r *recall) addTurns(ctx context.Context, s *scopeTx, turns rankedTurns, index *resident) error {
	for _, hit := range turns.hits {
		event, found := turns.events[turnAt(hit, 0)]
		if !found {
			continue
		}
		r.events[turnKey{event.Conversation, event.Seq}] = event
		outdated, err := s.outdatedSpans(ctx, event, index)
		if err != nil {
			return err
		}
		r.items = append(r.items, retrieval.Item{
			Tier: memory.TierEpisodic, Text: r.visible(event, hit.Span, index), Score: hit.Score, Outdated: len(outdated) > 0,
			Source: event.Role.Source(), Role: event.Role, Speaker: event.Speaker, Time: event.Time, Tags: event.Tags, Metadata: event.Metadata,
			Evidence: []memory.Evidence{{Conversation: event.Conversation, EventID: event.ID, Seq: event.Seq, Span: hit.Span}},
		})
		if previous, found := turns.events[turnAt(hit, -1)]; found && r.Rerank {
			r.items[len(r.items)-1].PrecedingText = r.visible(previous, endOf(previous.Text), index)
		}
	}
	return nil
}

// outdatedSpans finds where a turn states or echoes an ended fact. Words that
// give the fact that replaced it often mention it too, and they are not outdated.
func (s *scopeTx) outdatedSpans(ctx context.Context, event memory.Event, index *resident) ([]memory.Span, error) {
	mentions := index.ended.In(event)
	if len(mentions) == 0 {
		return nil, nil
	}
	for _, span := range index.successors.In(event) {
		mentions = slices.DeleteFunc(mentions, span.Overlaps)
	}
	citations, err := semantic.Citations(ctx, s.tx, s.ID, event.Conversation, event.Seq)
	var stated []memory.Span
	for _, citation := range citations {
		if citation.Status.Ended() {
			stated = append(stated, citation.Span)
		} else {
			mentions = slices.DeleteFunc(mentions, citation.Span.Overlaps)
		}
	}
	return append(mentions, stated...), err
}

// visible returns a passage of a turn, with its withheld words masked unless it is of the present conversation.
func (r *recall) visible(event memory.Event, passage memory.Span, index *resident) string {
	var withheld []memory.Span
	if event.Conversation != r.Conversation {
		withheld = index.withheld.In(event)
	}
	return memory.Mask(passage.Of(event.Text), mapSlice(withheld, func(span memory.Span) memory.Span {
		return memory.Span{Start: span.Start - passage.Start, End: span.End - passage.Start}
	}), withheldMask)
}
