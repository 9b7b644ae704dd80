package cli

import (
	"context"
	"fmt"
	"log/slog"
	"strings"

	"github.com/spf13/cobra"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/cmd/carryover/internal/drill"
	"github.com/carryover-memory/carryover/cmd/carryover/internal/show"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func (a *app) drill() *cobra.Command {
	options := drill.Options{Selection: &pb.ExportRequest{}, Sample: 100}
	cmd := &cobra.Command{
		Use: "drill", Short: "Check that an export restores to the same contents and answers", Args: cobra.NoArgs,
		Long: `Check that an export restores to the same contents and answers.

It exports, restores into a scratch store, compares the two and removes the
scratch store. The exit code is 1 if they differ. A user who was written to
meanwhile is reported as changed, which is no failure.`,
		Example: `  carryover drill
  carryover drill --user ana --scratch-url postgres://carryover@db/scratch`,
		RunE: a.calling(func(ctx context.Context, c *client.Client, _ []string) error {
			ctx, cancel := a.transferContext(untilSignal(ctx))
			defer cancel()
			options.Scratch.Logger = slog.New(slog.NewTextHandler(a.out.Err, &slog.HandlerOptions{Level: slog.LevelError}))
			report, err := drill.Run(ctx, c, options)
			if err != nil {
				return err
			}
			if err := a.print(report, func() { a.printDrill(report) }); err != nil || len(report.Different) == 0 {
				return err
			}
			return fmt.Errorf("the restored copy differs in %s", show.Count(len(report.Different), "place"))
		}),
	}
	flags := cmd.Flags()
	selectionFlags(cmd, options.Selection)
	flags.StringVar(&options.Scratch.DatabaseURL, "scratch-url", "", "restore into a temporary schema of the PostgreSQL at this `URL` (default: a temporary SQLite database)")
	flags.StringVar(&options.Scratch.Model, "model", "", "the scratch store's embedding model: a Hugging Face `name` or a folder (default: the server's)")
	precisionFlag(flags, &options.Scratch.Precision)
	flags.StringVar(&options.Scratch.EmbeddingEndpoint.URL, "embedding-url", "", "the base `URL` of the API that serves the model, if one does")
	flags.StringVar(&options.Scratch.EmbeddingEndpoint.APIKey, "embedding-api-key", "", "its `key`; prefer the variable")
	flags.Var(into(&options.Sample, "int", parsePositive[int]), "sample", "compare the answers of this many users and spaces (default 100)")
	exclusive(cmd, "user", "space")
	return cmd
}

func (a *app) printDrill(r *drill.Report) {
	a.out.Linef("Restored %s of %s, and compared %s.", show.Count(r.Records, "record"), show.Count(r.Scopes, "scope"), show.Count(r.Answers, "answer"))
	a.out.Linef("%d the same, %d changed meanwhile, %d different.", r.Same, r.Changed, len(r.Different))
	if len(r.Different) > 0 {
		a.out.Table([]string{"WHERE", "WHAT DIFFERS"}, rows(r.Different, func(d drill.Difference) []string { return []string{d.Where, strings.Join(d.What, ", ")} }))
	}
}
