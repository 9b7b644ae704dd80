package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/carryover-memory/carryover/client"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func (a *app) conversationsWatch() *cobra.Command {
	var req pb.WatchEventsRequest
	cmd := &cobra.Command{
		Use: "watch", Short: "Follow a conversation until it closes", Args: cobra.NoArgs,
		Long: `Follow a conversation until it closes. It need not exist yet.

If the connection drops, the watch carries on where it was. With --json each change
is an object of its own, with a cursor that a later watch can start from.`,
		Example: "  carryover conversations watch --user ana --conversation monday --after-seq 0",
		RunE: a.calling(func(ctx context.Context, c *client.Client, _ []string) error {
			for change, err := range c.Watch(ctx, &req) {
				if err != nil {
					return err
				}
				if err := cmp.Or(a.print(change, func() { a.printChange(&req, change) }), a.out.Failure()); err != nil {
					return err
				}
			}
			return nil
		}),
	}
	conversationFlags(cmd, &req.User, &req.Conversation)
	cmd.Flags().Var(optional(&req.AfterSeq, "int", parseCount[int64]), "after-seq", "start after this sequence; 0 is the beginning (default: from now on)")
	cmd.Flags().StringVar(&req.Cursor, "cursor", "", "start after the change that had this cursor")
	exclusive(cmd, "after-seq", "cursor")
	return cmd
}

func (a *app) printChange(watch *pb.WatchEventsRequest, change *pb.WatchEventsResponse) {
	switch e := change.GetEvent(); {
	case e != nil:
		a.out.Linef("%d  %s  %s  %s", e.GetSeq(), e.GetTime(), joined(":", e.GetRole(), e.GetSpeaker()), eventText(e))
	case change.GetCutFromSeq() > 0:
		a.out.Linef("The events from %d on were taken out.", change.GetCutFromSeq())
	case change.GetClosed():
		a.out.Linef("The conversation is closed.")
	default:
		a.out.Notef("Watching %s of %s.", watch.GetConversation(), watch.GetUser())
	}
}
