package cli

import (
	"fmt"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"github.com/carryover-memory/carryover/cmd/carryover/internal/show"
	"github.com/carryover-memory/carryover/internal/eval"
)

func (a *app) eval() *cobra.Command {
	var (
		options    eval.Options
		policyFile string
		convert    bool
		selection  eval.Selection
	)
	cmd := &cobra.Command{
		Use: "eval FILE", Short: "Measure recall and the write policy on labelled conversations", Args: cobra.ExactArgs(1),
		Long: `Measure recall and the write policy on labelled conversations.

FILE is a suite in JSON Lines, for which docs/eval.md has the format, or a
published LoCoMo or LongMemEval file; it may be gzipped. It is played to a
server of the command's own, so no running one is touched.`,
		Example: `  carryover eval --policy policy.yaml --misses 5 suite.jsonl.gz
  carryover eval --data /tmp/locomo --ablate --rerank locomo10.json`,
		RunE: func(cmd *cobra.Command, args []string) error {
			file, err := os.Open(args[0])
			if err != nil {
				return err
			}
			defer file.Close()
			suite, err := eval.Open(file, selection)
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			if convert {
				return suite.Write(printed{a.out})
			}
			if policyFile != "" {
				if options.Policy, err = a.readPolicy(policyFile); err != nil {
					return err
				}
			}
			options.Logger = slog.New(slog.NewTextHandler(a.out.Err, &slog.HandlerOptions{Level: slog.LevelWarn}))
			progress := &stageProgress{out: a.out}
			options.Progress = progress.begin
			report, err := eval.Run(untilSignal(cmd.Context()), suite, options)
			progress.end()
			if err != nil {
				return err
			}
			if err := a.print(report, func() { a.printReport(report) }); err != nil || report.FailedDigests == 0 {
				return err
			}
			return fmt.Errorf("these figures lack the facts of %s that failed, for example with: %s", show.Count(report.FailedDigests, "digest"), report.DigestError)
		},
	}
	flags := cmd.Flags()
	flags.Var(into(&options.Misses, "int", parseCount[int]), "misses", "show this many of each measure's worst misses")
	flags.BoolVar(&options.Ablate, "ablate", false, "also measure R@10 with each signal left out in turn")
	flags.BoolVar(&options.Rerank, "rerank", false, "also measure the cross-encoder's gain and its cost in time")
	flags.Var(into(&selection.First, "int", parseCount[int]), "max-users", "use only the first so many users")
	flags.StringSliceVar(&selection.Only, "only-users", nil, "use only the users with these `names`")
	flags.StringVar(&options.DataDir, "data", "", "keep what is loaded in this `folder`, and use it again")
	typedOnly(cmd, "data")
	flags.BoolVar(&convert, "convert", false, "measure nothing, and print the file as a suite")
	flags.StringVar(&policyFile, "policy", "", "the write policy's `file` (default: the default policy)")
	modelFlags(flags, &options.Config)
	llmFlags(flags, &options.LLM)
	a.jsonFlag(flags)
	return cmd
}

// printed passes whole lines to a Printer, which keeps control characters from a terminal.
type printed struct{ out *show.Printer }

func (p printed) Write(line []byte) (int, error) {
	p.out.Raw(string(line))
	return len(line), p.out.Failure()
}
