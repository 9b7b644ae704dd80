package cli

import (
	"cmp"
	"context"
	"io"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/carryover-memory/carryover/cmd/carryover/internal/tracing"
	"github.com/carryover-memory/carryover/server"
)

func (a *app) serve() *cobra.Command {
	var process process
	cmd := &cobra.Command{
		Use: "serve", Short: "Run the server", Args: cobra.NoArgs,
		Long: `Run the server: gRPC, the same services as JSON over HTTP, and the background work.

Unless CARRYOVER_ADMIN_KEY is set, the first start makes the operator's key and
keeps it where the other commands find it. SIGINT or SIGTERM stops the server
gracefully, and a second one stops it at once.`,
		Example: `  carryover serve
  carryover serve --database-url postgres://carryover@db/carryover \
    --grpc-addr :7411 --http-addr :7412 --tls-cert cert.pem --tls-key key.pem`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return process.run(cmd.Context(), a.out.Err, func(ctx context.Context, config server.Config) (err error) {
				if config.AdminKey == "" {
					if config.AdminKey, err = ensureAdminKey(config.DataDir, config.Logger); err != nil {
						return err
					}
				}
				return server.Run(ctx, config)
			})
		},
	}
	process.serverFlags(cmd.Flags())
	process.logFlags(cmd.Flags())
	return cmd
}

func (a *app) worker() *cobra.Command {
	var process process
	cmd := &cobra.Command{
		Use: "worker", Short: "Run the background work alone", Args: cobra.NoArgs,
		Long: `Embed, digest, purge and expire, beside servers that may run with --no-worker.

A worker takes no calls and needs no key. Give it the servers' database and model.
Any number of workers share the work, and one that stops or dies loses none of it.`,
		Example: `  carryover worker --database-url postgres://carryover@db/carryover --monitor-addr :7413`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return process.run(cmd.Context(), a.out.Err, server.RunWorker)
		},
	}
	flags := cmd.Flags()
	storageFlags(flags, &process.config)
	flags.StringVar(&process.config.MonitorAddr, "monitor-addr", server.DefaultMonitorAddr, monitorUsage)
	embeddingFlags(flags, &process.config)
	llmFlags(flags, &process.config.LLM)
	process.logFlags(flags)
	return cmd
}

// process is what the flags say about a server or a worker.
type process struct {
	config    server.Config
	cacheMB   int32
	logLevel  slog.Level
	logFormat string
}

func (p *process) configured() server.Config {
	config := p.config
	config.CacheBytes = int64(p.cacheMB) << 20
	config.DataDir = cmp.Or(config.DataDir, defaultDataDir())
	return config
}

func (p *process) run(ctx context.Context, logTo io.Writer, run func(context.Context, server.Config) error) error {
	config, options := p.configured(), &slog.HandlerOptions{Level: p.logLevel}
	config.Logger = slog.New(slog.NewTextHandler(logTo, options))
	if p.logFormat == "json" {
		config.Logger = slog.New(slog.NewJSONHandler(logTo, options))
	}
	traces, flush, err := tracing.FromEnvironment(ctx, config.Logger)
	if err != nil {
		return err
	}
	defer flush()
	config.TracerProvider = traces
	return run(untilSignal(ctx), config)
}
