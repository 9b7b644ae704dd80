package app

import (
	"context"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/internal/store/semantic"
	"github.com/carryover-memory/carryover/internal/store/working"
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
	if err := l.maskTitles(ctx, mentions); err != nil {
		return Forgotten{}, err
	}
	if err := l.maskTasks(ctx, mentions); err != nil {
		return Forgotten{}, err
	}
	if err := l.rebuildSummaries(ctx, l.policy, func(summary episodic.Summary) bool {
		return repeats(summary, mentions) || slices.ContainsFunc(masked, func(at episodic.Position) bool {
			return at.Conversation == summary.ConversationID && summary.FromSeq <= at.Seq && at.Seq <= summary.ToSeq
		})
	}); err != nil {
		return Forgotten{}, err
	}
	// The ids stay, so that a conversation that knew the fact can be told.
	verdict := memory.Verdict{Outcome: memory.OutcomeForget, Rule: "requested", Reason: "The caller asked for it to be forgotten."}
	l.record(memory.Decision{Verdict: verdict, Origin: memory.OriginDirect, Related: factIDs(versions)})
	return Forgotten{Versions: len(versions), Events: len(masked)}, l.close(ctx)
}

func maskEchoes(text string, mentions *writepolicy.Mentions) string {
	return memory.Mask(text, echoesIn(text, mentions), forgottenMask)
}

func (s *scopeTx) maskTitles(ctx context.Context, mentions *writepolicy.Mentions) error {
	titled, err := episodic.WithTitles(ctx, s.tx, s.ID)
	for _, c := range titled {
		if title := maskEchoes(c.Title, mentions); err == nil && title != c.Title {
			c.Title = title
			err = s.saveConversation(ctx, c)
		}
	}
	return err
}

func (s *scopeTx) maskTasks(ctx context.Context, mentions *writepolicy.Mentions) error {
	tasks, err := working.ListTasks(ctx, s.tx, s.ID, working.Listing{}, math.MaxInt32)
	for _, task := range tasks {
		masked := task
		masked.Title, masked.Steps = maskEchoes(task.Title, mentions), mapSlice(task.Steps, func(step memory.Step) memory.Step {
			return memory.Step{Text: maskEchoes(step.Text, mentions), Done: step.Done, Note: maskEchoes(step.Note, mentions)}
		})
		if err == nil && (masked.Title != task.Title || !slices.Equal(masked.Steps, task.Steps)) {
			masked.Revision = s.NextID() // so that a writer who read the old words cannot put them back
			err = working.SaveTask(ctx, s.tx, s.ID, masked)
		}
	}
	return err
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
func (s *scopeTx) maskEvents(ctx context.Context, mentions *writepolicy.Mentions) ([]episodic.Position, error) {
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
	return mapSlice(found, episodic.Event.Position), nil
}

// maskEvent rewrites an event without some spans, its payload or its vectors. What is left is embedded again.
func (s *scopeTx) maskEvent(ctx context.Context, event episodic.Event, spans []memory.Span) error {
	text := memory.Mask(event.Text, spans, forgottenMask)
	if err := episodic.RewriteEvent(ctx, s.tx, s.ID, event.Position(), text); err != nil || event.OriginID != event.ConversationID {
		return err // nothing cites or indexes a fork's copy
	}
	for _, span := range slices.Backward(spans) {
		replaced := memory.Evidence{Conversation: event.Conversation, Seq: event.Seq, Span: span}
		if err := semantic.MoveSpans(ctx, s.tx, s.ID, replaced, len(forgottenMask)); err != nil {
			return err
		}
	}
	return s.changeConversation(ctx, event.ConversationID, func(c *episodic.Conversation) error {
		anythingLeft := strings.ContainsFunc(strings.ReplaceAll(text, forgottenMask, ""), unicode.IsLetter)
		if !anythingLeft || !c.FeedsMemory() || event.Standing == episodic.Discarded {
			return nil
		}
		c.EmbeddedSeq = min(c.EmbeddedSeq, event.Seq-1)
		return episodic.SavePassages(ctx, s.tx, s.ID, s.passagesOf(event, retrieval.Split(text)))
	})
}
