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

func (a *app) status() *cobra.Command {
	return &cobra.Command{
		Use: "status", Short: "Show the server's state and what the tenant holds", Args: cobra.NoArgs,
		Example: "  carryover status",
		RunE: a.calling(func(ctx context.Context, c *client.Client, _ []string) error {
			resp, err := c.GetStatus(ctx, &pb.GetStatusRequest{})
			if err != nil {
				return err
			}
			return a.print(resp, func() { a.printStatus(resp) })
		}),
	}
}

func (a *app) printStatus(s *pb.GetStatusResponse) {
	fields := []show.Field{
		{Name: "server", Value: fmt.Sprintf("%s at %s", s.GetVersion(), a.conn.addr)},
		{Name: "database", Value: s.GetDatabase()},
		{Name: "model", Value: strings.TrimSpace(fmt.Sprintf("%s (%s) %s", s.GetModel(), show.Enum(s.GetModelState()), s.GetModelError()))},
		{Name: "tenant", Value: s.GetTenant()},
		{Name: "policy", Value: fmt.Sprintf("version %d, extractor %s", s.GetPolicyVersion(), show.Enum(s.GetExtractor()))},
		{Name: "users", Value: fmt.Sprint(s.GetUsers())},
		{Name: "conversations", Value: fmt.Sprint(s.GetConversations())},
		{Name: "events", Value: fmt.Sprintf("%d, of which %d await a vector and %d a digest", s.GetEvents(), s.GetUnembeddedEvents(), s.GetUndigestedEvents())},
		{Name: "facts", Value: fmt.Sprintf("%d current, %d held for review", s.GetCurrentFacts(), s.GetHeldFacts())},
		{Name: "failed digests", Value: fmt.Sprint(s.GetFailedDigests())},
	}
	if s.GetLlmInputTokens() > 0 {
		fields = append(fields, show.Field{Name: "LLM tokens", Value: fmt.Sprintf("%d in, %d out", s.GetLlmInputTokens(), s.GetLlmOutputTokens())})
	}
	a.out.Fields(fields)
	if s.GetFailedDigests() > 0 {
		a.out.Notef("See why with 'carryover digests list --status failed', and retry with 'carryover digests replay'.")
	}
}
