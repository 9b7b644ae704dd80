package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/cmd/carryover/internal/show"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func (a *app) digests() *cobra.Command {
	return group("digests", "Watch and steer the background work that turns events into facts",
		a.digestsBacklog(), a.digestsList(), a.digestsCancel(), a.digestsReplay())
}

func (a *app) digestsBacklog() *cobra.Command {
	var req pb.ListBacklogRequest
	cmd := &cobra.Command{
		Use: "backlog", Short: "List the conversations that await their digest", Args: cobra.NoArgs,
		Example: "  carryover digests backlog",
		RunE: a.calling(func(ctx context.Context, c *client.Client, _ []string) error {
			backlog, err := collect(c.Backlog(ctx, &req))
			if err != nil {
				return err
			}
			return printList(a, &pb.ListBacklogResponse{Backlog: backlog}, backlog, "Nothing awaits a digest.", a.backlogTable)
		}),
	}
	cmd.Flags().StringVar(&req.User, "user", "", "only this user's")
	return cmd
}

func (a *app) backlogTable(backlog []*pb.Backlog) {
	a.out.Table([]string{"USER", "CONVERSATION", "EVENTS", "STATUS", "ATTEMPTS", "DUE", "LAST ERROR"}, rows(backlog, func(b *pb.Backlog) []string {
		status := "waiting"
		if b.GetRunning() {
			status = "running"
		}
		return []string{
			b.GetUser(), b.GetConversation(), fmt.Sprintf("%d-%d", b.GetFromSeq(), b.GetToSeq()),
			status, fmt.Sprint(b.GetAttempts()), show.Time(b.GetDueTime()), b.GetError(),
		}
	}))
}

func (a *app) digestsList() *cobra.Command {
	var req pb.ListDigestsRequest
	cmd := &cobra.Command{
		Use: "list", Short: "List the digests that have ended, well or badly", Args: cobra.NoArgs,
		Example: "  carryover digests list --status failed",
		RunE: a.calling(func(ctx context.Context, c *client.Client, _ []string) error {
			digests, err := collect(c.Digests(ctx, &req))
			if err != nil {
				return err
			}
			return printList(a, &pb.ListDigestsResponse{Digests: digests}, digests, "No digests match.", a.digestTable)
		}),
	}
	cmd.Flags().StringVar(&req.User, "user", "", "only this user's")
	enumFlag(cmd.Flags(), &req.Status, "status", "only those that ended so")
	return cmd
}

func (a *app) digestTable(digests []*pb.Digest) {
	a.out.Table([]string{"USER", "CONVERSATION", "EVENTS", "STATUS", "BY", "ATTEMPTS", "TOKENS", "ENDED", "ERROR"}, rows(digests, func(d *pb.Digest) []string {
		return []string{
			d.GetUser(), d.GetConversation(), fmt.Sprintf("%d-%d", d.GetFromSeq(), d.GetToSeq()),
			show.Enum(d.GetStatus()), show.Enum(d.GetExtractor()), fmt.Sprint(d.GetAttempts()),
			when(d.GetInputTokens() > 0, fmt.Sprintf("%d+%d", d.GetInputTokens(), d.GetOutputTokens())), show.Time(d.GetEndTime()), d.GetError(),
		}
	}))
}

func (a *app) digestsCancel() *cobra.Command {
	var req pb.CancelDigestRequest
	cmd := &cobra.Command{
		Use: "cancel", Short: "Park what a conversation has waiting", Args: cobra.NoArgs,
		Example: "  carryover digests cancel --user ana --conversation monday",
		RunE: a.calling(func(ctx context.Context, c *client.Client, _ []string) error {
			resp, err := c.CancelDigest(ctx, &req)
			if err != nil {
				return err
			}
			return a.print(resp, func() {
				a.out.Linef("Parked %s in %s of %s.", show.Count(resp.GetEvents(), "event"), req.Conversation, req.User)
			})
		}),
	}
	conversationFlags(cmd, &req.User, &req.Conversation)
	return cmd
}

func (a *app) digestsReplay() *cobra.Command {
	var req pb.ReplayDigestsRequest
	cmd := &cobra.Command{
		Use: "replay", Short: "Put failed and cancelled digests back in the backlog", Args: cobra.NoArgs,
		Example: "  carryover digests replay --user ana",
		RunE: a.calling(func(ctx context.Context, c *client.Client, _ []string) error {
			resp, err := c.ReplayDigests(ctx, &req)
			if err != nil {
				return err
			}
			return a.print(resp, func() { a.out.Linef("Put %s back in the backlog.", show.Count(resp.GetRanges(), "range")) })
		}),
	}
	cmd.Flags().StringVar(&req.User, "user", "", "only this user's")
	cmd.Flags().StringVar(&req.Conversation, "conversation", "", "only this conversation's; needs --user")
	return cmd
}
