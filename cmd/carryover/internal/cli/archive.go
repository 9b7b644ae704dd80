package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/cmd/carryover/internal/show"
	"github.com/carryover-memory/carryover/internal/archive/remote"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func (a *app) export() *cobra.Command {
	var (
		req  pb.ExportRequest
		path string
	)
	cmd := &cobra.Command{
		Use: "export", Short: "Write an archive of a user, a space or the whole tenant", Args: cobra.NoArgs,
		Long: `Write an archive of a user, a space or the whole tenant.

The archive is JSON Lines, as docs/archives.md describes, and is compressed if
its name ends in .gz. The file is private, and appears only once it is whole.`,
		Example: `  carryover export --output backup.jsonl.gz
  carryover export --user ana --output ana.jsonl
  carryover export --ledger --output ledger.jsonl`,
		RunE: a.calling(func(ctx context.Context, c *client.Client, _ []string) error {
			ctx, cancel := a.transferContext(untilSignal(ctx))
			defer cancel()
			var resp pb.ExportResponse
			write := func(out io.Writer) (err error) {
				bar := a.byteCounter()
				defer bar.Close()
				resp.Records, err = remote.Export(ctx, c, &req, io.MultiWriter(out, bar))
				return err
			}
			switch {
			case path == "":
				return usagef("--output needs a file's name, or - for standard output")
			case path == standardStream && a.out.Width > 0:
				return usagef("an archive is not written to a terminal; pipe it, or name a file")
			case path == standardStream:
				return a.noteEmptyExport(&req, &resp, write(a.out.Out))
			}
			if err := a.noteEmptyExport(&req, &resp, saveArchive(path, write)); err != nil {
				return err
			}
			return a.print(map[string]any{"file": path, "records": resp.GetRecords()}, func() {
				a.out.Linef("Exported %s to %s.", selected(&req), path)
				a.recordTable(resp.GetRecords())
			})
		}),
	}
	flags := cmd.Flags()
	flags.StringVarP(&path, "output", "o", "", "the `file` to write, or - for standard output")
	selectionFlags(cmd, &req)
	flags.BoolVar(&req.Ledger, "ledger", false, "only the ledger of erasures, which holds no content")
	required(cmd, "output")
	exclusive(cmd, "user", "space", "ledger")
	typedOnly(cmd, "ledger")
	return cmd
}

func selectionFlags(cmd *cobra.Command, req *pb.ExportRequest) {
	// An empty name, as from a script's unset variable, must not come to mean everyone.
	named := func(name string) (string, error) {
		if name == "" {
			return "", errors.New("it is empty")
		}
		return name, nil
	}
	cmd.Flags().Var(into(&req.User, "string", named), "user", "only this user (default: the whole tenant)")
	cmd.Flags().Var(into(&req.Space, "string", named), "space", "only this shared space")
	neverGuessed(cmd, "user", "space") // a backup must not be of one user, nor a user's copy of everyone
}

func selected(req *pb.ExportRequest) string {
	switch {
	case req.GetUser() != "":
		return fmt.Sprintf("the user %q", req.GetUser())
	case req.GetSpace() != "":
		return fmt.Sprintf("the space %q", req.GetSpace())
	case req.GetLedger():
		return "the ledger of erasures"
	}
	return "the whole tenant"
}

func (a *app) noteEmptyExport(req *pb.ExportRequest, resp *pb.ExportResponse, err error) error {
	if err == nil && !req.GetLedger() && resp.GetRecords()["scope"] == 0 {
		a.out.Notef("Nothing is stored for %s, so the archive holds no memory.", selected(req))
	}
	return err
}

// transferContext has no deadline unless --timeout sets one, since an archive may have any size.
func (a *app) transferContext(ctx context.Context) (context.Context, context.CancelFunc) {
	if a.conn.timeout == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, a.conn.timeout)
}

