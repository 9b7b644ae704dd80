package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/cmd/carryover/internal/show"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

// verdict is the answer to any change of a fact.
type verdict interface {
	GetFact() *pb.Fact
	GetDecision() *pb.Decision
}

func (a *app) printVerdict(v verdict) error {
	return a.print(v, func() {
		if v.GetFact() != nil {
			a.factTable([]*pb.Fact{v.GetFact()})
		}
		d := v.GetDecision()
		a.out.Notef("%s", joined(": ", fmt.Sprintf("Decided to %s (%s)", show.Enum(d.GetOutcome()), d.GetRule()), d.GetReason()))
	})
}

// printOffer is printVerdict for new text. It fails unless the text now stands unchallenged.
func (a *app) printOffer(v verdict) error {
	if err := a.printVerdict(v); err != nil {
		return err
	}
	fact, decision := v.GetFact(), v.GetDecision()
	var err error
	switch {
	case decision.GetOutcome() == pb.Outcome_OUTCOME_REJECT:
		err = fmt.Errorf("the write policy rejected the fact, by its rule %s, and nothing was stored\nSee the rules with 'carryover policy show', and test a wording with 'carryover policy try --direct'", decision.GetRule())
	case fact.GetStatus() == pb.FactStatus_FACT_STATUS_HELD:
		err = fmt.Errorf("the fact is held for review, and is not recalled until then\nA curator lets it through with 'carryover facts approve %s'", fact.GetId())
	case len(fact.GetConflictsWith()) > 0:
		err = fmt.Errorf("the fact is stored, but conflicts with %s, which stays too\n%s", strings.Join(fact.GetConflictsWith(), " and "), conflictAdvice)
	default:
		return nil
	}
	return exitError{exitNotAccepted, err}
}

// statementFlags are those that add and supersede share. --json-data is not --data,
// and add's --attribute is not --key, because their variables would be misread.
func statementFlags(flags *pflag.FlagSet, importance **float64, data *string, source *pb.Source, remember *bool) {
	flags.Var(optional(importance, "0..1", parseShare), "importance", "how much it matters")
	flags.StringVar(data, "json-data", "", "`JSON` to keep with the fact")
	sourceFlag(flags, source)
	flags.BoolVar(remember, "remember", false, "the user asked for this to be remembered, so do not hold it as sensitive")
}

func sourceFlag(flags *pflag.FlagSet, source *pb.Source) {
	enumFlag(flags, source, "source", "whose word it rests on, if not the key's")
}

func (a *app) factsAdd() *cobra.Command {
	var (
		in       scope
		req      pb.AddFactRequest
		manifest pb.Manifest
	)
	cmd := &cobra.Command{
		Use: "add TEXT...", Short: "Offer a fact to the write policy", Args: cobra.MinimumNArgs(1),
		Example: `  carryover facts add --user ana "Ana prefers aisle seats."
  carryover facts add --space handbook --attribute refund-window "Refunds are open for 30 days."`,
		RunE: a.calling(func(ctx context.Context, c *client.Client, args []string) error {
			req.User, req.Space, req.Text = in.user, in.space, strings.Join(args, " ")
			req.Manifest = ifSet(&manifest)
			resp, err := c.AddFact(ctx, &req)
			if err != nil {
				return err
			}
			return a.printOffer(resp)
		}),
	}
	in.addFlags(cmd)
	flags := cmd.Flags()
	enumFlag(flags, &req.Kind, "kind", "inferred unless given")
	flags.StringVar(&req.Subject, "subject", "", "whom it is about, if not the user")
	flags.StringVar(&req.Key, "attribute", "", "the fact's key: a later fact with the same one supersedes it")
	flags.Var(zonedTime(&req.Time), "time", "when it was stated (default now)")
	flags.StringVar(&req.Conversation, "conversation", "", "where it was learned, which a lifetime of a run or a conversation needs")
	flags.StringArrayVar(&req.Tags, "tag", nil, "a `tag` that recall can filter by; repeat for more")
	statementFlags(flags, &req.Importance, &req.Data, &req.Source, &req.Remember)
	manifestFlags(flags, &manifest)
	exclusive(cmd, "space", "conversation")
	return cmd
}

func (a *app) factsSupersede() *cobra.Command {
	var (
		in  scope
		req pb.SupersedeFactRequest
	)
	cmd := &cobra.Command{
		Use: "supersede ID TEXT...", Short: "Replace a current fact with a new version", Args: cobra.MinimumNArgs(2),
		Example: `  carryover facts supersede --user ana --reason "she moved" $FACT_ID "Ana lives in Lima."`,
		RunE: a.calling(func(ctx context.Context, c *client.Client, args []string) error {
			req.User, req.Space, req.Id, req.Text = in.user, in.space, args[0], strings.Join(args[1:], " ")
			resp, err := c.SupersedeFact(ctx, &req)
			if err != nil {
				return err
			}
			if slices.Contains(resp.GetFact().GetConflictsWith(), req.Id) {
				a.out.Notef("This source is not trusted enough to replace that fact.")
			}
			return a.printOffer(resp)
		}),
	}
	in.addFlags(cmd)
	cmd.Flags().StringVar(&req.Reason, "reason", "", "why, for the record")
	statementFlags(cmd.Flags(), &req.Importance, &req.Data, &req.Source, &req.Remember)
	return cmd
}

