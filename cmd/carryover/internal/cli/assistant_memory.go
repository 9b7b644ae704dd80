package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/internal/assistant"
	"github.com/carryover-memory/carryover/internal/inprocess"
	"github.com/carryover-memory/carryover/internal/store/sqlite"
	"github.com/carryover-memory/carryover/server"
)

const whereMemoryIs = `With --grpc-addr or --api-key it is a client of that server. Otherwise it opens
the database itself, as 'carryover serve' would, and needs no server. Any number
of editors and servers can share one. It never falls back from one to the other.`

// The flags that say where an assistant's memory is.
var (
	databaseFlags = []string{"data", "database-url"}
	serverFlags   = []string{"grpc-addr", "api-key"}
)

// assistantMemory is whose memory mcp and hook keep, and where.
type assistantMemory struct {
	user, project string
	conn          *connection
	config        server.Config
	remote        bool

	client *client.Client
	stop   func() error // of a server in this process
}

func (m *assistantMemory) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	userFlag(cmd, &m.user, "whose memory it is")
	flags.StringVar(&m.project, "project", "", "keep a project's memory apart, as the user USER/PROJECT: a `name`, or a path in a repository")
	// It may stand alone, so a value after a space arrives as an argument.
	flags.Lookup("project").NoOptDefVal = "."
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) == 1 && args[0] != "" && m.project == "." {
			m.project, args = args[0], nil
		}
		return cobra.NoArgs(cmd, args)
	}
	flags.StringVar(&m.config.DataDir, "data", "", "the `folder` of the SQLite database (default: as for serve)")
	flags.StringVar(&m.config.DatabaseURL, "database-url", "", "use PostgreSQL with pgvector at this `URL` instead")
	noMigrateFlag(flags, &m.config)
	m.conn.addFlags(flags)
	flags.Lookup("grpc-addr").DefValue = ""
	flags.Lookup("grpc-addr").Usage = "use the server at this gRPC `address` instead"
	modelFlags(flags, &m.config)
	llmFlags(flags, &m.config.LLM)
	for i := range databaseFlags { // one that is typed silences the other side's variables
		must(flags.SetAnnotation(databaseFlags[i], annotationRivals, serverFlags))
		must(flags.SetAnnotation(serverFlags[i], annotationRivals, databaseFlags))
	}
	must(flags.SetAnnotation("database-url", annotationRivals, append([]string{"data"}, serverFlags...)))
}

// owner reads a project's path from the folder that Claude Code was started in, which a session may have left since.
func (m *assistantMemory) owner(workingFolder string) (string, error) {
	project, err := assistant.Project(m.project, cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), workingFolder))
	if err != nil {
		return "", exitError{exitUsage, err}
	}
	owner, err := assistant.Owner(m.user, project)
	if err != nil {
		return "", exitError{exitUsage, err}
	}
	return owner, nil
}

// locate goes by what it is told and never by what happens to be running, which would split a person's memory in two.
func (m *assistantMemory) locate(cmd *cobra.Command) error {
	given := cmd.Flags().Changed
	local := given("data") || given("database-url")
	m.remote = given("grpc-addr") || given("api-key")
	if !given("model") {
		m.config.Model = ""
	}
	m.config.DataDir = cmp.Or(m.config.DataDir, defaultDataDir())
	switch {
	case local && m.remote:
		return usagef("flags or variables name both a database and a server: type only one of --data, --database-url and --grpc-addr, and it overrides the variables")
	case given("project") && m.project == "":
		return usagef("--project is empty: give a name or a path, or leave the flag out")
	case m.config.DataDir == "":
		return usagef("there is no home folder to keep memory in: give --data")
	case !local && !m.remote && servedElsewhere(m.config.DataDir):
		return usagef("'carryover serve' has run here, but not on the default folder, so say where memory is: --grpc-addr for that server, or --data %s", m.config.DataDir)
	}
	var err error
	m.config.DataDir, err = filepath.Abs(m.config.DataDir)
	return err
}

func servedElsewhere(dataDir string) bool {
	keyFile, err := configKeyPath()
	return err == nil && exists(keyFile) && !exists(filepath.Join(dataDir, sqlite.FileName))
}

func (m *assistantMemory) String() string {
	switch {
	case m.remote:
		return "the server at " + m.conn.addr
	case m.config.DatabaseURL != "":
		return "PostgreSQL"
	}
	return m.config.DataDir
}

// open returns at once, and calls wait until the database is open. It calls ended if a server in this process ends.
func (m *assistantMemory) open(ctx context.Context, log *slog.Logger, ended func()) (_ *client.Client, err error) {
	if m.remote {
		m.client, err = m.conn.dial()
		return m.client, err
	}
	config := m.config
	config.Logger, config.AdminKey = log, rand.Text() // whoever can open the database needs no key to it
	ctx, pipe := inprocess.With(context.WithoutCancel(ctx))
	if m.client, err = client.New("passthrough:///in-process", config.AdminKey, client.WithDialOptions(
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return pipe.DialContext(ctx) }),
		grpc.WithChainUnaryInterceptor(m.conn.limitCall),
	)); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	result := make(chan error, 1)
	go func() {
		result <- server.Run(ctx, config)
		ended()
	}()
	m.stop = func() error {
		cancel()
		if err := <-result; err != nil && !errors.Is(err, context.Canceled) {
			return fmt.Errorf("memory is out of reach: %w", err)
		}
		return nil
	}
	return m.client, nil
}

// close returns the reason, if a server in this process failed.
func (m *assistantMemory) close() error {
	if m.client != nil {
		_ = m.client.Close()
	}
	if m.stop == nil {
		return nil
	}
	return m.stop()
}
