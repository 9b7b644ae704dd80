package cli

import (
	"context"
	"errors"
	"os"
	"strings"
	"time"
	_ "time/tzdata" // for --timezone where the system has no zones

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/cmd/carryover/internal/show"
	"github.com/carryover-memory/carryover/internal/importer"
)

type importRequest struct {
	importer.Options
	dryRun, wait bool
	reportFile   string
}

func (a *app) importFile() *cobra.Command {
	var req importRequest
	cmd := &cobra.Command{
		Use: "import FILE", Short: "Bring in conversations and memories from another system", Args: cobra.ExactArgs(1),
		Long: `Bring in conversations and memories from another system.

It detects OpenAI-style messages, ChatGPT and Claude.ai exports (the zip too), Claude Code
transcripts, mem0 memories, facts in CSV, and Carryover's own JSON Lines. FILE may be
gzipped, or - for stdin. The whole file is checked before anything is stored, and the
command returns once the events are digested. Running it again adds only what is new.`,
		Example: `  carryover import chatgpt-export.zip --user ana
  carryover import facts.csv --user ana --dry-run
  carryover import mem0.json --report outcomes.jsonl`,
		RunE: a.calling(func(ctx context.Context, c *client.Client, args []string) error {
			if req.RenameUser && req.User == "" {
				return usagef("--rename-user needs --user")
			}
			a.conn.expectWait()
			return a.runImport(ctx, c, args[0], req)
		}),
	}
	var formats []string
	for _, format := range importer.Formats {
		formats = append(formats, string(format))
	}
	flags := cmd.Flags()
	flags.StringVar(&req.User, "user", "", "whose records they are, if they do not say")
	flags.BoolVar(&req.RenameUser, "rename-user", false, "store the records of the file's one user under --user")
	flags.BoolVar(&req.dryRun, "dry-run", false, "report what would happen, and store nothing")
	flags.StringVar(&req.reportFile, "report", "", "write what became of each record to this `file`, as JSON Lines")
	flags.BoolVar(&req.wait, "wait", true, "return once the events are digested; with --wait=false, once they are stored")
	flags.BoolVar(&req.SkipInvalid, "skip-invalid", false, "report an invalid record and go on")
	flags.Var(oneOf((*string)(&req.Format), formats...), "format", strings.Join(formats, ", ")+" (default: detected)")
	flags.Var(into(&req.Encoding, "name", importer.EncodingNamed), "encoding", "the text's encoding (default: UTF-8, UTF-16 or Windows-1252, as detected)")
	flags.Var(into(&req.Zone, "zone", time.LoadLocation), "timezone", "the zone of times that have no offset, such as Europe/Oslo (default UTC)")
	flags.Var(oneOf((*string)(&req.DateOrder), string(importer.DayFirst), string(importer.MonthFirst)), "date-order", "dmy or mdy, for dates such as 03/04/2025")
	req.Columns = map[string]string{}
	flags.Var(parsed{"field=header", func(text string) error {
		field, header, err := importer.ParseColumn(text)
		req.Columns[field] = header
		return err
	}}, "column", "the CSV column that holds a field, such as text=Remark; may be repeated")
	enumFlag(flags, &req.Trust, "trust", "whose word the facts are, if they do not say (default agent)")
	return cmd
}

func (a *app) runImport(ctx context.Context, c *client.Client, file string, req importRequest) error {
	source, err := a.importSource(file, req.reportFile)
	if err != nil {
		return err
	}
	defer source.Close()
	ctx = untilSignal(ctx)

	bar := a.importProgress("Checking", -1)
	plan, err := importer.Check(ctx, source, req.Options, func() { _ = bar.Add(1) })
	_ = bar.Finish()
	if err != nil {
		return err
	}
	for _, note := range plan.Notes() {
		a.out.Notef("%s", note)
	}

	report, err := a.newImportReport(req.reportFile)
	if err != nil {
		return err
	}
	bar = a.importProgress("Importing", plan.Records)
	summary, err := plan.Run(ctx, c, importer.Delivery{DryRun: req.dryRun, Wait: req.wait, Report: func(outcome importer.Outcome) error {
		_ = bar.Add(1)
		return report.add(outcome)
	}})
	_ = bar.Finish()
	if err != nil && len(summary.Counts) > 0 && !req.dryRun {
		defer a.out.Notef("The import stopped part of the way. Run it again to add the rest.")
	}
	if err := errors.Join(ctx.Err(), err, report.close(plan, summary, req.dryRun)); err != nil || summary.Digested || req.dryRun || !req.wait {
		return err
	}
	return errors.New("everything is stored, but not all of it was digested in time\n'carryover digests backlog' shows what is waiting, and 'carryover digests list' what has failed")
}

// importProgress counts records on a terminal, unless the report is printed there. A total of -1 is unknown.
func (a *app) importProgress(stage string, total int) *progressbar.ProgressBar {
	return progressbar.NewOptions(total,
		progressbar.OptionSetVisibility(show.TerminalWidth(os.Stderr) > 0 && (!a.json || a.out.Width == 0)),
		progressbar.OptionSetWriter(a.out.Err), progressbar.OptionSetDescription(stage), progressbar.OptionShowCount(),
		progressbar.OptionSetRenderBlankState(true), progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionSetWidth(20),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
}

func (a *app) importSource(file, reportFile string) (*importer.Source, error) {
	if file == "-" {
		if show.TerminalWidth(a.stdin) > 0 {
			return nil, usagef("stdin is a terminal: pipe a file in, or name one")
		}
		return importer.FromReader("stdin", a.stdin)
	}
	in, _ := os.Stat(file)
	if out, err := os.Stat(reportFile); err == nil && os.SameFile(in, out) {
		return nil, usagef("--report names the file that is being imported")
	}
	return importer.Open(file)
}
