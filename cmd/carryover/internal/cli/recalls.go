package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/cmd/carryover/internal/show"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func (a *app) recalls() *cobra.Command {
	var req pb.ListRecallsRequest
	cmd := &cobra.Command{
		Use: "recalls", Short: "Show what an agent recalled in a run", Args: cobra.NoArgs,
		Long: `Show the facts and turns that were recalled under a trace id, oldest first.

A record holds only ids, and lasts 30 days. NOW and TEXT are looked up as they stand
today. It needs a curator's or an admin's key.`,
		Example: "  carryover recalls --trace-id $TRACE_ID",
		RunE: a.calling(func(ctx context.Context, c *client.Client, _ []string) error {
			records, err := collect(c.Recalls(ctx, &req))
			if err != nil {
				return err
			}
			var table [][]string
			if !a.json {
				if table, err = recalledRows(ctx, c, records); err != nil {
					return err
				}
			}
			none := fmt.Sprintf("No recall%s is on record under that trace id.", when(req.User != "", " for "+req.User))
			return printList(a, &pb.ListRecallsResponse{Recalls: records}, records, none, func([]*pb.RecallRecord) {
				a.out.Table([]string{"TIME", "USER", "IN", "KIND", "ID", "NOW", "TEXT"}, table)
			})
		}),
	}
	cmd.Flags().StringVar(&req.TraceId, "trace-id", "", "the trace id that the recalls carried")
	cmd.Flags().StringVar(&req.User, "user", "", "only this user's")
	required(cmd, "trace-id")
	return cmd
}

func recalledRows(ctx context.Context, c *client.Client, records []*pb.RecallRecord) ([][]string, error) {
	turns, err := recalledTurns(ctx, c, records)
	if err != nil {
		return nil, err
	}
	var table [][]string
	for _, record := range records {
		add := func(kind, id, now, text string) {
			table = append(table, []string{show.Time(record.GetTime()), record.GetUser(), record.GetConversation(), kind, id, now, text})
		}
		if len(record.GetItems()) == 0 {
			add("nothing", "", "", "")
		}
		for _, item := range record.GetItems() {
			if item.GetFactId() == "" {
				event := turns[thread{record.GetUser(), item.GetConversation()}][item.GetEventId()]
				add("turn", item.GetConversation()+"/"+item.GetEventId(), when(event == nil, "gone"), event.GetText())
				continue
			}
			resp, err := c.GetFact(ctx, &pb.GetFactRequest{User: when(item.GetSpace() == "", record.GetUser()), Space: item.GetSpace(), Id: item.GetFactId()})
			gone, denied := errors.Is(err, memory.ErrNotFound), errors.Is(err, memory.ErrDenied)
			if err != nil && !gone && !denied {
				return nil, err
			}
			now := cmp.Or(when(gone, "gone"), when(denied, "not readable"), show.Enum(resp.GetFact().GetStatus()))
			add(joined(":", "fact", item.GetSpace()), item.GetFactId(), now, resp.GetFact().GetText())
		}
	}
	return table, nil
}

// thread names a conversation among those of all users.
type thread struct{ user, conversation string }

// recalledTurns finds the recorded turns by id. It reads a conversation once, and only as far as it must.
func recalledTurns(ctx context.Context, c *client.Client, records []*pb.RecallRecord) (map[thread]map[string]*pb.Event, error) {
	turns := map[thread]map[string]*pb.Event{}
	for _, record := range records {
		for _, item := range record.GetItems() {
			if in := (thread{record.GetUser(), item.GetConversation()}); item.GetEventId() != "" {
				if turns[in] == nil {
					turns[in] = map[string]*pb.Event{}
				}
				turns[in][item.GetEventId()] = nil
			}
		}
	}
	for in, wanted := range turns {
		missing := len(wanted)
		for event, err := range c.Events(ctx, &pb.ListEventsRequest{User: in.user, Conversation: in.conversation, PageSize: maxPageSize}) {
			if err != nil {
				return nil, err
			}
			if _, found := wanted[event.GetId()]; found {
				if wanted[event.GetId()], missing = event, missing-1; missing == 0 {
					break
				}
			}
		}
	}
	return turns, nil
}
