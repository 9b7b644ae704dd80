package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/carryover-memory/carryover/cmd/carryover/internal/doctor"
	"github.com/carryover-memory/carryover/cmd/carryover/internal/show"
	"github.com/carryover-memory/carryover/internal/release"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
	"github.com/carryover-memory/carryover/server"
)

func (a *app) doctor() *cobra.Command {
	var process process
	cmd := &cobra.Command{
		Use: "doctor", Short: "Check the setup, and say how to mend what is wrong", Args: cobra.NoArgs,
		Long: `Check the database, the models, the certificates, the backlog and the running server.

Run it as the server's user, with the server's flags and variables. It changes and
downloads nothing. Each model endpoint gets one small call. It exits with 1 if a
check fails, and with 0 if there are only warnings.`,
		Example: `  carryover doctor
  carryover doctor --database-url postgres://carryover@db/carryover --json`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			config := process.configured()
			findings := doctor.Examine(cmd.Context(), config, cmp.Or(a.conn.timeout, defaultTimeout))
			return a.report(append(findings, a.checkServer(cmd.Context(), config)))
		},
	}
	flags := cmd.Flags()
	a.jsonFlag(flags)
	process.serverFlags(flags)
	process.logFlags(flags)
	flags.StringVar(&a.conn.key, "api-key", "", "the `key` to try on the running server (default: the operator's)")
	a.conn.addTransportFlags(flags)
	flags.Lookup("timeout").Usage = "the limit on the checks (default 30s)"
	return cmd
}

func (a *app) report(findings []doctor.Finding) error {
	count := map[doctor.Status]int{}
	for _, finding := range findings {
		count[finding.Status]++
	}
	err := a.print(map[string]any{"ok": count[doctor.Failure] == 0, "findings": findings}, func() {
		for _, finding := range findings {
			a.out.Linef("%-8s %-17s %s", finding.Status, finding.Check, strings.Join(strings.Fields(finding.Detail), " "))
			if finding.Remedy != "" {
				a.out.Linef("%26s %s", "", finding.Remedy)
			}
		}
	})
	if err == nil && count[doctor.Failure] > 0 {
		return fmt.Errorf("%s failed", show.Count(count[doctor.Failure], "check"))
	}
	return err
}

// checkServer calls the server as any other command would.
func (a *app) checkServer(ctx context.Context, config server.Config) doctor.Finding {
	const check = "server"
	conn := &a.conn
	conn.addr, conn.tls = config.GRPCAddr, conn.tls || config.TLSCertFile != ""
	if conn.key == "" && config.AdminKey != "" && config.AdminKey != os.Getenv(adminKeyVariable) {
		conn.key, conn.keyOrigin = config.AdminKey, "--admin-key"
	}
	c, err := conn.dial()
	if err != nil {
		problem, remedy, _ := strings.Cut(err.Error(), "\n")
		return doctor.Warn(check, "not called: "+problem, cmp.Or(remedy, "See 'carryover status --help'."))
	}
	defer c.Close()
	found, err := c.GetStatus(ctx, &pb.GetStatusRequest{})
	switch refusal := status.Convert(err); {
	case err == nil:
		return judgeServer(found, config)
	case refusal.Code() == codes.PermissionDenied:
		return doctor.Good(check, "%s accepts the key from %s, whose role may not see the status", conn.addr, conn.keyOrigin)
	case strings.Contains(refusal.Message(), "Error while dialing"):
		return doctor.Warn(check, "not running", conn.advice(refusal))
	case lacksCertificates(refusal, conn, config):
		return doctor.Warn(check, "not called: "+refusal.Message(), conn.advice(refusal))
	default:
		return doctor.Fail(check, refusal.Message(), cmp.Or(conn.advice(refusal), "See the server's log."))
	}
}

// lacksCertificates reports a refusal that a sound server gives too. Its own flags do not say who
// signed its certificate or by which name clients reach it, and they hold no client's certificate.
func lacksCertificates(refusal *status.Status, conn *connection, config server.Config) bool {
	return refusal.Code() == codes.Unavailable &&
		(strings.Contains(refusal.Message(), "x509:") || (config.TLSClientCAFile != "" && conn.certFile == ""))
}

func judgeServer(s *pb.GetStatusResponse, config server.Config) doctor.Finding {
	const check = "server"
	switch {
	case (s.GetDatabase() == "postgres") != (config.DatabaseURL != ""):
		return doctor.Warn(check, "it runs on "+s.GetDatabase()+", which is not the database that was checked", "Give doctor the server's flags and variables.")
	case s.GetModelState() == pb.ModelState_MODEL_STATE_UNAVAILABLE:
		return doctor.Warn(check, "it recalls by words alone: "+s.GetModelError(), "Mend that, and the server takes up the model by itself.")
	case s.GetVersion() != release.Version():
		return doctor.Warn(check, fmt.Sprintf("it runs %s, and this is %s", s.GetVersion(), release.Version()), "If you have upgraded, restart it.")
	}
	return doctor.Good(check, "%s accepts the key, and runs %s", config.GRPCAddr, s.GetVersion())
}
