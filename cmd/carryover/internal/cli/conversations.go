package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/cmd/carryover/internal/show"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func (a *app) conversations() *cobra.Command {
	return group("conversations", "List, open, fork, cut back and close conversations",
		a.conversationsList(), a.conversationsShow(), a.conversationsCreate(), a.conversationsFind(), a.conversationsRename(),
		a.conversationsOpen(), a.conversationsFork(), a.conversationsClose(), a.conversationsWindow(), a.conversationsCompact(),
		a.conversationsPop(), a.conversationsClear(), a.conversationsSnapshot(), a.conversationsWatch())
}

func conversationFlags(cmd *cobra.Command, user, conversation *string) {
	cmd.Flags().StringVar(user, "user", "", "whose conversation it is")
	cmd.Flags().StringVar(conversation, "conversation", "", "the conversation's id")
	required(cmd, "user", "conversation")
}

func userFlag(cmd *cobra.Command, user *string, usage string) {
	cmd.Flags().StringVar(user, "user", "", usage)
	required(cmd, "user")
}

func joinKeyFlags(cmd *cobra.Command, target **pb.JoinKeys) {
	keys := &pb.JoinKeys{}
	*target = keys
	cmd.Flags().StringVar(&keys.RunId, "run-id", "", "the present run, which the conversation can later be found by")
	cmd.Flags().StringVar(&keys.TraceId, "trace-id", "", "the present trace, likewise")
}

// ifSet returns nil for a message that no flag has filled in.
func ifSet[M proto.Message](message M) (set M) {
	if proto.Size(message) > 0 {
		return message
	}
	return set
}

func (a *app) conversationsList() *cobra.Command {
	var req pb.ListConversationsRequest
	cmd := &cobra.Command{
		Use: "list", Short: "List a user's conversations, the last created first", Args: cobra.NoArgs,
		Example: "  carryover conversations list --user ana",
		RunE: a.calling(func(ctx context.Context, c *client.Client, _ []string) error {
			found, err := collect(c.Conversations(ctx, &req))
			if err != nil {
				return err
			}
			return printList(a, &pb.ListConversationsResponse{Conversations: found}, found, fmt.Sprintf("No conversations of %s match.", req.User), a.conversationTable)
		}),
	}
	userFlag(cmd, &req.User, "whose conversations")
	cmd.Flags().StringVar(&req.Agent, "agent", "", "only this agent's")
	cmd.Flags().StringVar(&req.Parent, "parent", "", "list this conversation's subagents, which are otherwise left out")
	cmd.Flags().BoolVar(&req.OpenOnly, "open-only", false, "leave out those that are closed")
	return cmd
}

func (a *app) conversationsFind() *cobra.Command {
	var req pb.FindConversationsRequest
	cmd := &cobra.Command{
		Use: "find ID", Short: "Find conversations by a run id, a trace id or a provider's id", Args: cobra.ExactArgs(1),
		Example: "  carryover conversations find $TRACE_ID",
		RunE: a.calling(func(ctx context.Context, c *client.Client, args []string) error {
			req.JoinKey = args[0]
			var found []*pb.Conversation
			for more := true; more; more = req.PageToken != "" {
				page, err := c.FindConversations(ctx, &req)
				if err != nil {
					return err
				}
				found, req.PageToken = append(found, page.GetConversations()...), page.GetNextPageToken()
			}
			none := fmt.Sprintf("No conversation%s has that join key.", when(req.User != "", " of "+req.User))
			return printList(a, &pb.FindConversationsResponse{Conversations: found}, found, none, a.conversationTable)
		}),
	}
	cmd.Flags().StringVar(&req.User, "user", "", "only this user's")
	return cmd
}

func (a *app) conversationTable(conversations []*pb.Conversation) {
	a.out.Table([]string{"USER", "ID", "AGENT", "HISTORY", "LAST SEQ", "ACTIVE", "LABELS", "TITLE"}, rows(conversations, func(c *pb.Conversation) []string {
		return []string{
			c.GetUser(), c.GetId(), c.GetAgent(), show.Enum(c.GetHistoryOwner()), fmt.Sprint(c.GetLastSeq()),
			show.Time(c.GetActiveTime()), conversationLabels(c), c.GetTitle(),
		}
	}))
}

func conversationLabels(c *pb.Conversation) string {
	return joined(",", when(c.GetCloseTime() != nil, "closed"), when(c.GetKeepCopy(), "copy"), when(c.GetStandalone(), "standalone"),
		when(c.GetParent() != "", "subagent"), when(c.GetForkedFrom() != "", "fork"))
}

// head is any answer that holds a conversation.
type head interface{ GetConversation() *pb.Conversation }

// printHead shows the conversation in a call's answer, or returns the call's error.
func (a *app) printHead(answer head, err error) error {
	if err != nil {
		return err
	}
	c := answer.GetConversation()
	handle := c.GetHandle()
	return a.print(answer, func() {
		a.out.Fields([]show.Field{
			{Name: "id", Value: c.GetId()},
			{Name: "user", Value: c.GetUser()},
			{Name: "title", Value: c.GetTitle()},
			{Name: "agent", Value: c.GetAgent()},
			{Name: "history", Value: show.Enum(c.GetHistoryOwner())},
			{Name: "labels", Value: conversationLabels(c)},
			{Name: "handle", Value: handleName(handle)},
			{Name: "parent", Value: c.GetParent()},
			{Name: "parent call", Value: c.GetParentCallId()},
			{Name: "forked from", Value: when(c.GetForkedFrom() != "", fmt.Sprintf("%s#%d", c.GetForkedFrom(), c.GetForkedAtSeq()))},
			{Name: "last seq", Value: fmt.Sprint(c.GetLastSeq())},
			{Name: "created", Value: show.Time(c.GetCreateTime())},
			{Name: "active", Value: show.Time(c.GetActiveTime())},
			{Name: "closed", Value: show.Time(c.GetCloseTime())},
		})
	})
}

