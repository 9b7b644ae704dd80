package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/cmd/carryover/internal/show"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func (a *app) state() *cobra.Command {
	return group("state", "Read and write working memory", a.stateGet(), a.statePut(), a.stateDelete())
}

func stateFlags(cmd *cobra.Command, user, conversation *string) {
	cmd.Flags().StringVar(user, "user", "", "whose entry it is")
	cmd.Flags().StringVar(conversation, "conversation", "", "the conversation that it belongs to, if any")
	required(cmd, "user")
}

// entryName spells out an entry's owner, which may have come from variables.
func entryName(key, user, conversation string) string {
	return key + " of " + user + when(conversation != "", " in "+conversation)
}

func (a *app) stateGet() *cobra.Command {
	var (
		req pb.GetStateRequest
		raw bool
	)
	cmd := &cobra.Command{
		Use: "get KEY", Short: "Show an entry and its revision", Args: cobra.ExactArgs(1),
		Example: `  carryover state get --user ana cart
  carryover state get --user ana --raw cart > cart.json`,
		RunE: a.calling(func(ctx context.Context, c *client.Client, args []string) error {
			req.Key = args[0]
			resp, err := c.GetState(ctx, &req)
			if err != nil {
				return err
			}
			entry := resp.GetEntry()
			if raw {
				a.out.Raw(entry.GetValue())
				return nil
			}
			return a.print(resp, func() {
				revision := []show.Field{{Name: "revision", Value: fmt.Sprint(entry.GetRevision())}}
				a.out.Fields(slices.Concat(revision, manifestFields(entry.GetManifest()), []show.Field{
					{Name: "updated", Value: show.Time(entry.GetUpdateTime())},
					{Name: "expires", Value: show.Time(entry.GetExpireTime())},
					{Name: "value", Value: entry.GetValue()},
				}))
			})
		}),
	}
	stateFlags(cmd, &req.User, &req.Conversation)
	cmd.Flags().BoolVar(&raw, "raw", false, "print only the value: byte for byte, unless to a terminal")
	a.jsonFlag(cmd.Flags())
	exclusive(cmd, "raw", "json")
	return cmd
}

func (a *app) statePut() *cobra.Command {
	var (
		req      pb.PutStateRequest
		manifest pb.Manifest
	)
	cmd := &cobra.Command{
		Use: "put KEY VALUE", Short: "Write an entry; a VALUE of - reads stdin", Args: cobra.ExactArgs(2),
		Example: `  carryover state put --user ana --ttl 24h cart '{"items":2}'
  carryover state put --user ana --conversation monday --owner orders --fresh-for 10m order-status shipped
  carryover state put --user ana --revision 3 cart - < cart.json`,
		RunE: a.calling(func(ctx context.Context, c *client.Client, args []string) (err error) {
			if req.Key, req.Value = args[0], args[1]; req.Value == "-" {
				if req.Value, err = a.readFile("-"); err != nil {
					return err
				}
			}
			req.Manifest = ifSet(&manifest)
			resp, err := c.PutState(ctx, &req)
			if err != nil {
				return err
			}
			return a.print(resp, func() {
				a.out.Linef("Wrote revision %d of %s.", resp.GetEntry().GetRevision(), entryName(req.Key, req.User, req.Conversation))
			})
		}),
	}
	stateFlags(cmd, &req.User, &req.Conversation)
	cmd.Flags().Var(optional(&req.Revision, "int", parseCount[int64]), "revision", "fail unless the entry has this revision; 0 means that it must not exist")
	manifestFlags(cmd.Flags(), &manifest)
	return cmd
}

func (a *app) stateDelete() *cobra.Command {
	var req pb.DeleteStateRequest
	cmd := &cobra.Command{
		Use: "delete KEY", Short: "Remove an entry", Args: cobra.ExactArgs(1),
		Example: "  carryover state delete --user ana cart",
		RunE: a.calling(func(ctx context.Context, c *client.Client, args []string) error {
			req.Key = args[0]
			resp, err := c.DeleteState(ctx, &req)
			if err != nil {
				return err
			}
			return a.print(resp, func() { a.out.Linef("The entry %s is gone.", entryName(req.Key, req.User, req.Conversation)) })
		}),
	}
	stateFlags(cmd, &req.User, &req.Conversation)
	cmd.Flags().Var(optional(&req.Revision, "int", parseCount[int64]), "revision", "fail unless the entry has this revision")
	return cmd
}
