package cli

import (
	"fmt"
	"log/slog"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/carryover-memory/carryover/cmd/carryover/internal/show"
	"github.com/carryover-memory/carryover/internal/eval"
)

func (a *app) eval() *cobra.Command {
	var (
		options    eval.Options
		policyFile string
		firstUsers int
	)
	cmd := &cobra.Command{
		Use: "eval FILE", Short: "Measure recall and the write policy on labelled conversations", Args: cobra.ExactArgs(1),
		Long: `Measure recall and the write policy on labelled conversations.

FILE is JSON Lines, gzipped or not, with one user on each line; docs/eval.md has
the format. It is played to a throwaway server, so no running one is touched.`,
		Example: "  carryover eval --policy policy.yaml --misses 5 suite.jsonl.gz",
		RunE: func(cmd *cobra.Command, args []string) error {
			users, err := loadSuite(args[0])
			if err != nil {
				return err
			}
			if firstUsers > 0 {
				users = users[:min(firstUsers, len(users))]
			}
			if policyFile != "" {
				if options.Policy, err = a.readPolicy(policyFile); err != nil {
					return err
				}
			}
			options.Logger = slog.New(slog.NewTextHandler(a.out.Err, &slog.HandlerOptions{Level: slog.LevelWarn}))
			bar := a.progressBar(eval.Steps(users))
			options.Progress = func(steps int) { _ = bar.Add(steps) }
			report, err := eval.Run(untilSignal(cmd.Context()), users, options)
			_ = bar.Finish()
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
	flags.Var(into(&firstUsers, "int", parseCount[int]), "users", "use only the first so many users")
	flags.StringVar(&policyFile, "policy", "", "the write policy's `file` (default: the default policy)")
	modelFlag(flags, &options.Model)
	llmFlags(flags, &options.LLM)
	a.jsonFlag(flags)
	return cmd
}

func loadSuite(path string) ([]eval.User, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	users, err := eval.Load(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return users, nil
}

// progressBar shows nothing unless stderr is a terminal.
func (a *app) progressBar(steps int) *progressbar.ProgressBar {
	return progressbar.NewOptions(steps,
		progressbar.OptionSetWriter(a.out.Err), progressbar.OptionSetVisibility(show.TerminalWidth(os.Stderr) > 0),
		progressbar.OptionSetRenderBlankState(true), progressbar.OptionShowCount(), progressbar.OptionSetWidth(30),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
}

func (a *app) printReport(r *eval.Report) {
	a.out.Linef("%s and %s in %.1f s. Model %s, extractor %s.", show.Count(r.Users, "user"), show.Count(r.Events, "event"), r.Seconds, r.Model, r.Extractor)
	if r.LLMInputTokens > 0 {
		a.out.Linef("The LLM read %d tokens and wrote %d.", r.LLMInputTokens, r.LLMOutputTokens)
	}
	a.out.Linef("")
	a.out.Table([]string{"MEASURE", "VALUE", "OVER"}, measureRows(r))

	facts := []show.Field{{Name: "current facts", Value: fmt.Sprint(r.Facts.Current)}}
	for _, kind := range slices.Sorted(maps.Keys(r.Facts.ByKind)) {
		facts = append(facts, show.Field{Name: "  " + kind, Value: fmt.Sprint(r.Facts.ByKind[kind])})
	}
	a.out.Linef("")
	a.out.Fields(append(facts, show.Field{Name: "held facts", Value: fmt.Sprint(r.Facts.Held)}, show.Field{Name: "conflicts", Value: fmt.Sprint(r.Facts.Conflicts)}))

	a.printMisses("Evidence that was not recalled", r.Misses[eval.NotRecalled])
	a.printMisses("Turns that should have given no fact", r.Misses[eval.WronglyKept])
	a.printMisses("Turns that should have given a fact", r.Misses[eval.NotKept])
	a.printMisses("Stale facts, and the turns that should have ended them", r.Misses[eval.StillCurrent])
	a.printMisses("Standing statements with no current fact", r.Misses[eval.StandingLost])
}

func measureRows(r *eval.Report) (table [][]string) {
	add := func(name string, value float64, format string, args ...any) {
		table = append(table, []string{name, fmt.Sprintf("%.3f", value), fmt.Sprintf(format, args...)})
	}
	if r.Recall != nil {
		add("R@10", r.Recall.At10, "%s", show.Count(r.Recall.Questions, "question"))
		for _, kind := range slices.Sorted(maps.Keys(r.Recall.ByKind)) {
			add("  "+kind, r.Recall.ByKind[kind].At10, "%s", show.Count(r.Recall.ByKind[kind].Questions, "question"))
		}
	}
	if k := r.Keep; k != nil {
		add("keep precision", k.Precision, "%d right of %d kept", k.Right, k.Kept)
		add("keep recall", k.Recall, "%d kept of %d wanted", k.Right, k.Wanted)
		add("keep F1", k.F1, "%s", show.Count(k.Labelled, "labelled turn"))
	}
	if r.Stale != nil {
		add("stale rate", r.Stale.Rate, "%d of %s", r.Stale.Count, show.Count(r.Stale.Total, "change"))
	}
	if r.Standing != nil {
		add("standing kept", r.Standing.Rate, "%d of %s", r.Standing.Count, show.Count(r.Standing.Total, "group"))
	}
	return table
}

func (a *app) printMisses(title string, misses []eval.Miss) {
	if len(misses) > 0 {
		a.heading("== " + title)
	}
	for _, miss := range misses {
		fields := []show.Field{{Name: "user", Value: miss.User}, {Name: "question", Value: miss.Question}, {Name: "fact", Value: miss.Fact}}
		for _, turn := range miss.Turns {
			fields = append(fields, show.Field{Name: "turn", Value: turn.ID + ": " + turn.Text})
			for _, d := range turn.Decisions {
				fields = append(fields, show.Field{Name: "  " + d.Outcome, Value: d.Rule + ": " + d.Reason}, show.Field{Name: "    after", Value: d.Cause})
			}
		}
		a.out.Linef("")
		a.out.Fields(fields)
	}
}
