package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/cmd/carryover/internal/show"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func (a *app) tasks() *cobra.Command {
	return group("tasks", "Keep half-done work, and hand it to a later conversation",
		a.tasksList(), a.tasksShow(), a.tasksAdd(), a.tasksStep(),
		a.tasksEnd("finish", "Mark a task as done", pb.TaskStatus_TASK_STATUS_DONE),
		a.tasksEnd("abandon", "Give a task up", pb.TaskStatus_TASK_STATUS_ABANDONED), a.tasksTakeOver())
}

// workFilterFlags are those that the lists of tasks, approvals and effects share.
func workFilterFlags(cmd *cobra.Command, user, conversation *string) {
	userFlag(cmd, user, "whose they are")
	cmd.Flags().StringVar(conversation, "conversation", "", "only this conversation's")
}

// noneMatch names the conversation too, which may have come from a variable.
func noneMatch(things, user, conversation string) string {
	return fmt.Sprintf("No %s match.", entryName(things, user, conversation))
}

func (a *app) tasksList() *cobra.Command {
	var req pb.ListTasksRequest
	cmd := &cobra.Command{
		Use: "list", Short: "List a user's tasks, the last created first", Args: cobra.NoArgs,
		Example: "  carryover tasks list --user ana --status open",
		RunE: a.calling(func(ctx context.Context, c *client.Client, _ []string) error {
			tasks, err := collect(c.Tasks(ctx, &req))
			if err != nil {
				return err
			}
			return printList(a, &pb.ListTasksResponse{Tasks: tasks}, tasks, noneMatch("tasks", req.User, req.Conversation), a.taskTable)
		}),
	}
	workFilterFlags(cmd, &req.User, &req.Conversation)
	enumFlag(cmd.Flags(), &req.Status, "status", "only this status")
	return cmd
}

func (a *app) taskTable(tasks []*pb.Task) {
	a.out.Table([]string{"ID", "STATUS", "STEPS", "CONVERSATION", "UPDATED", "TITLE"}, rows(tasks, func(t *pb.Task) []string {
		done := 0
		for _, step := range t.GetSteps() {
			if step.GetDone() {
				done++
			}
		}
		return []string{t.GetId(), show.Enum(t.GetStatus()), fmt.Sprintf("%d/%d", done, len(t.GetSteps())), t.GetConversation(), show.Time(t.GetUpdateTime()), t.GetTitle()}
	}))
}

// taskAnswer is any answer that holds a task.
type taskAnswer interface{ GetTask() *pb.Task }

// printTask shows the task in a call's answer, or returns the call's error.
func (a *app) printTask(answer taskAnswer, err error) error {
	if err != nil {
		return err
	}
	t := answer.GetTask()
	fields := []show.Field{
		{Name: "id", Value: t.GetId()},
		{Name: "title", Value: t.GetTitle()},
		{Name: "status", Value: show.Enum(t.GetStatus())},
		{Name: "conversation", Value: t.GetConversation()},
		{Name: "revision", Value: fmt.Sprint(t.GetRevision())},
		{Name: "updated", Value: show.Time(t.GetUpdateTime())},
	}
	for i, step := range t.GetSteps() {
		box := cmp.Or(when(step.GetDone(), "[x] "), "[ ] ")
		fields = append(fields, show.Field{Name: fmt.Sprint("step ", i+1), Value: box + joined(": ", step.GetText(), step.GetNote())})
	}
	return a.print(answer, func() { a.out.Fields(fields) })
}

func (a *app) tasksShow() *cobra.Command {
	var user string
	cmd := &cobra.Command{
		Use: "show ID", Short: "Show a task and its steps", Args: cobra.ExactArgs(1),
		Example: "  carryover tasks show --user ana trip",
		RunE: a.calling(func(ctx context.Context, c *client.Client, args []string) error {
			return a.printTask(c.GetTask(ctx, &pb.GetTaskRequest{User: user, Id: args[0]}))
		}),
	}
	userFlag(cmd, &user, "whose task it is")
	return cmd
}

