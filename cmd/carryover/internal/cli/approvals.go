package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/cmd/carryover/internal/show"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func (a *app) approvals() *cobra.Command {
	return group("approvals", "List, grant and deny what paused runs wait for", a.approvalsList(),
		a.approvalsDecide("grant", "Let a paused run go ahead", true), a.approvalsDecide("deny", "Refuse a paused run", false))
}

// authorityFlags must be typed, because an authority that differs voids an approval for good.
func authorityFlags(cmd *cobra.Command, authority *pb.Authority) {
	cmd.Flags().StringVar(&authority.PolicyVersion, "policy-version", "", "the `version` of the approval rules in force; approvals asked under another become void")
	cmd.Flags().StringVar(&authority.Authorization, "authorization", "", "the `rights` in force, as the agent gives them; likewise")
	cmd.MarkFlagsRequiredTogether("policy-version", "authorization")
	typedOnly(cmd, "policy-version", "authorization")
}

func (a *app) approvalsList() *cobra.Command {
	var req pb.ListApprovalsRequest
	cmd := &cobra.Command{
		Use: "list", Short: "List a user's approvals, the last requested first", Args: cobra.NoArgs,
		Example: "  carryover approvals list --user ana --status pending",
		RunE: a.calling(func(ctx context.Context, c *client.Client, _ []string) error {
			approvals, err := collect(c.Approvals(ctx, &req))
			if err != nil {
				return err
			}
			return printList(a, &pb.ListApprovalsResponse{Approvals: approvals}, approvals, noneMatch("approvals", req.User, req.Conversation), a.printApprovals)
		}),
	}
	workFilterFlags(cmd, &req.User, &req.Conversation)
	enumFlag(cmd.Flags(), &req.Status, "status", "only this status")
	return cmd
}

// printApprovals cuts nothing, since nobody should grant an action that they have read only half of.
func (a *app) printApprovals(approvals []*pb.Approval) {
	for i, approval := range approvals {
		if i > 0 {
			a.out.Linef("")
		}
		a.out.Fields([]show.Field{
			{Name: "id", Value: approval.GetId()},
			{Name: "action", Value: approval.GetAction()},
			{Name: "status", Value: show.Enum(approval.GetStatus())},
			{Name: "reason", Value: approval.GetReason()},
			{Name: "decided by", Value: approval.GetDecidedBy()},
			{Name: "paused at", Value: fmt.Sprintf("%s#%d", approval.GetConversation(), approval.GetAtSeq())},
			{Name: "policy version", Value: approval.GetPolicyVersion()},
			{Name: "asked", Value: show.Time(approval.GetCreateTime())},
			{Name: "expires", Value: show.Time(approval.GetExpireTime())},
		})
	}
}

func (a *app) approvalsDecide(name, short string, grant bool) *cobra.Command {
	var (
		req       = pb.DecideApprovalRequest{Grant: &grant}
		authority pb.Authority
	)
	cmd := &cobra.Command{
		Use: name + " ID", Short: short, Args: cobra.ExactArgs(1),
		Example: fmt.Sprintf(`  carryover approvals %s --user ana --reason "checked the order" $APPROVAL_ID`, name),
		RunE: a.calling(func(ctx context.Context, c *client.Client, args []string) error {
			req.Id, req.Authority = args[0], ifSet(&authority)
			resp, err := c.DecideApproval(ctx, &req)
			if err != nil {
				return err
			}
			approval := resp.GetApproval()
			err = a.print(resp, func() { a.printApprovals([]*pb.Approval{approval}) })
			if err == nil && approval.GetStatus() == pb.ApprovalStatus_APPROVAL_STATUS_VOID {
				return fmt.Errorf("the approval is void, so nothing was decided\n%s The agent must ask again", approval.GetReason())
			}
			return err
		}),
	}
	userFlag(cmd, &req.User, "whose approval it is")
	cmd.Flags().StringVar(&req.Reason, "reason", "", "why, for the record")
	typedOnly(cmd, "user")
	authorityFlags(cmd, &authority)
	return cmd
}
