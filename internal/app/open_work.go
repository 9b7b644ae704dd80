package app

import (
	"cmp"
	"context"

	"github.com/carryover-memory/carryover/internal/store/working"
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/retrieval"
)

// The sections of an opening that come from working memory.

const (
	maxOpenState     = 1000
	maxOpenApprovals = 20
	maxOpenEffects   = 100
	maxOtherTasks    = 10
	maxOpenValue     = 256 << 10
)

func (o *opener) addTask(ctx context.Context) error {
	task, found, err := working.ActiveTask(ctx, o.tx, o.ID, o.c.Name)
	if err != nil || !found {
		return err
	}
	notes := []retrieval.Note{{Kind: "task", Name: task.ID, Text: task.Title}}
	for _, step := range task.Steps {
		note := retrieval.Note{Kind: "step", Remark: "open", Text: step.Text}
		if step.Done {
			note.Remark = "done"
		}
		if step.Note != "" {
			note.Text += ": " + step.Note
		}
		notes = append(notes, note)
	}
	if o.replay(Entry{Kind: EntryTask, ID: task.ID}, retrieval.SectionTask, notes...) {
		o.out.Task = &task
	}
	return nil
}

// addOtherTasks names the tasks that this conversation could take over. They are not put before the model as its own.
func (o *opener) addOtherTasks(ctx context.Context) error {
	tasks, err := working.ListTasks(ctx, o.tx, o.ID, working.Listing{Status: string(memory.TaskOpen)}, maxOtherTasks)
	for _, task := range tasks {
		if task.Steps = nil; o.out.Task == nil || o.out.Task.ID != task.ID {
			o.out.OtherTasks = append(o.out.OtherTasks, task)
		}
	}
	return err
}

func (o *opener) addApprovals(ctx context.Context) error {
	approvals, err := working.ListApprovals(ctx, o.tx, o.ID, working.Listing{Conversations: []string{o.c.Name}}, o.now, maxOpenApprovals)
	for _, approval := range approvals {
		entry := Entry{Kind: EntryApproval, ID: approval.ID}
		note := retrieval.Note{Kind: "approval", Name: approval.ID, Remark: string(approval.Status), Text: approval.Action}
		switch {
		case approval.Status == memory.ApprovalClaimed:
			continue
		case approval.Status == memory.ApprovalVoid:
			// The history may still say "approved", so the model is told otherwise.
			entry.Bar, note.Text = barVoid, approval.Action+" ("+approval.Reason+" Ask again.)"
			o.brief.Add(retrieval.SectionState, note)
		case approval.Status == memory.ApprovalGranted && o.in.Authority == nil:
			entry.Bar = barUnchecked
		}
		o.replay(entry, retrieval.SectionState, note)
		o.out.Approvals = append(o.out.Approvals, approval)
	}
	return err
}

// addEffects reports what was begun here, or in the conversation that this was forked from, and never completed.
func (o *opener) addEffects(ctx context.Context) error {
	listing := working.Listing{Status: string(memory.EffectStarted), Conversations: []string{o.c.Name, o.c.ForkedFrom}}
	started, err := working.ListEffects(ctx, o.tx, o.ID, listing, maxPageBytes, maxOpenEffects)
	for _, effect := range started {
		o.account(Entry{Kind: EntryEffect, ID: effect.Key, Bar: barUnknown})
	}
	return err
}

// addState replays this conversation's entries and the user's own, last written first.
func (o *opener) addState(ctx context.Context) error {
	owners := []string{o.c.Name}
	if !o.c.Standalone {
		owners = append(owners, "")
	}
	entries, err := working.Entries(ctx, o.tx, o.ID, owners, o.now, min(o.in.TokenBudget*bytesPerToken, maxOpenValue), maxOpenState)
	for _, state := range entries {
		entry := Entry{Kind: EntryState, ID: state.Key, Owner: state.Manifest.Owner, Bar: state.Manifest.Bar(state.UpdatedAt, o.on)}
		if len(state.Value) < state.Size {
			entry.Bar = cmp.Or(entry.Bar, barBudget)
		}
		note := retrieval.Note{Kind: "state", Name: state.Key, Text: state.Value}
		if state.Conversation == "" {
			note.Remark = "the user's"
		}
		if o.replay(entry, retrieval.SectionState, note) {
			o.out.State = append(o.out.State, state.StateEntry)
		}
	}
	return err
}
