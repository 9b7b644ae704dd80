package cli

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/carryover-memory/carryover/internal/demo"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func (a *app) demo() *cobra.Command {
	var model string
	cmd := &cobra.Command{
		Use: "demo", Short: "Watch a throwaway server remember, crash, recall and be corrected", Args: cobra.NoArgs,
		Example: "  carryover demo",
		RunE: func(cmd *cobra.Command, _ []string) error {
			binary, err := os.Executable()
			if err != nil {
				return err
			}
			if err := demo.Play(untilSignal(cmd.Context()), binary, model, audience{a}); err != nil {
				return err
			}
			a.heading("Every check passed. Start a server of your own with 'carryover serve'.")
			return nil
		},
	}
	modelFlag(cmd.Flags(), &model)
	return cmd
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
