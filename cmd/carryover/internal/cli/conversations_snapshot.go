package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/carryover-memory/carryover/client"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func (a *app) conversationsSnapshot() *cobra.Command {
	return group("snapshot", "Save a history as JSON, or load one back", a.snapshotSave(), a.snapshotLoad())
}

func (a *app) snapshotSave() *cobra.Command {
	var req pb.GetSnapshotRequest
	cmd := &cobra.Command{
		Use: "save", Short: "Print a history as JSON", Args: cobra.NoArgs,
		Example: "  carryover conversations snapshot save --user ana --conversation monday > monday.json",
		RunE: a.calling(func(ctx context.Context, c *client.Client, _ []string) error {
			resp, err := c.GetSnapshot(ctx, &req)
			if err != nil {
				return err
			}
			return a.out.JSON(resp.GetSnapshot())
		}),
	}
	conversationFlags(cmd, &req.User, &req.Conversation)
	return cmd
}

func (a *app) snapshotLoad() *cobra.Command {
	var req pb.CreateConversationRequest
	cmd := &cobra.Command{
		Use: "load FILE", Short: "Start a conversation from a saved history; a FILE of - reads stdin", Args: cobra.ExactArgs(1),
		Example: "  carryover conversations snapshot load --user ana --conversation restored monday.json",
		RunE: a.calling(func(ctx context.Context, c *client.Client, args []string) (err error) {
			if req.Snapshot, err = a.readSnapshot(args[0]); err != nil {
				return err
			}
			return a.printHead(c.CreateConversation(ctx, &req))
		}),
	}
	newConversationFlags(cmd, &req)
	cmd.Flags().BoolVar(&req.LearnFromSnapshot, "learn", false, "let memory learn from its events, even words that have since been forgotten")
	return cmd
}

func (a *app) readSnapshot(path string) (*pb.Snapshot, error) {
	text, err := a.readFile(path)
	if err != nil {
		return nil, err
	}
	snapshot := &pb.Snapshot{}
	if err := protojson.Unmarshal([]byte(text), snapshot); err != nil {
		return nil, fmt.Errorf("that is not a snapshot, such as 'carryover conversations snapshot save' prints: %w", err)
	}
	return snapshot, nil
}
