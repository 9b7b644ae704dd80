package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/cmd/carryover/internal/show"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func (a *app) events() *cobra.Command {
	req := pb.ListEventsRequest{Range: &pb.EventRange{}}
	cmd := &cobra.Command{
		Use: "events", Short: "Read a conversation", Args: cobra.NoArgs,
		Example: `  carryover events --user ana --conversation monday
  carryover events --user ana --conversation monday --last 20 --newest-first`,
		RunE: a.calling(func(ctx context.Context, c *client.Client, _ []string) error {
			events, err := collect(c.Events(ctx, &req))
			if err != nil {
				return err
			}
			none := fmt.Sprintf("No events in the conversation %s of %s%s.", req.Conversation, req.User, when(ifSet(req.Range) != nil, " match"))
			return printList(a, &pb.ListEventsResponse{Events: events}, events, none, a.eventTable)
		}),
	}
	conversationFlags(cmd, &req.User, &req.Conversation)
	flags := cmd.Flags()
	flags.Var(into(&req.Range.AfterSeq, "int", parseCount[int64]), "after-seq", "only events after this sequence")
	flags.Var(into(&req.Range.BeforeSeq, "int", parseCount[int64]), "before-seq", "only events before this sequence")
	flags.Var(optional(&req.Range.Last, "int", parseCount[int32]), "last", "only the last so many of those")
	flags.BoolVar(&req.Range.NewestFirst, "newest-first", false, "start with the newest")
	return cmd
}

func (a *app) eventTable(events []*pb.Event) {
	a.out.Table([]string{"SEQ", "ID", "TIME", "FROM", "TEXT"}, rows(events, func(e *pb.Event) []string {
		return []string{fmt.Sprint(e.GetSeq()), e.GetId(), e.GetTime(), joined(":", e.GetRole(), e.GetSpeaker()), eventText(e)}
	}))
}

// eventText is an event's text, after what else it carries.
func eventText(e *pb.Event) string {
	calls, size := strings.Join(e.GetCallIds(), ","), len(e.GetPayload())
	verb := cmp.Or(when(e.GetRole() == "assistant", "calls"), "answers")
	return joined(" ", when(e.GetReasoning(), "[reasoning]"), when(calls != "", "["+verb+" "+calls+"]"),
		when(size > 0, "[payload of "+show.Count(size, "byte")+"]"), e.GetText())
}

func (a *app) summaries() *cobra.Command {
	return group("summaries", "Read and correct a conversation's summaries", a.summariesList(), a.summariesReplace())
}

func (a *app) summariesList() *cobra.Command {
	var req pb.ListSummariesRequest
	cmd := &cobra.Command{
		Use: "list", Short: "List a conversation's summaries", Args: cobra.NoArgs,
		Example: "  carryover summaries list --user ana --conversation monday",
		RunE: a.calling(func(ctx context.Context, c *client.Client, _ []string) error {
			summaries, err := collect(c.Summaries(ctx, &req))
			if err != nil {
				return err
			}
			none := fmt.Sprintf("No summaries of the conversation %s of %s.", req.Conversation, req.User)
			return printList(a, &pb.ListSummariesResponse{Summaries: summaries}, summaries, none, a.summaryTable)
		}),
	}
	conversationFlags(cmd, &req.User, &req.Conversation)
	return cmd
}

func (a *app) summariesReplace() *cobra.Command {
	var req pb.ReplaceSummaryRequest
	cmd := &cobra.Command{
		Use: "replace TEXT...", Short: "Rewrite one summary", Args: cobra.MinimumNArgs(1),
		Example: `  carryover summaries replace --user ana --conversation monday --from-seq 1 --reason "too vague" "Ana planned her move."`,
		RunE: a.calling(func(ctx context.Context, c *client.Client, args []string) error {
			req.Text = strings.Join(args, " ")
			resp, err := c.ReplaceSummary(ctx, &req)
			if err != nil {
				return err
			}
			return a.print(resp, func() { a.summaryTable([]*pb.Summary{resp.GetSummary()}) })
		}),
	}
	conversationFlags(cmd, &req.User, &req.Conversation)
	cmd.Flags().Int64Var(&req.FromSeq, "from-seq", 0, "where the summary starts")
	cmd.Flags().StringVar(&req.Reason, "reason", "", "why, for the record")
	required(cmd, "from-seq", "reason")
	return cmd
}

func (a *app) summaryTable(summaries []*pb.Summary) {
	a.out.Table([]string{"FROM", "TO", "BY", "UPDATED", "TEXT"}, rows(summaries, func(s *pb.Summary) []string {
		return []string{fmt.Sprint(s.GetFromSeq()), fmt.Sprint(s.GetToSeq()), author(s.GetOrigin(), s.GetActor()), show.Time(s.GetUpdateTime()), s.GetText()}
	}))
}
