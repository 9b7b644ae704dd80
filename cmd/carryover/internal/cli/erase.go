package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/cmd/carryover/internal/show"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

// erasure is what the erase command is asked to destroy.
type erasure struct {
	user, space, tenant string
	conversation, fact  string
	events              []string
	wait                bool
}

func (a *app) erase() *cobra.Command {
	var (
		e           erasure
		yes, dryRun bool
	)
	cmd := &cobra.Command{
		Use: "erase", Short: "Destroy a fact, events, a conversation, a user, a space or a tenant", Args: cobra.NoArgs,
		Long: `Destroy a fact, events, a conversation, a user, a space or a tenant, with all that
was made from it. It cannot be undone.

The receipt counts what went, and names the copies that are beyond the server's
reach. On a terminal it shows that first, and asks; elsewhere it needs --yes.`,
		Example: `  carryover erase --user ana --dry-run
  carryover erase --user ana --conversation monday
  carryover erase --user ana --conversation monday --event $EVENT_ID
  carryover erase --space team --yes --json`,
		RunE: a.calling(func(ctx context.Context, c *client.Client, _ []string) error {
			if err := e.check(); err != nil {
				return err
			}
			a.conn.expectWait()
			if !yes && !dryRun {
				if err := a.confirmErasure(ctx, c, e); err != nil {
					return err
				}
			}
			receipt, err := e.send(ctx, c, dryRun)
			if err != nil {
				return err
			}
			return a.print(receipt, func() { a.printReceipt(e.String(), receipt) })
		}),
	}
	flags := cmd.Flags()
	flags.Var(nonEmpty(&e.user), "user", "whose memory; all of it, unless another flag narrows it")
	flags.Var(nonEmpty(&e.space), "space", "a shared space; all of it, unless --fact narrows it")
	flags.Var(nonEmpty(&e.tenant), "tenant", "a whole tenant, with its keys and policies")
	flags.Var(nonEmpty(&e.conversation), "conversation", "only this conversation")
	flags.StringArrayVar(&e.events, "event", nil, "only the conversation's event with this `id`; may be repeated")
	flags.Var(nonEmpty(&e.fact), "fact", "only the fact with this `id`, in all its versions")
	flags.BoolVar(&dryRun, "dry-run", false, "show what would go, and change nothing")
	flags.BoolVar(&yes, "yes", false, "do not ask")
	flags.BoolVar(&e.wait, "wait", true, "return once the rows are purged; the erasure takes effect at once either way")
	exclusive(cmd, "user", "space", "tenant")
	exclusive(cmd, "conversation", "fact", "tenant")
	typedOnly(cmd, "user", "space", "tenant", "conversation", "event", "fact", "yes")
	neverGuessed(cmd, "dry-run")
	return cmd
}

func (e erasure) check() error {
	switch {
	case e.user == "" && e.space == "" && e.tenant == "":
		return usagef("say whose memory to erase, with --user, --space or --tenant")
	case e.conversation != "" && e.user == "":
		return usagef("--conversation needs --user")
	case len(e.events) > 0 && e.conversation == "":
		return usagef("--event needs --conversation")
	}
	return nil
}

func (e erasure) String() string {
	owner := fmt.Sprintf("the user %q", e.user)
	if e.space != "" {
		owner = fmt.Sprintf("the space %q", e.space)
	}
	switch {
	case e.tenant != "":
		return fmt.Sprintf("the tenant %q", e.tenant)
	case e.fact != "":
		return "a fact of " + owner
	case len(e.events) > 0:
		return fmt.Sprintf("%s in the conversation %q of %s", show.Count(len(e.events), "event"), e.conversation, owner)
	case e.conversation != "":
		return fmt.Sprintf("the conversation %q of %s", e.conversation, owner)
	}
	return owner
}

func (e erasure) send(ctx context.Context, c *client.Client, dryRun bool) (*pb.Receipt, error) {
	var (
		reply interface{ GetReceipt() *pb.Receipt }
		err   error
	)
	switch {
	case e.tenant != "":
		reply, err = c.EraseTenant(ctx, &pb.EraseTenantRequest{Tenant: e.tenant, DryRun: dryRun, Wait: &e.wait})
	case e.fact != "":
		reply, err = c.ForgetFact(ctx, &pb.ForgetFactRequest{User: e.user, Space: e.space, Id: e.fact, DryRun: dryRun, Wait: &e.wait})
	case len(e.events) > 0:
		reply, err = c.EraseEvents(ctx, &pb.EraseEventsRequest{User: e.user, Conversation: e.conversation, EventIds: e.events, DryRun: dryRun, Wait: &e.wait})
	case e.conversation != "":
		reply, err = c.EraseConversation(ctx, &pb.EraseConversationRequest{User: e.user, Conversation: e.conversation, DryRun: dryRun, Wait: &e.wait})
	case e.space != "":
		reply, err = c.EraseSpace(ctx, &pb.EraseSpaceRequest{Space: e.space, DryRun: dryRun, Wait: &e.wait})
	default:
		reply, err = c.EraseUser(ctx, &pb.EraseUserRequest{User: e.user, DryRun: dryRun, Wait: &e.wait})
	}
	return reply.GetReceipt(), err
}

// confirmErasure names the server and the tenant, since variables may have chosen both.
func (a *app) confirmErasure(ctx context.Context, c *client.Client, e erasure) error {
	if show.TerminalWidth(a.stdin) == 0 {
		return usagef("erasing cannot be undone, and there is no terminal to ask on; add --yes to go ahead, or --dry-run to see what would go")
	}
	preview, err := e.send(ctx, c, true)
	if err != nil {
		return err
	}
	what, word := e.String(), e.tenant
	if e.tenant == "" {
		word = "yes"
		if status, err := c.GetStatus(ctx, &pb.GetStatusRequest{}); err == nil { // an agent's key may not ask
			what += " in the tenant " + status.GetTenant()
		}
	}
	a.out.Notef("This destroys %s at %s.", what, a.conn.addr)
	printLayers(&show.Printer{Out: a.out.Err, Err: a.out.Err}, preview)
	fmt.Fprintf(a.out.Err, "Type %s to go ahead: ", show.Line(word))
	if answer, _ := bufio.NewReader(a.stdin).ReadString('\n'); !strings.EqualFold(strings.TrimSpace(answer), word) {
		return errors.New("nothing was erased")
	}
	return nil
}
