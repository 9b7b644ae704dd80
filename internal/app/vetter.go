package app

import (
	"context"

	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/internal/store/working"
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy"
)

const outdatedMask = "[outdated]"

// vetter masks what no longer holds in whatever is about to be replayed.
type vetter struct {
	*scopeTx
	index  *resident
	barred writepolicy.Mentions // current facts that may not be replayed this time
	masked map[int64]bool       // the events that it changed, by sequence
}

func (v *vetter) prose(text string) string {
	return memory.Mask(text, append(echoesIn(text, &v.index.ended), echoesIn(text, &v.barred)...), outdatedMask)
}

// events masks in place. A masked event loses its payload, which holds the same words.
func (v *vetter) events(ctx context.Context, events []memory.Event) error {
	for i, event := range events {
		spans, err := v.outdatedSpans(ctx, event, v.index)
		if err != nil {
			return err
		}
		if spans = append(spans, v.barred.In(event)...); len(spans) > 0 {
			events[i].Text, events[i].Payload, events[i].PayloadFormat = memory.Mask(event.Text, spans, outdatedMask), nil, ""
			v.masked[event.Seq] = true
		}
	}
	return nil
}

// tail masks a history's events and summaries.
func (v *vetter) tail(ctx context.Context, t tail) (tail, error) {
	v.masked = map[int64]bool{}
	for _, events := range append([][]memory.Event{t.Unanswered, t.Orphans, t.Stranded}, t.Groups...) {
		if err := v.events(ctx, events); err != nil {
			return t, err
		}
	}
	t.compaction.Text = v.prose(t.compaction.Text)
	if earlier := t.earlier; earlier != nil {
		t.earlier = func(before int64) ([]episodic.Summary, error) {
			summaries, err := earlier(before)
			for i := range summaries {
				summaries[i].Text = v.prose(summaries[i].Text)
			}
			return summaries, err
		}
	}
	return t, nil
}

// reworded returns a task with each of its texts passed through change.
func reworded(task working.Task, change func(string) string) working.Task {
	task.Title, task.Steps = change(task.Title), mapSlice(task.Steps, func(step memory.Step) memory.Step {
		return memory.Step{Text: change(step.Text), Done: step.Done, Note: change(step.Note)}
	})
	return task
}
