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

func (a *app) facts() *cobra.Command {
	return group("facts", "List, add, correct, review and forget facts",
		a.factsList(), a.factsReview(), a.factsShow(), a.factsHistory(), a.factsAdd(), a.factsSupersede(),
		a.factsRetract(), a.factsRestore(), a.factsConfirm(), a.factsPin(), a.factsUnpin(),
		a.factsApprove(), a.factsReject(), a.factsForget())
}

// scope is a user's memory or a shared space.
type scope struct{ user, space string }

func (s *scope) addOptionalFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&s.user, "user", "", "whose facts")
	cmd.Flags().StringVar(&s.space, "space", "", "a shared space, in place of a user")
	exclusive(cmd, "user", "space")
}

func (s *scope) addFlags(cmd *cobra.Command) {
	s.addOptionalFlags(cmd)
	cmd.MarkFlagsOneRequired("user", "space")
}

func (s *scope) String() string {
	if s.space != "" {
		return "the space " + s.space
	}
	return "the user " + s.user
}

func (a *app) factsList() *cobra.Command {
	var (
		in  scope
		req pb.ListFactsRequest
		all bool
	)
	cmd := &cobra.Command{
		Use: "list", Short: "List current facts, or those of another status or time", Args: cobra.NoArgs,
		Example: `  carryover facts list --user ana
  carryover facts list --user ana --status superseded,retracted
  carryover facts list --user ana --valid-at 2026-01-01 --believed-at 2026-03-01`,
		RunE: a.calling(func(ctx context.Context, c *client.Client, _ []string) error {
			req.User, req.Space = in.user, in.space
			if all {
				req.Statuses = enumValues[pb.FactStatus]()
			}
			facts, err := collect(c.Facts(ctx, &req))
			if err != nil {
				return err
			}
			return printList(a, &pb.ListFactsResponse{Facts: facts}, facts, fmt.Sprintf("No facts of %s match.", &in), a.factTable)
		}),
	}
	in.addFlags(cmd)
	flags := cmd.Flags()
	flags.Var(listOf(&req.Statuses, parseEnum[pb.FactStatus]), "status", "any of "+enumNames[pb.FactStatus]()+" (default current)")
	flags.BoolVar(&all, "all", false, "every status")
	enumFlag(flags, &req.Kind, "kind", "only this kind")
	flags.BoolVar(&req.Conflicting, "conflicting", false, "only facts that may contradict another")
	flags.Var(timestamp(&req.ValidAt), "valid-at", "what held in the world at this time")
	flags.Var(timestamp(&req.BelievedAt), "believed-at", "as the server believed it at this time")
	exclusive(cmd, "status", "all")
	for _, present := range []string{"status", "all", "conflicting"} {
		exclusive(cmd, present, "valid-at")
		exclusive(cmd, present, "believed-at")
	}
	return cmd
}

func (a *app) factsReview() *cobra.Command {
	var in scope
	cmd := &cobra.Command{
		Use: "review", Short: "List what awaits review: held facts and conflicts", Args: cobra.NoArgs,
		Example: "  carryover facts review --user ana",
		RunE: a.calling(func(ctx context.Context, c *client.Client, _ []string) error {
			held, err := collect(c.Facts(ctx, &pb.ListFactsRequest{User: in.user, Space: in.space, Statuses: []pb.FactStatus{pb.FactStatus_FACT_STATUS_HELD}}))
			if err != nil {
				return err
			}
			conflicting, err := collect(c.Facts(ctx, &pb.ListFactsRequest{User: in.user, Space: in.space, Conflicting: true}))
			if err != nil {
				return err
			}
			answer := &pb.ListFactsResponse{Facts: append(held, conflicting...)}
			return printList(a, answer, answer.Facts, fmt.Sprintf("No fact of %s awaits review.", &in), a.reviewTable)
		}),
	}
	in.addFlags(cmd)
	return cmd
}

func (a *app) reviewTable(facts []*pb.Fact) {
	a.out.Table([]string{"ID", "SOURCE", "WHY", "TEXT"}, rows(facts, func(f *pb.Fact) []string {
		why := "conflicts with " + strings.Join(f.GetConflictsWith(), ",")
		if f.GetStatus() == pb.FactStatus_FACT_STATUS_HELD {
			why = "held" + when(f.GetSensitivity() != "", " as "+f.GetSensitivity()) + when(f.GetExpireTime() != nil, " until "+show.Time(f.GetExpireTime()))
		}
		return []string{f.GetId(), show.Enum(f.GetSource()), why, f.GetText()}
	}))
	a.out.Notef("'carryover facts approve' or 'reject' settles a held fact. %s", conflictAdvice)
}

const conflictAdvice = "In a conflict, 'carryover facts retract' the wrong fact, or 'confirm' one if both hold."

func (a *app) factTable(facts []*pb.Fact) {
	a.out.Table([]string{"ID", "STATUS", "KIND", "SOURCE", "IMP", "LABELS", "TEXT"}, rows(facts, func(f *pb.Fact) []string {
		return []string{f.GetId(), show.Enum(f.GetStatus()), show.Enum(f.GetKind()), show.Enum(f.GetSource()), share(f.GetImportance()), factLabels(f), f.GetText()}
	}))
}

func factLabels(f *pb.Fact) string {
	return joined(",", when(f.GetPinned(), "pinned"), when(len(f.GetConflictsWith()) > 0, "conflict"), when(f.GetSensitivity() != "", "sensitive:"+f.GetSensitivity()))
}
