package app

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/internal/store/semantic"
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/retrieval"
	"github.com/carryover-memory/carryover/writepolicy"
)

const forgottenMask = "[forgotten]"

// Forgotten counts what forgetting a fact removed.
type Forgotten struct {
	Versions, Events int
}

// ForgetFact destroys every version of a fact, and masks the words that stated or echoed it.
func (a *App) ForgetFact(ctx context.Context, act FactAct) (forgotten Forgotten, err error) {
	w, err := a.newWriter(ctx, mayEditFacts, act.Owner)
	if err != nil {
		return forgotten, err
	}
	err = a.write(ctx, w.scope, func(s *scopeTx) error {
		forgotten, err = once(ctx, s, act.Request, func() (Forgotten, error) { return w.ledger(s).forget(ctx, act.ID, w.caller.curates()) })
		return err
	})
	if err != nil {
		return forgotten, err
	}
	a.residents.drop(w.scope.ID())
	a.wake()
	return forgotten, a.finishErasing(ctx, w.scope.ID())
}

func (l *ledger) forget(ctx context.Context, id string, mayUnpin bool) (Forgotten, error) {
	versions, err := l.copiesOf(ctx, id)
	if err != nil {
		return Forgotten{}, err
	}
	if !mayUnpin && slices.ContainsFunc(versions, func(f memory.Fact) bool { return f.Pinned }) {
		return Forgotten{}, memory.Errorf(memory.ErrPrecondition, "OUTRANKED", "the fact is pinned, so only an admin or a curator can forget it")
	}
	l.Unscrubbed = true
	if err := l.delete(ctx, factIDs(versions)...); err != nil {
		return Forgotten{}, err
	}
	if err := semantic.DeleteDecisions(ctx, l.tx, l.ID, factIDs(versions)); err != nil {
		return Forgotten{}, err
	}
	// A digest in flight has read the words, and would bring the fact back.
	if err := episodic.VoidLeases(ctx, l.tx, l.ID, l.now); err != nil {
		return Forgotten{}, err
	}
	mentions := mentionsOf(versions)
	masked, err := l.maskEvents(ctx, mentions)
	if err != nil {
		return Forgotten{}, err
	}
	return Forgotten{Versions: len(versions), Events: len(masked)}, l.rebuildSummaries(ctx, l.policy, func(summary episodic.Summary) bool {
		return covers(summary, masked) || repeats(summary, mentions)
	})
}

// copiesOf returns a fact's versions, and any declined fact that says the same as one of them.
func (s *scopeTx) copiesOf(ctx context.Context, id string) ([]memory.Fact, error) {
	fact, err := s.fact(ctx, id)
	if err != nil {
		return nil, err
	}
	versions, err := semantic.Versions(ctx, s.tx, s.ID, fact.Lineage)
	if err != nil {
		return nil, err
	}
	declined, err := semantic.Declined(ctx, s.tx, s.ID, mapSlice(versions, writepolicy.Fingerprint))
	return append(versions, slices.DeleteFunc(declined, func(f memory.Fact) bool { return f.Lineage == fact.Lineage })...), err
}

// maskEvents masks the mentions in every event of the scope, and says which events had any.
func (s *scopeTx) maskEvents(ctx context.Context, mentions *writepolicy.Mentions) ([]memory.Evidence, error) {
	var found []episodic.Event
	if err := episodic.EachEvent(ctx, s.tx, s.ID, func(event episodic.Event) error {
		if len(mentions.In(event.Event)) > 0 {
			found = append(found, event)
		}
		return nil
	}); err != nil {
		return nil, err
	}
	for _, event := range found {
		if err := s.maskEvent(ctx, event, mentions.In(event.Event)); err != nil {
			return nil, err
		}
	}
	return mapSlice(found, func(e episodic.Event) memory.Evidence {
		return memory.Evidence{Conversation: e.Conversation, Seq: e.Seq}
	}), nil
}

// maskEvent rewrites an event without some spans, its payload or its vectors. What is left is embedded again.
func (s *scopeTx) maskEvent(ctx context.Context, event episodic.Event, spans []memory.Span) error {
	for _, span := range slices.Backward(spans) {
		replaced := memory.Evidence{Conversation: event.Conversation, Seq: event.Seq, Span: span}
		if err := semantic.MoveSpans(ctx, s.tx, s.ID, replaced, len(forgottenMask)); err != nil {
			return err
		}
	}
	text := memory.Mask(event.Text, spans, forgottenMask)
	if err := episodic.RewriteEvent(ctx, s.tx, s.ID, event.Position(), text); err != nil {
		return err
	}
	if !strings.ContainsFunc(strings.ReplaceAll(text, forgottenMask, ""), unicode.IsLetter) {
		return nil // nothing is left to recall
	}
	if err := episodic.SavePassages(ctx, s.tx, s.ID, s.passagesOf(event, retrieval.Split(text))); err != nil {
		return err
	}
	return s.changeConversation(ctx, event.ConversationID, func(c *episodic.Conversation) error {
		c.EmbeddedSeq = min(c.EmbeddedSeq, event.Seq-1)
		return nil
	})
}
