package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/cmd/carryover/internal/show"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
	"github.com/carryover-memory/carryover/writepolicy"
)

func (a *app) policy() *cobra.Command {
	return group("policy", "Read, test and set the tenant's write policy", a.policyShow(), a.policyPreset(), a.policyCheck(), a.policyTry(), a.policySet())
}

func (a *app) policyShow() *cobra.Command {
	var req pb.GetPolicyRequest
	return &cobra.Command{
		Use: "show [VERSION]", Short: "Print the policy in force, or an earlier one; version 0 is the default",
		Args: cobra.MatchAll(cobra.MaximumNArgs(1), func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			version, err := parseCount[int64](args[0])
			if req.Version = &version; err != nil {
				return fmt.Errorf("%q is not a version: %w", args[0], err)
			}
			return nil
		}),
		Example: "  carryover policy show > policy.yaml",
		RunE: a.calling(func(ctx context.Context, c *client.Client, _ []string) error {
			resp, err := c.GetPolicy(ctx, &req)
			if err != nil {
				return err
			}
			return a.print(resp, func() {
				if policy := resp.GetPolicy(); policy.GetVersion() == 0 {
					a.out.Notef("Version 0, the default.")
				} else {
					a.out.Notef("Version %d, set by %s at %s.", policy.GetVersion(), policy.GetActor(), show.Time(policy.GetCreateTime()))
				}
				a.out.Text(resp.GetPolicy().GetYaml())
			})
		}),
	}
}

func (a *app) policyPreset() *cobra.Command {
	return &cobra.Command{
		Use: "preset NAME", Short: "Print a policy to start from: default, support or coding", Args: cobra.ExactArgs(1),
		ValidArgs: []string{"default", "support", "coding"},
		Example:   "  carryover policy preset coding | carryover policy set -",
		RunE: func(_ *cobra.Command, args []string) error {
			yaml, err := writepolicy.Preset(args[0])
			if err != nil {
				return err
			}
			return a.print(&pb.GetPolicyResponse{Policy: &pb.Policy{Yaml: string(yaml)}}, func() { a.out.Text(string(yaml)) })
		},
	}
}

func (a *app) policyCheck() *cobra.Command {
	return &cobra.Command{
		Use: "check FILE", Short: "Have the server check a policy, and change nothing", Args: cobra.ExactArgs(1),
		Example: "  carryover policy check policy.yaml",
		RunE:    a.sendPolicy(&pb.SetPolicyRequest{DryRun: true}),
	}
}

func (a *app) policySet() *cobra.Command {
	var req pb.SetPolicyRequest
	cmd := &cobra.Command{
		Use: "set FILE", Short: "Put a policy in force; - reads stdin", Args: cobra.ExactArgs(1),
		Example: "  carryover policy set policy.yaml",
		RunE:    a.sendPolicy(&req),
	}
	cmd.Flags().Var(optional(&req.ExpectedVersion, "int", parseCount[int64]), "expected-version", "fail unless this version is in force")
	return cmd
}

func (a *app) sendPolicy(req *pb.SetPolicyRequest) func(*cobra.Command, []string) error {
	return a.calling(func(ctx context.Context, c *client.Client, args []string) (err error) {
		if req.Yaml, err = a.readPolicy(args[0]); err != nil {
			return err
		}
		resp, err := c.SetPolicy(ctx, req)
		if err != nil {
			return err
		}
		return a.print(resp, func() {
			if req.DryRun {
				a.out.Linef("The policy is valid.")
			} else {
				a.out.Linef("Version %d is in force. Facts already stored stay.", resp.GetPolicy().GetVersion())
			}
		})
	})
}

func (a *app) policyTry() *cobra.Command {
	var (
		in   scope
		req  pb.TryPolicyRequest
		file string
	)
	cmd := &cobra.Command{
		Use: "try TEXT...", Short: "Show what the policy would make of a text, and store nothing", Args: cobra.MinimumNArgs(1),
		Example: `  carryover policy try "Thanks! By the way, I never eat fish."
  carryover policy try --user ana --policy policy.yaml "I moved to Lima."`,
		RunE: a.calling(func(ctx context.Context, c *client.Client, args []string) (err error) {
			req.User, req.Space, req.Text = in.user, in.space, strings.Join(args, " ")
			if file != "" {
				if req.Policy, err = a.readPolicy(file); err != nil {
					return err
				}
			}
			resp, err := c.TryPolicy(ctx, &req)
			if err != nil {
				return err
			}
			if resp.GetRedactedText() != req.Text {
				a.out.Notef("It would be stored as: %s", resp.GetRedactedText())
			}
			return printList(a, resp, resp.GetJudgements(), "No fact would be proposed.", func([]*pb.Judgement) { a.printJudgements(resp) })
		}),
	}
	in.addOptionalFlags(cmd)
	flags := cmd.Flags()
	flags.StringVar(&file, "policy", "", "try the policy in this `file` in place of the tenant's")
	flags.BoolVar(&req.Direct, "direct", false, "judge the text as 'facts add' would, and not as a turn")
	flags.Var(oneOf(&req.Role, roles...), "role", "user, assistant, system or tool (default user)")
	flags.StringVar(&req.Speaker, "speaker", "", "who spoke")
	flags.Var(zonedTime(&req.Time), "time", "when it was said (default now)")
	return cmd
}

func (a *app) printJudgements(resp *pb.TryPolicyResponse) {
	for i, judgement := range resp.GetJudgements() {
		if i > 0 {
			a.out.Linef("")
		}
		decision, fact := judgement.GetDecision(), judgement.GetFact()
		a.out.Fields([]show.Field{
			{Name: "words", Value: quote(resp.GetRedactedText(), decision.GetEvidence())},
			{Name: "outcome", Value: fmt.Sprintf("%s (%s)", show.Enum(decision.GetOutcome()), decision.GetRule())},
			{Name: "reason", Value: decision.GetReason()},
			{Name: "fact", Value: fact.GetText()},
			{Name: "as", Value: when(fact.GetText() != "", joined(", ", show.Enum(fact.GetKind()), "importance "+share(fact.GetImportance()), when(fact.GetKey() != "", "attribute "+fact.GetKey()), factLabels(fact)))},
			{Name: "affects", Value: strings.Join(decision.GetRelatedFactIds(), " ")},
		})
	}
}

// readPolicy refuses an empty file, which a request would take as no policy at all.
func (a *app) readPolicy(path string) (string, error) {
	yaml, err := a.readFile(path)
	if err == nil && strings.TrimSpace(yaml) == "" {
		return "", fmt.Errorf("the policy in %s is empty; start from 'carryover policy preset default'", path)
	}
	return yaml, err
}

// readFile takes "-" for stdin.
func (a *app) readFile(path string) (string, error) {
	file := a.stdin
	if path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			return "", err
		}
		defer file.Close()
	}
	data, err := io.ReadAll(io.LimitReader(file, memory.MaxRequestBytes+1))
	switch {
	case err != nil:
		return "", err
	case len(data) > memory.MaxRequestBytes:
		return "", fmt.Errorf("%s is over the %d MiB that a request can carry", file.Name(), memory.MaxRequestBytes>>20)
	case !utf8.Valid(data):
		return "", fmt.Errorf("%s is not UTF-8 text", file.Name())
	}
	return string(data), nil
}
