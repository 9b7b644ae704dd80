package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/cmd/carryover/internal/show"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func (a *app) erase() *cobra.Command {
	var (
		req = pb.EraseUserRequest{Wait: new(true)}
		yes bool
	)
	cmd := &cobra.Command{
		Use: "erase", Short: "Destroy everything stored for a user", Args: cobra.NoArgs,
		Long: `Destroy everything stored for a user. It cannot be undone.

It asks first on a terminal, and elsewhere needs --yes. Both --user and --yes must
be typed: CARRYOVER_USER and CARRYOVER_YES are not read.`,
		Example: "  carryover erase --user ana",
		RunE: a.calling(func(ctx context.Context, c *client.Client, _ []string) error {
			if !yes {
				if err := a.confirmErasure(ctx, c, req.User); err != nil {
					return err
				}
			}
			a.conn.expectWait()
			resp, err := c.EraseUser(ctx, &req)
			if err != nil {
				return err
			}
			return a.print(resp, func() { a.printErasure(req.User, resp) })
		}),
	}
	cmd.Flags().StringVar(&req.User, "user", "", "whom to erase")
	cmd.Flags().BoolVar(&yes, "yes", false, "do not ask")
	cmd.Flags().BoolVar(req.Wait, "wait", true, "return once the rows are purged; the erasure takes effect at once either way")
	required(cmd, "user")
	typedOnly(cmd, "user", "yes")
	return cmd
}

// confirmErasure names the server and the tenant, since variables may have chosen both.
func (a *app) confirmErasure(ctx context.Context, c *client.Client, user string) error {
	if show.TerminalWidth(a.stdin) == 0 {
		return usagef("erasing cannot be undone, and there is no terminal to ask on; add --yes to go ahead")
	}
	status, err := c.GetStatus(ctx, &pb.GetStatusRequest{})
	if err != nil {
		return err
	}
	a.out.Notef("This destroys everything stored for %q in the tenant %s at %s.", user, status.GetTenant(), a.conn.addr)
	fmt.Fprint(a.out.Err, "Type yes to go ahead: ")
	if answer, _ := bufio.NewReader(a.stdin).ReadString('\n'); !strings.EqualFold(strings.TrimSpace(answer), "yes") {
		return errors.New("nothing was erased")
	}
	return nil
}

func (a *app) printErasure(user string, resp *pb.EraseUserResponse) {
	counts := maps.Clone(resp.GetRows())
	maps.DeleteFunc(counts, func(_ string, n int64) bool { return n == 0 })
	a.out.Linef("Erased %q at %s.%s", user, a.conn.addr, when(!resp.GetPurged(), " The purge goes on in the background."))
	if len(counts) == 0 {
		a.out.Notef("Nothing was stored for that user; check the spelling.")
		return
	}
	a.out.Table([]string{"TABLE", "ROWS"}, rows(slices.Sorted(maps.Keys(counts)), func(table string) []string {
		return []string{table, fmt.Sprint(counts[table])}
	}))
}
