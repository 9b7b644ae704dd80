// Package cli holds the commands of the carryover binary.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/carryover-memory/carryover/cmd/carryover/internal/show"
	"github.com/carryover-memory/carryover/internal/release"
)

// The exit codes.
const (
	exitFailed      = 1
	exitUsage       = 2
	exitNotAccepted = 3 // the write policy rejected or held a fact, or linked it as a conflict
	exitInterrupted = 130
)

// exitError is an error with an exit code of its own.
type exitError struct {
	code int
	error
}

func usagef(format string, args ...any) error {
	return exitError{exitUsage, fmt.Errorf(format, args...)}
}

// app is what the commands share.
type app struct {
	stdin *os.File
	out   *show.Printer
	json  bool
	conn  connection
	// started tells a command's own failure from a command line that cobra refused.
	started bool
}

// Main runs a command line and returns its exit code.
func Main(args []string) int {
	a := &app{
		stdin: os.Stdin,
		out:   &show.Printer{Out: os.Stdout, Err: os.Stderr, Width: show.TerminalWidth(os.Stdout)},
	}
	root := a.root()
	root.SetArgs(args)
	cmd, err := root.ExecuteC()
	if err == nil {
		err = a.out.Failure()
	}
	if err == nil {
		return 0
	}

	code := exitFailed
	if exit, ok := errors.AsType[exitError](err); ok {
		code = exit.code
	} else if !a.started {
		code = exitUsage
	} else if errors.Is(err, context.Canceled) {
		code, err = exitInterrupted, errors.New("interrupted")
	}
	fmt.Fprintln(a.out.Err, "carryover:", show.Block(strings.TrimSpace(err.Error())))
	if code == exitUsage {
		a.out.Notef("Run '%s --help' for its usage.", cmd.CommandPath())
	}
	return code
}

func (a *app) root() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use: "carryover",
		Long: `Carryover is what an AI agent carries from one conversation to the next.

Start the server with 'carryover serve'. Most other commands are its clients.
Every flag is also a variable: --grpc-addr is CARRYOVER_GRPC_ADDR. A flag wins.`,
		Example: `  carryover serve
  carryover append --user ana --conversation monday --wait "I live in Oslo."
  carryover recall --user ana "where do I live?"`,
		Version:           release.Version(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: a.prepare,
	}
	root.SetVersionTemplate("carryover {{.Version}}\n")
	// Declared here only so that "carryover --json status" is not read as --json=status.
	for _, name := range []string{"json", "tls"} {
		root.Flags().Bool(name, false, "")
		root.Flags().Lookup(name).Hidden = true
	}

	clients := []*cobra.Command{
		a.status(), a.console(), a.append(), a.events(), a.conversations(), a.summaries(), a.recall(), a.recalls(), a.facts(), a.decisions(),
		a.policy(), a.digests(), a.state(), a.tasks(), a.approvals(), a.effects(), a.keys(), a.audit(),
		a.importFile(), a.export(), a.restore(), a.drill(), a.erase(),
	}
	for _, cmd := range clients {
		a.jsonFlag(cmd.PersistentFlags())
		a.conn.addFlags(cmd.PersistentFlags())
	}
	root.AddCommand(a.serve(), a.worker(), a.health(), a.doctor())
	root.AddCommand(a.schemaCommands()...)
	root.AddCommand(clients...)
	root.AddCommand(a.mcp(), a.hook(), a.demo(), a.eval(), a.bench(), a.version())
	keepFlagOrder(root)
	addCompletions(root)
	return root
}

func keepFlagOrder(cmd *cobra.Command) {
	cmd.Flags().SortFlags = false
	cmd.PersistentFlags().SortFlags = false
	for _, sub := range cmd.Commands() {
		keepFlagOrder(sub)
	}
}

func (a *app) prepare(cmd *cobra.Command, _ []string) error {
	if err := applyEnvironment(cmd); err != nil {
		return err
	}
	if err := errors.Join(cmd.ValidateRequiredFlags(), checkTyped(cmd), cmd.ValidateFlagGroups()); err != nil {
		return err
	}
	a.started = true
	return nil
}

// group returns a command that only holds others, and shows their examples as its own.
func group(use, short string, subs ...*cobra.Command) *cobra.Command {
	var names, examples []string
	for _, sub := range subs {
		example, _, _ := strings.Cut(sub.Example, "\n")
		names, examples = append(names, sub.Name()), append(examples, example)
	}
	cmd := &cobra.Command{
		Use: use, Short: short, Example: strings.Join(examples, "\n"),
		// Flags meant for a subcommand must not hide that the subcommand is missing.
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: func(cmd *cobra.Command, _ []string) error {
			return usagef("'%s' needs one of these commands: %s", cmd.CommandPath(), strings.Join(names, ", "))
		},
	}
	cmd.AddCommand(subs...)
	return cmd
}

// untilSignal returns a context that SIGINT or SIGTERM cancels. A second signal ends the process.
func untilSignal(ctx context.Context) context.Context {
	ctx, cancel := context.WithCancel(ctx)
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-signals
		cancel()
		<-signals
		os.Exit(exitInterrupted)
	}()
	return ctx
}

func (a *app) version() *cobra.Command {
	cmd := &cobra.Command{
		Use: "version", Short: "Print this binary's version", Args: cobra.NoArgs,
		Example: "  carryover version",
		RunE: func(*cobra.Command, []string) error {
			return a.print(map[string]string{"version": release.Version()}, func() { a.out.Linef("carryover %s", release.Version()) })
		},
	}
	a.jsonFlag(cmd.Flags())
	return cmd
}