func handleName(h *pb.ProviderHandle) string {
	return joined(" ", h.GetProvider(), when(h.GetConversationId() != "", "conversation "+h.GetConversationId()), when(h.GetResponseId() != "", "response "+h.GetResponseId()))
}

func (a *app) conversationsShow() *cobra.Command {
	var req pb.GetConversationRequest
	cmd := &cobra.Command{
		Use: "show", Short: "Show who holds a conversation's history, and where it stands", Args: cobra.NoArgs,
		Example: "  carryover conversations show --user ana --conversation monday",
		RunE: a.calling(func(ctx context.Context, c *client.Client, _ []string) error {
			return a.printHead(c.GetConversation(ctx, &req))
		}),
	}
	conversationFlags(cmd, &req.User, &req.Conversation)
	return cmd
}

// newConversationFlags are those that create and snapshot load share.
func newConversationFlags(cmd *cobra.Command, req *pb.CreateConversationRequest) {
	userFlag(cmd, &req.User, "whose conversation it is")
	flags := cmd.Flags()
	flags.StringVar(&req.Conversation, "conversation", "", "the new conversation's id (default: assigned)")
	flags.StringVar(&req.Title, "title", "", "its title (default: the user's first words)")
	flags.StringVar(&req.Agent, "agent", "", "a label to filter by")
	flags.BoolVar(&req.Standalone, "standalone", false, "neither read nor feed what is remembered across conversations")
	joinKeyFlags(cmd, &req.JoinKeys)
}

func (a *app) conversationsCreate() *cobra.Command {
	var (
		req    pb.CreateConversationRequest
		handle pb.ProviderHandle
	)
	cmd := &cobra.Command{
		Use: "create", Short: "Declare a conversation, and who holds its history", Args: cobra.NoArgs,
		Example: `  carryover conversations create --user ana --conversation private --history-owner nobody
  carryover conversations create --user ana --provider openai --provider-response resp_123 --keep-copy`,
		RunE: a.calling(func(ctx context.Context, c *client.Client, _ []string) error {
			req.Handle = ifSet(&handle)
			return a.printHead(c.CreateConversation(ctx, &req))
		}),
	}
	newConversationFlags(cmd, &req)
	flags := cmd.Flags()
	enumFlag(flags, &req.HistoryOwner, "history-owner", "who holds the history")
	flags.BoolVar(&req.KeepCopy, "keep-copy", false, "where the caller or a provider holds it, take appends as a copy to learn from")
	flags.StringVar(&handle.Provider, "provider", "", "the `name` of the provider that holds it")
	flags.StringVar(&handle.ConversationId, "provider-conversation", "", "the provider's `id` for the conversation")
	flags.StringVar(&handle.ResponseId, "provider-response", "", "the `id` of the provider's last response")
	flags.StringVar(&req.Parent, "parent", "", "make it a subagent's, under this conversation")
	flags.StringVar(&req.ParentCallId, "parent-call", "", "the `id` of the parent's tool call that its final message answers")
	exclusive(cmd, "provider-conversation", "provider-response")
	return cmd
}

func (a *app) conversationsRename() *cobra.Command {
	var req pb.UpdateConversationRequest
	cmd := &cobra.Command{
		Use: "rename TITLE...", Short: "Set a conversation's title", Args: cobra.MinimumNArgs(1),
		Example: `  carryover conversations rename --user ana --conversation monday "The move to Lima"`,
		RunE: a.calling(func(ctx context.Context, c *client.Client, args []string) error {
			req.Title = new(strings.Join(args, " "))
			return a.printHead(c.UpdateConversation(ctx, &req))
		}),
	}
	conversationFlags(cmd, &req.User, &req.Conversation)
	return cmd
}

func (a *app) conversationsFork() *cobra.Command {
	var req pb.ForkConversationRequest
	cmd := &cobra.Command{
		Use: "fork [NEW_ID]", Short: "Start a conversation with a copy of another's history", Args: cobra.MaximumNArgs(1),
		Example: "  carryover conversations fork --user ana --conversation monday --at-seq 4 monday-b",
		RunE: a.calling(func(ctx context.Context, c *client.Client, args []string) error {
			if len(args) > 0 {
				req.Fork = args[0]
			}
			return a.printHead(c.ForkConversation(ctx, &req))
		}),
	}
	conversationFlags(cmd, &req.User, &req.Conversation)
	cmd.Flags().Var(optional(&req.AtSeq, "int", parseCount[int64]), "at-seq", "the last event to take (default: all)")
	cmd.Flags().StringVar(&req.Title, "title", "", "the fork's title (default: the original's)")
	return cmd
}

func (a *app) conversationsClose() *cobra.Command {
	var req pb.CloseConversationRequest
	cmd := &cobra.Command{
		Use: "close", Short: "End a conversation, and discard what lives no longer than it", Args: cobra.NoArgs,
		Long: `End a conversation for good, and discard what lives no longer than it.

Its subagents close too, and its approvals become void. Its events and tasks stay.`,
		Example: "  carryover conversations close --user ana --conversation monday",
		RunE: a.calling(func(ctx context.Context, c *client.Client, _ []string) error {
			return a.printHead(c.CloseConversation(ctx, &req))
		}),
	}
	conversationFlags(cmd, &req.User, &req.Conversation)
	typedOnly(cmd, "user", "conversation")
	return cmd
}
