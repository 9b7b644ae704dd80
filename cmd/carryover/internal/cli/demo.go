package cli

import (
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/carryover-memory/carryover/internal/demo"
	"github.com/carryover-memory/carryover/internal/embed"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func (a *app) demo() *cobra.Command {
	var model, sampleDir string
	cmd := &cobra.Command{
		Use: "demo", Short: "Watch a throwaway server remember, crash, recall and be corrected", Args: cobra.NoArgs,
		Long:    "Watch a throwaway server remember, crash, recall and be corrected.\nIt leaves a folder of sample data, for you to explore in the console.",
		Example: "  carryover demo",
		RunE: func(cmd *cobra.Command, _ []string) error {
			binary, err := os.Executable()
			if err != nil {
				return err
			}
			ctx := untilSignal(cmd.Context())
			if err := demo.Play(ctx, binary, model, audience{a}); err != nil {
				return err
			}
			a.heading("Every check passed.")
			if sampleDir == "" {
				return nil
			}
			made, err := demo.LeaveSample(ctx, binary, model, sampleDir)
			if err != nil {
				return fmt.Errorf("making the sample data: %w", err)
			}
			a.explainSample(sampleDir, model, made)
			return nil
		},
	}
	modelFlag(cmd.Flags(), &model)
	cmd.Flags().StringVar(&sampleDir, "sample-data", defaultSampleDir(), "the `folder` to leave sample data in, unless it exists; empty for none")
	return cmd
}

// defaultSampleDir is beside the real data, and never inside it.
func defaultSampleDir() string {
	if dir := defaultDataDir(); dir != "" {
		return dir + "-demo"
	}
	return ""
}

func (a *app) explainSample(dir, model string, made bool) {
	if !made {
		a.out.Linef("The folder for sample data exists, so it was left as it is.")
	}
	serve := "carryover serve --data " + shellWord(dir)
	if model != embed.DefaultModel {
		serve += " --model " + shellWord(model)
	}
	a.out.Linef("To explore sample data in a browser, run these in two terminals:")
	a.out.Linef("")
	a.out.Linef("  %s", serve)
	a.out.Linef("  carryover console")
}

var plainWord = regexp.MustCompile(`^[\w./:\\-]+$`)

func shellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// audience shows the demo's answers as the other commands would.
type audience struct{ app *app }

func (v audience) Scene(title string)              { v.app.heading("== " + title) }
func (v audience) Say(line string)                 { v.app.out.Linef("%s", line) }
func (v audience) Events(events []*pb.Event)       { v.apart(func() { v.app.eventTable(events) }) }
func (v audience) Facts(facts []*pb.Fact)          { v.apart(func() { v.app.factTable(facts) }) }
func (v audience) Recalled(items []*pb.RecallItem) { v.apart(func() { v.app.recallTable(items) }) }
func (v audience) Context(block string)            { v.apart(func() { v.app.out.Text(block) }) }

func (v audience) apart(show func()) {
	v.Say("")
	show()
	v.Say("")
}