func (a *app) tasksAdd() *cobra.Command {
	var (
		req   = pb.PutTaskRequest{Revision: new(int64)}
		steps []string
	)
	cmd := &cobra.Command{
		Use: "add TITLE...", Short: "Start a task in a conversation", Args: cobra.MinimumNArgs(1),
		Example: `  carryover tasks add --user ana --conversation monday --id trip --step "Pick dates" --step "Book" "Trip to Lima"`,
		RunE: a.calling(func(ctx context.Context, c *client.Client, args []string) error {
			req.Title = strings.Join(args, " ")
			for _, text := range steps {
				req.Steps = append(req.Steps, &pb.Step{Text: text})
			}
			resp, err := c.PutTask(ctx, &req)
			if errors.Is(err, memory.ErrConflict) {
				return fmt.Errorf("%s already has a task with the id %s, which is unchanged", req.User, req.Id)
			}
			return a.printTask(resp, err)
		}),
	}
	conversationFlags(cmd, &req.User, &req.Conversation)
	cmd.Flags().StringVar(&req.Id, "id", "", "the task's id (default: assigned)")
	cmd.Flags().StringArrayVar(&steps, "step", nil, "a step's `text`; repeat for more")
	return cmd
}

// taskEdit names whose task is to change, and the revision that the operator saw.
type taskEdit struct {
	user     string
	revision *int64
}

func (e *taskEdit) addFlags(cmd *cobra.Command) {
	userFlag(cmd, &e.user, "whose task it is")
	cmd.Flags().Var(optional(&e.revision, "int", parseCount[int64]), "revision", "fail unless the task has this revision")
}

// apply writes under the revision that was read, so that it cannot undo what an agent did meanwhile.
func (e *taskEdit) apply(ctx context.Context, c *client.Client, id string, change func(*pb.Task) error) (*pb.PutTaskResponse, error) {
	read, err := c.GetTask(ctx, &pb.GetTaskRequest{User: e.user, Id: id})
	if err != nil {
		return nil, err
	}
	t := read.GetTask()
	if err := change(t); err != nil {
		return nil, err
	}
	resp, err := c.PutTask(ctx, &pb.PutTaskRequest{
		User: e.user, Conversation: t.Conversation, Id: t.Id, Title: t.Title, Steps: t.Steps, Status: t.Status, Revision: cmp.Or(e.revision, &t.Revision),
	})
	return resp, err
}

func (a *app) tasksStep() *cobra.Command {
	var (
		edit taskEdit
		note string
		undo bool
	)
	cmd := &cobra.Command{
		Use: "step ID NUMBER", Short: "Mark a task's step as done", Args: cobra.ExactArgs(2),
		Example: `  carryover tasks step --user ana --note "3 to 10 May" trip 1`,
		RunE: a.calling(func(ctx context.Context, c *client.Client, args []string) error {
			return a.printTask(edit.apply(ctx, c, args[0], func(t *pb.Task) error {
				n, err := parseCount[int](args[1])
				if err != nil || n < 1 || n > len(t.Steps) {
					return usagef("there is no step %q: the task has %s, numbered from 1", args[1], show.Count(len(t.Steps), "step"))
				}
				step := t.Steps[n-1]
				step.Done, step.Note = !undo, cmp.Or(note, step.Note)
				return nil
			}))
		}),
	}
	edit.addFlags(cmd)
	cmd.Flags().StringVar(&note, "note", "", "what came of it, or what was decided")
	cmd.Flags().BoolVar(&undo, "undo", false, "mark it as open again")
	return cmd
}

func (a *app) tasksEnd(name, short string, status pb.TaskStatus) *cobra.Command {
	var edit taskEdit
	cmd := &cobra.Command{
		Use: name + " ID", Short: short, Args: cobra.ExactArgs(1),
		Example: fmt.Sprintf("  carryover tasks %s --user ana trip", name),
		RunE: a.calling(func(ctx context.Context, c *client.Client, args []string) error {
			return a.printTask(edit.apply(ctx, c, args[0], func(t *pb.Task) error {
				t.Status = status
				return nil
			}))
		}),
	}
	edit.addFlags(cmd)
	typedOnly(cmd, "user")
	return cmd
}

func (a *app) tasksTakeOver() *cobra.Command {
	var (
		edit taskEdit
		to   string
	)
	cmd := &cobra.Command{
		Use: "take-over ID", Short: "Move an open task to another conversation", Args: cobra.ExactArgs(1),
		Example: "  carryover tasks take-over --user ana --conversation tuesday trip",
		RunE: a.calling(func(ctx context.Context, c *client.Client, args []string) error {
			read, err := c.GetTask(ctx, &pb.GetTaskRequest{User: edit.user, Id: args[0]})
			if err != nil {
				return err
			}
			return a.printTask(c.TakeOverTask(ctx, &pb.TakeOverTaskRequest{
				User: edit.user, Id: args[0], Conversation: to, Revision: cmp.Or(edit.revision, new(read.GetTask().GetRevision())),
			}))
		}),
	}
	edit.addFlags(cmd)
	cmd.Flags().StringVar(&to, "conversation", "", "the conversation that is to hold it")
	required(cmd, "conversation")
	return cmd
}
