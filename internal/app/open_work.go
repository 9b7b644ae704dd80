package app

import (
	"cmp"
	"context"

	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/internal/store/working"
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/retrieval"
)

// The sections of an opening that come from working memory.

const (
	maxOpenState     = 1000
	maxOpenApprovals = 20
	maxOpenClaimed   = 5
	maxOpenEffects   = 20
	maxOtherTasks    = 10
	maxOpenValue     = 256 << 10
)

func (o *opener) addTask(ctx context.Context) error {
	task, found, err := working.ActiveTask(ctx, o.tx, o.ID, o.c.Name)
	if err != nil || !found {
		return err
	}
	task = reworded(task, o.prose)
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
		shared, sharesErr := o.sharesWith(ctx, task.Conversation)
		if err = cmp.Or(err, sharesErr); shared && (o.out.Task == nil || o.out.Task.ID != task.ID) {
			task.Title, task.Steps = o.prose(task.Title), nil
			o.out.OtherTasks = append(o.out.OtherTasks, task)
		}
	}
	return err
}

// sharesWith reports whether the opened conversation may be told of another's work.
func (o *opener) sharesWith(ctx context.Context, name string) (bool, error) {
	other, _, err := episodic.ConversationNamed(ctx, o.tx, o.ID, name)
	return o.inHistory(name, 0) || (!other.Standalone && !o.c.Standalone), err
}

func (o *opener) addApprovals(ctx context.Context) error {
	claimed := string(memory.ApprovalClaimed)
	unclaimed, err := working.ListApprovals(ctx, o.tx, o.ID, working.Listing{Conversations: o.branchNames(), ExceptStatus: claimed}, o.now, maxOpenApprovals)
	if err != nil {
		return err
	}
	spent, err := working.ListApprovals(ctx, o.tx, o.ID, working.Listing{Conversations: o.branchNames(), Status: claimed}, o.now, maxOpenClaimed)
	for _, approval := range append(unclaimed, spent...) {
		if o.inHistory(approval.Conversation, approval.AtSeq) {
			o.addApproval(approval)
		}
	}
	return err
}

func (o *opener) addApproval(approval working.Approval) {
	approval.Action, approval.Reason = o.prose(approval.Action), o.prose(approval.Reason)
	entry := Entry{Kind: EntryApproval, ID: approval.ID}
	note := retrieval.Note{Kind: "approval", Name: approval.ID, Remark: string(approval.Status), Text: approval.Action}
	switch {
	case approval.Status == memory.ApprovalClaimed:
		entry.Bar = barClaimed
	case approval.Status == memory.ApprovalVoid:
		// The history may still say "approved", so the model is told otherwise, briefly if need be.
		entry.Bar, note.Text = barVoid, approval.Reason+" Ask again: "+approval.Action
		if !o.brief.Add(retrieval.SectionState, note) {
			note.Text = approval.Reason + " Ask again."
			o.brief.Add(retrieval.SectionState, note)
		}
	case approval.Status == memory.ApprovalGranted && o.in.Authority == nil:
		entry.Bar = barUnchecked
	}
	o.replay(entry, retrieval.SectionState, note)
	o.out.Approvals = append(o.out.Approvals, approval)
}

// addEffects reports what was begun and never completed. Any of the user's conversations may be about to do it again.
func (o *opener) addEffects(ctx context.Context) error {
	started, err := working.ListEffects(ctx, o.tx, o.ID, working.Listing{Status: string(memory.EffectStarted)}, maxPageBytes, maxOpenEffects)
	for _, effect := range started {
		shared, sharesErr := o.sharesWith(ctx, effect.Conversation)
		if err = cmp.Or(err, sharesErr); shared {
			o.account(Entry{Kind: EntryEffect, ID: effect.Key, Bar: barUnknown})
		}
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
		entry := Entry{Kind: EntryState, ID: state.Key, Owner: state.Manifest.Owner, Bar: barOf(state.Manifest, state.UpdatedAt, o.on)}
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