// change names a fact and the reason for acting on it.
type change struct {
	scope
	id, reason string
}

// changeCommand makes a command that acts on one fact and prints the verdict.
func (a *app) changeCommand(name, short, sampleReason string, act func(context.Context, *client.Client, change) (verdict, error)) *cobra.Command {
	var ch change
	cmd := &cobra.Command{
		Use: name + " ID", Short: short, Args: cobra.ExactArgs(1),
		Example: fmt.Sprintf("  carryover facts %s --user ana --reason %q $FACT_ID", name, sampleReason),
		RunE: a.calling(func(ctx context.Context, c *client.Client, args []string) error {
			ch.id = args[0]
			v, err := act(ctx, c, ch)
			if err != nil {
				return err
			}
			return a.printVerdict(v)
		}),
	}
	ch.addFlags(cmd)
	cmd.Flags().StringVar(&ch.reason, "reason", "", "why, for the record")
	return cmd
}

func (a *app) factsRetract() *cobra.Command {
	var source pb.Source
	cmd := a.changeCommand("retract", "End a fact with no replacement; its history stays", "she sold the car",
		func(ctx context.Context, c *client.Client, ch change) (verdict, error) {
			return c.RetractFact(ctx, &pb.RetractFactRequest{User: ch.user, Space: ch.space, Id: ch.id, Reason: ch.reason, Source: source})
		})
	required(cmd, "reason")
	sourceFlag(cmd.Flags(), &source)
	return cmd
}

func (a *app) factsRestore() *cobra.Command {
	cmd := a.changeCommand("restore", "Make an ended version current again", "ended by mistake",
		func(ctx context.Context, c *client.Client, ch change) (verdict, error) {
			return c.RestoreFact(ctx, &pb.RestoreFactRequest{User: ch.user, Space: ch.space, Id: ch.id, Reason: ch.reason})
		})
	required(cmd, "reason")
	return cmd
}

func (a *app) factsConfirm() *cobra.Command {
	var source pb.Source
	cmd := a.changeCommand("confirm", "Say that a fact still holds; a curator's word clears its conflicts", "asked her",
		func(ctx context.Context, c *client.Client, ch change) (verdict, error) {
			return c.ConfirmFact(ctx, &pb.ConfirmFactRequest{User: ch.user, Space: ch.space, Id: ch.id, Reason: ch.reason, Source: source})
		})
	sourceFlag(cmd.Flags(), &source)
	return cmd
}

func (a *app) factsPin() *cobra.Command {
	return a.changeCommand("pin", "Let only an admin or a curator end a fact", "set by contract", pin(false))
}

func (a *app) factsUnpin() *cobra.Command {
	return a.changeCommand("unpin", "Take a fact's pin away", "the contract ended", pin(true))
}

func pin(unpin bool) func(context.Context, *client.Client, change) (verdict, error) {
	return func(ctx context.Context, c *client.Client, ch change) (verdict, error) {
		return c.PinFact(ctx, &pb.PinFactRequest{User: ch.user, Space: ch.space, Id: ch.id, Reason: ch.reason, Unpin: unpin})
	}
}

func (a *app) factsApprove() *cobra.Command {
	return a.changeCommand("approve", "Let a held fact through", "she agreed",
		func(ctx context.Context, c *client.Client, ch change) (verdict, error) {
			return c.ApproveFact(ctx, &pb.ApproveFactRequest{User: ch.user, Space: ch.space, Id: ch.id, Reason: ch.reason})
		})
}

func (a *app) factsReject() *cobra.Command {
	return a.changeCommand("reject", "Decline a held fact", "not needed",
		func(ctx context.Context, c *client.Client, ch change) (verdict, error) {
			return c.RejectFact(ctx, &pb.RejectFactRequest{User: ch.user, Space: ch.space, Id: ch.id, Reason: ch.reason})
		})
}

func (a *app) factsForget() *cobra.Command {
	var in scope
	cmd := &cobra.Command{
		Use: "forget ID", Short: "Destroy every version of a fact and mask the words that stated it", Args: cobra.ExactArgs(1),
		Example: "  carryover facts forget --user ana $FACT_ID",
		RunE: a.calling(func(ctx context.Context, c *client.Client, args []string) error {
			resp, err := c.ForgetFact(ctx, &pb.ForgetFactRequest{User: in.user, Space: in.space, Id: args[0]})
			if err != nil {
				return err
			}
			return a.print(resp, func() { a.printReceipt("a fact of "+in.String(), resp.GetReceipt()) })
		}),
	}
	in.addFlags(cmd)
	typedOnly(cmd, "user", "space")
	return cmd
}
