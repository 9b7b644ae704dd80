package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/cmd/carryover/internal/show"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func (a *app) decisions() *cobra.Command {
	var (
		in    scope
		req   pb.ListDecisionsRequest
		limit = 100
	)
	cmd := &cobra.Command{
		Use: "decisions", Short: "List what the write policy and callers decided and why, newest first", Args: cobra.NoArgs,
		Example: "  carryover decisions --user ana --outcome reject",
		RunE: a.calling(func(ctx context.Context, c *client.Client, _ []string) error {
			req.User, req.Space = in.user, in.space
			var decisions []*pb.Decision
			for decision, err := range c.Decisions(ctx, &req) {
				if err != nil {
					return err
				}
				if limit > 0 && len(decisions) == limit {
					a.out.Notef("There are more than these %d; --limit 0 lists all.", limit)
					break
				}
				decisions = append(decisions, decision)
			}
			return printList(a, &pb.ListDecisionsResponse{Decisions: decisions}, decisions, fmt.Sprintf("No decisions about %s match.", &in), a.decisionTable)
		}),
	}
	in.addFlags(cmd)
	flags := cmd.Flags()
	enumFlag(flags, &req.Outcome, "outcome", "only this outcome")
	flags.StringVar(&req.Conversation, "conversation", "", "only those about this conversation's turns")
	flags.StringVar(&req.FactId, "fact", "", "only those about the fact with this `id`")
	flags.Var(into(&limit, "int", parseCount[int]), "limit", "the most to list, or 0 for all (default 100)")
	return cmd
}

func (a *app) decisionTable(decisions []*pb.Decision) {
	a.out.Table([]string{"TIME", "OUTCOME", "RULE", "BY", "TURN", "FACT", "REASON"}, rows(decisions, func(d *pb.Decision) []string {
		return []string{
			show.Time(d.GetTime()), show.Enum(d.GetOutcome()), d.GetRule(), author(d.GetOrigin(), d.GetActor()),
			turn(d.GetEvidence()), d.GetFactId(), d.GetReason(),
		}
	}))
}