// byteCounter shows nothing unless stderr is a terminal.
func (a *app) byteCounter() *progressbar.ProgressBar {
	return progressbar.NewOptions64(-1, progressbar.OptionSetWriter(a.out.Err), progressbar.OptionSetVisibility(show.TerminalWidth(os.Stderr) > 0),
		progressbar.OptionShowBytes(true), progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
}

func (a *app) recordTable(records map[string]int64) {
	if len(records) > 0 {
		a.out.Table([]string{"TYPE", "RECORDS"}, rows(slices.Sorted(maps.Keys(records)), func(kind string) []string {
			return []string{kind, fmt.Sprint(records[kind])}
		}))
	}
}

func (a *app) restore() *cobra.Command {
	var force bool
	cmd := &cobra.Command{
		Use: "restore FILE", Short: "Fill empty users and spaces from an archive", Args: cobra.ExactArgs(1),
		Long: `Fill empty users and spaces from an archive, compressed or not. FILE may be -.

Nothing is visible until the whole archive has been verified, and the command
returns once the vectors are in place. It is safe to run again. What was erased
after the archive was made is left out. A user or a space that holds other memory
is left alone, and then the exit code is 1.`,
		Example: "  carryover restore backup.jsonl.gz",
		RunE: a.calling(func(ctx context.Context, c *client.Client, args []string) error {
			file := a.stdin
			if args[0] != standardStream {
				var err error
				if file, err = os.Open(args[0]); err != nil {
					return err
				}
				defer file.Close()
			}
			in, err := unzipped(file)
			if err != nil {
				return err
			}
			ctx, cancel := a.transferContext(ctx)
			defer cancel()
			bar := a.byteCounter()
			resp, err := remote.Restore(ctx, c, io.TeeReader(in, bar), force)
			if _ = bar.Close(); err != nil {
				return err
			}
			if err := a.print(resp, func() { a.printRestored(resp) }); err != nil || resp.GetOccupied().GetCount() == 0 {
				return err
			}
			return fmt.Errorf("not restored, because other memory is there: %s\n"+
				"To replace it, erase it and restore with --force, which also brings back whatever else has been erased since the archive was made", tallied(resp.GetOccupied()))
		}),
	}
	cmd.Flags().BoolVar(&force, "force", false, "restore even what was erased after the archive was made")
	typedOnly(cmd, "force")
	return cmd
}

func (a *app) printRestored(resp *pb.RestoreResponse) {
	say := func(applies bool, format string, args ...any) {
		if applies {
			a.out.Linef(format, args...)
		}
	}
	restored, already, erased := resp.GetRestored(), resp.GetAlreadyRestored(), resp.GetErased()
	say(restored.GetCount() > 0, "Restored %s.", tallied(restored))
	say(restored.GetCount() == 0, "No user or space was restored.")
	say(already.GetCount() > 0, "Already restored from this archive, and unchanged: %s.", tallied(already))
	say(erased.GetCount() > 0, "Left out, as erased after the archive was made: %s.", tallied(erased))
	say(resp.GetReplayedErasures() > 0, "Applied %s made after the archive.", show.Count(resp.GetReplayedErasures(), "erasure"))
	say(resp.GetPolicyDiffers(), "The tenant keeps its own policy, which differs from the archive's.")
	say(resp.GetModelDiffers(), "The archive's vectors are from a model that this server does not run, and were not used.")
	a.recordTable(resp.GetRecords())
}

// tallied names the first few scopes, and counts the rest.
func tallied(tally *pb.ScopeTally) string {
	const shown = 5
	var names []string
	for _, user := range tally.GetUsers() {
		names = append(names, fmt.Sprintf("user %q", user))
	}
	for _, space := range tally.GetSpaces() {
		names = append(names, fmt.Sprintf("space %q", space))
	}
	names = names[:min(len(names), shown)]
	return strings.Join(names, ", ") + when(tally.GetCount() > shown, fmt.Sprintf(" and %d more", tally.GetCount()-shown))
}
