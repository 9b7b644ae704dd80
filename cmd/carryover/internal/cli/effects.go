package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/cmd/carryover/internal/show"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func (a *app) effects() *cobra.Command {
	return group("effects", "List side effects, and settle those whose outcome is unknown", a.effectsList(), a.effectsComplete(), a.effectsAbandon())
}

func (a *app) effectsList() *cobra.Command {
	var (
		req    pb.ListEffectsRequest
		status string
	)
	cmd := &cobra.Command{
		Use: "list", Short: "List a user's side effects, the last begun first", Args: cobra.NoArgs,
		Example: "  carryover effects list --user ana --status started",
		RunE: a.calling(func(ctx context.Context, c *client.Client, _ []string) error {
			req.Status = map[string]pb.EffectStatus{"started": pb.EffectStatus_EFFECT_STATUS_STARTED, "done": pb.EffectStatus_EFFECT_STATUS_DONE}[status]
			effects, err := collect(c.Effects(ctx, &req))
			if err != nil {
				return err
			}
			return printList(a, &pb.ListEffectsResponse{Effects: effects}, effects, noneMatch("effects", req.User, req.Conversation), a.effectTable)
		}),
	}
	workFilterFlags(cmd, &req.User, &req.Conversation)
	cmd.Flags().Var(oneOf(&status, "started", "done"), "status", "only this status: started, done")
	return cmd
}

func (a *app) effectTable(effects []*pb.Effect) {
	a.out.Table([]string{"KEY", "STATUS", "CONVERSATION", "BEGUN", "COMPLETED", "RESULT"}, rows(effects, func(e *pb.Effect) []string {
		return []string{e.GetKey(), show.Enum(e.GetStatus()), e.GetConversation(), show.Time(e.GetBeginTime()), show.Time(e.GetCompleteTime()), e.GetResult()}
	}))
}

func (a *app) effectsComplete() *cobra.Command {
	var req pb.CompleteEffectRequest
	cmd := &cobra.Command{
		Use: "complete KEY [RESULT...]", Short: "Record that a started effect did happen", Args: cobra.MinimumNArgs(1),
		Example: `  carryover effects complete --user ana refund/1042 "receipt 77"`,
		RunE: a.calling(func(ctx context.Context, c *client.Client, args []string) error {
			req.Key, req.Result = args[0], strings.Join(args[1:], " ")
			resp, err := c.CompleteEffect(ctx, &req)
			if err != nil {
				return err
			}
			return a.print(resp, func() { a.out.Linef("The effect %s of %s is done.", req.Key, req.User) })
		}),
	}
	userFlag(cmd, &req.User, "whose effect it is")
	typedOnly(cmd, "user")
	return cmd
}

func (a *app) effectsAbandon() *cobra.Command {
	var req pb.AbandonEffectRequest
	cmd := &cobra.Command{
		Use: "abandon KEY", Short: "Record that a started effect did not happen", Args: cobra.ExactArgs(1),
		Long: `Record that a started effect did not happen.

This frees its key, so the next attempt is told to go ahead. Be sure first.`,
		Example: "  carryover effects abandon --user ana refund/1042",
		RunE: a.calling(func(ctx context.Context, c *client.Client, args []string) error {
			req.Key = args[0]
			resp, err := c.AbandonEffect(ctx, &req)
			if err != nil {
				return err
			}
			return a.print(resp, func() { a.out.Linef("The effect %s of %s can be begun again.", req.Key, req.User) })
		}),
	}
	userFlag(cmd, &req.User, "whose effect it is")
	typedOnly(cmd, "user")
	return cmd
}
