package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/cmd/carryover/internal/show"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func (a *app) conversationsWindow() *cobra.Command {
	var req pb.GetWindowRequest
	cmd := &cobra.Command{
		Use: "window", Short: "Show as much of the history as fits a budget, in a shape that a model accepts", Args: cobra.NoArgs,
		Example: "  carryover conversations window --user ana --conversation monday --token-budget 2000",
		RunE: a.calling(func(ctx context.Context, c *client.Client, _ []string) error {
			resp, err := c.GetWindow(ctx, &req)
			if err != nil {
				return err
			}
			return a.print(resp, func() { a.printWindow(resp.GetWindow()) })
		}),
	}
	conversationFlags(cmd, &req.User, &req.Conversation)
	cmd.Flags().Var(optional(&req.TokenBudget, "int", parseCount[int32]), "token-budget", "the most tokens (default 8000)")
	cmd.Flags().Var(optional(&req.MaxEvents, "int", parseCount[int32]), "max-events", "the most events (default 1000)")
	return cmd
}

func (a *app) printWindow(w *pb.Window) {
	a.out.Fields([]show.Field{{Name: "summary", Value: w.GetSummary()}})
	if len(w.GetEvents()) > 0 {
		a.eventTable(w.GetEvents())
	}
	if calls := w.GetUnansweredCalls(); len(calls) > 0 {
		a.heading("Left out: calls with no result")
		a.eventTable(calls)
	}
	if results := w.GetOrphanResults(); len(results) > 0 {
		a.heading("Left out: results with no call")
		a.eventTable(results)
	}
	if results := w.GetStrandedResults(); len(results) > 0 {
		a.heading("Left out: results of calls that were made together with those")
		a.eventTable(results)
	}
	a.out.Notef("The window has %s and %s.%s", show.Count(len(w.GetEvents()), "event"), show.Count(w.GetTokens(), "token"), when(w.GetTruncated(), " Older events did not fit."))
}

func (a *app) conversationsCompact() *cobra.Command {
	var req pb.CompactConversationRequest
	cmd := &cobra.Command{
		Use: "compact [SUMMARY...]", Short: "Have a summary stand in for the start of the history",
		Long: `Have a summary stand in for the start of the history in windows. The events stay.

It replaces any earlier compaction. With no text, the server writes an extractive one.`,
		Example: `  carryover conversations compact --user ana --conversation monday --to-seq 40 "Ana chose the May flight."`,
		RunE: a.calling(func(ctx context.Context, c *client.Client, args []string) error {
			req.Summary = strings.Join(args, " ")
			resp, err := c.CompactConversation(ctx, &req)
			if err != nil {
				return err
			}
			return a.print(resp, func() { a.summaryTable([]*pb.Summary{resp.GetSummary()}) })
		}),
	}
	conversationFlags(cmd, &req.User, &req.Conversation)
	cmd.Flags().Int64Var(&req.ToSeq, "to-seq", 0, "the last event that it covers")
	required(cmd, "to-seq")
	return cmd
}

func (a *app) conversationsPop() *cobra.Command {
	last := &pb.ReplaceEventsRequest_Last{Last: 1}
	cmd := a.cutCommand("pop", "Take the last events out of the history", &pb.ReplaceEventsRequest{Suffix: last})
	cmd.Flags().Var(into(&last.Last, "int", parseCount[int32]), "last", "how many (default 1)")
	typedOnly(cmd, "last")
	return cmd
}

func (a *app) conversationsClear() *cobra.Command {
	from := &pb.ReplaceEventsRequest_FromSeq{FromSeq: 1}
	cmd := a.cutCommand("clear", "Take every event out of the history", &pb.ReplaceEventsRequest{Suffix: from})
	cmd.Flags().Var(into(&from.FromSeq, "int64", parseCount[int64]), "from-seq", "only the events from this one on")
	typedOnly(cmd, "from-seq")
	return cmd
}

// cutCommand makes a command that takes the request's suffix out of a history.
func (a *app) cutCommand(name, short string, req *pb.ReplaceEventsRequest) *cobra.Command {
	cmd := &cobra.Command{
		Use: name, Short: short, Args: cobra.NoArgs,
		Long: short + `.

It cannot be undone, and it is no erasure: the events stay in the database, and the
facts learned from them are still recalled. See 'facts forget' and 'erase'.`,
		Example: fmt.Sprintf("  carryover conversations %s --user ana --conversation monday", name),
		RunE: a.calling(func(ctx context.Context, c *client.Client, _ []string) error {
			// A cut creates an unknown conversation, which would hide a misspelling.
			if _, err := c.GetConversation(ctx, &pb.GetConversationRequest{User: req.User, Conversation: req.Conversation}); err != nil {
				return err
			}
			resp, err := c.ReplaceEvents(ctx, req)
			if err != nil {
				return err
			}
			return a.print(resp, func() {
				a.out.Linef("Took %s out of %s of %s, which now ends at %d.", show.Count(resp.GetRemoved(), "event"), req.Conversation, req.User, resp.GetLastSeq())
				if resp.GetRemoved() == 1 {
					a.eventTable([]*pb.Event{resp.GetLastRemoved()})
				}
			})
		}),
	}
	conversationFlags(cmd, &req.User, &req.Conversation)
	expectedSeqFlag(cmd, &req.ExpectedSeq)
	cmd.Flags().BoolVar(&req.KeepInMemory, "keep-in-memory", false, "let the events still be recalled and learned from")
	typedOnly(cmd, "user", "conversation")
	return cmd
}

func expectedSeqFlag(cmd *cobra.Command, target **int64) {
	cmd.Flags().Var(optional(target, "int", parseCount[int64]), "expected-seq", "fail unless the conversation ends at this sequence")
}
