package cli

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/cmd/carryover/internal/show"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func (a *app) conversationsOpen() *cobra.Command {
	var (
		req          pb.OpenConversationRequest
		authority    pb.Authority
		snapshotFile string
		blockOnly    bool
	)
	cmd := &cobra.Command{
		Use: "open [QUERY...]", Short: "Get all that an agent needs to carry on, and an account of what was left out",
		Long: `Get all that an agent needs to carry on, and an account of what was left out.

This is the agent's own call, and it writes: it creates the conversation if it is
new, and makes it the user's latest. To only look, use 'conversations window'.`,
		Example: `  carryover conversations open --user ana --conversation tuesday "book a trip"
  carryover conversations open --user ana --latest --current "home=Ana lives in Lima." --context`,
		RunE: a.calling(func(ctx context.Context, c *client.Client, args []string) (err error) {
			req.Query, req.Authority = strings.Join(args, " "), ifSet(&authority)
			if snapshotFile != "" {
				if req.Snapshot, err = a.readSnapshot(snapshotFile); err != nil {
					return err
				}
			}
			resp, err := c.OpenConversation(ctx, &req)
			if err != nil {
				return err
			}
			return a.print(resp, func() {
				a.out.Notef("Opened %s of %s, which ends at %d, with %s of context.",
					resp.GetConversation().GetId(), req.User, resp.GetConversation().GetLastSeq(), show.Count(resp.GetTokens(), "token"))
				if a.out.Text(resp.GetContext()); !blockOnly {
					a.printOpening(resp)
				}
			})
		}),
	}
	userFlag(cmd, &req.User, "whose conversation it is")
	flags := cmd.Flags()
	flags.StringVar(&req.Conversation, "conversation", "", "the conversation's id")
	flags.BoolVar(&req.Latest, "latest", false, "continue the most recently active one, or start one")
	flags.StringVar(&req.Agent, "agent", "", "with --latest, only this agent's; it also labels a new conversation")
	flags.Var(optional(&req.TokenBudget, "int", parseCount[int32]), "token-budget", "the most tokens in the context (default 8000)")
	flags.Var(optional(&req.Profile, "bool", strconv.ParseBool), "profile", "include the user's profile (default: as the policy says)")
	flags.Lookup("profile").NoOptDefVal = "true"
	flags.StringSliceVar(&req.Spaces, "space", nil, "a shared `space` to search too; repeat for more")
	flags.Var(currentFacts(&req.CurrentFacts), "current", "a fact that overrides stored ones with its attribute; repeat for more")
	flags.BoolVar(&req.IncludeSensitive, "include-sensitive", false, "hand back sensitive state, summaries and handles too")
	flags.StringVar(&snapshotFile, "snapshot", "", "a `file` with the history, where the caller holds it")
	joinKeyFlags(cmd, &req.JoinKeys)
	authorityFlags(cmd, &authority)
	flags.BoolVar(&blockOnly, "context", false, "print only the block to put in a prompt")
	a.jsonFlag(flags)
	exclusive(cmd, "context", "json")
	exclusive(cmd, "conversation", "latest")
	cmd.MarkFlagsOneRequired("conversation", "latest")
	return cmd
}

func currentFacts(target *[]*pb.CurrentFact) parsed {
	return parsed{"KEY=TEXT", func(pair string) error {
		key, text, _ := strings.Cut(pair, "=")
		if key == "" || text == "" {
			return errors.New("want KEY=TEXT, such as \"home=Ana lives in Lima.\"")
		}
		*target = append(*target, &pb.CurrentFact{Key: key, Text: text})
		return nil
	}}
}

// printOpening shows what an opening returned beside its context.
func (a *app) printOpening(resp *pb.OpenConversationResponse) {
	if handle := resp.GetHandle(); handle != nil {
		a.heading("The provider holds the history")
		a.out.Linef("%s", handleName(handle))
	}
	manifest := resp.GetManifest()
	entries := slices.Concat(manifestRows("replayed", manifest.GetReplayed()), manifestRows("refresh", manifest.GetRefresh()), manifestRows("withheld", manifest.GetWithheld()))
	if len(entries) > 0 {
		a.heading("Manifest")
		a.out.Table([]string{"LIST", "KIND", "ID", "OWNER", "REASON"}, entries)
	}
	if changes := manifest.GetChangedFacts(); len(changes) > 0 {
		a.heading("Facts that changed since it last ran")
		a.out.Table([]string{"FACT", "NOW", "TIME", "ATTRIBUTE"}, rows(changes, func(change *pb.FactChange) []string {
			now := show.Enum(change.GetStatus())
			if change.GetForgotten() {
				now = "forgotten"
			}
			return []string{change.GetFactId(), now, show.Time(change.GetTime()), change.GetKey()}
		}))
	}
	if tasks := resp.GetOtherTasks(); len(tasks) > 0 {
		a.heading("Other open tasks")
		a.out.Table([]string{"ID", "CONVERSATION", "TITLE"}, rows(tasks, func(t *pb.Task) []string {
			return []string{t.GetId(), t.GetConversation(), t.GetTitle()}
		}))
	}
}

func manifestRows(list string, entries []*pb.ManifestEntry) [][]string {
	return rows(entries, func(e *pb.ManifestEntry) []string {
		return []string{list, show.Enum(e.GetKind()), e.GetId(), e.GetOwner(), e.GetReason()}
	})
}
