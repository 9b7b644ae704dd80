//go:build unix

package robustness

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/demo/child"
	"github.com/carryover-memory/carryover/internal/embed/endpoint/endpointtest"
	"github.com/carryover-memory/carryover/internal/pgtest"
	"github.com/carryover-memory/carryover/internal/robustness/proxy"
	"github.com/carryover-memory/carryover/internal/testbin"
)

const (
	sqlite   = "sqlite"
	postgres = "postgres"

	operatorKey = "the-operator-key-of-the-fault-tests"
)

// cluster is the real processes of one run, with a proxy on each of their connections.
type cluster struct {
	servers, workers []*node
	dataDir          string      // on SQLite
	postgres         *pgtest.Own // otherwise
}

// node is a server or a worker, over all its starts.
type node struct {
	name                   string
	front, database, model *proxy.Proxy // a worker's front leads nowhere, and SQLite needs no proxy
	launch                 func(context.Context) (*child.Process, error)
	process                *child.Process
	pastLogs               string
}

type launcher func(ctx context.Context, binary string, env, args []string, onLog func(string)) (*child.Process, error)

// startCluster runs, on SQLite, a server and a worker that share the background work. On PostgreSQL, three servers leave it to two workers.
func startCluster(t *testing.T, p plan) *cluster {
	c, servers, workers := &cluster{}, 1, 1
	if p.database == postgres {
		c.postgres, servers, workers = pgtest.StartOwn(t), 3, 2
	} else {
		c.dataDir = t.TempDir()
	}
	model, err := url.Parse(endpointtest.New(t, 32).URL)
	require.NoError(t, err)
	env := testbin.NewEnv(t).With("CARRYOVER_ADMIN_KEY="+operatorKey, "CARRYOVER_RERANKER=none").With(p.env...)

	add := func(name string, start launcher, args ...string) *node {
		n := &node{name: name, front: proxy.New(t), model: proxy.New(t)}
		n.model.Target(model.Host)
		args = append(args, "--model", "bag-of-words", "--embedding-url", "http://"+n.model.Addr+model.Path)
		if c.postgres == nil {
			args = append(args, "--data", c.dataDir)
		} else {
			address := c.postgres.URL
			n.database = proxy.New(t)
			n.database.Target(address.Host)
			address.Host = n.database.Addr
			args = append(args, "--database-url", address.String())
		}
		n.launch = func(ctx context.Context) (*child.Process, error) { return start(ctx, p.binary, env, args, nil) }
		require.NoError(t, n.start(t.Context()))
		t.Cleanup(func() { n.process.Kill() })
		return n
	}
	for i := range servers {
		c.servers = append(c.servers, add(fmt.Sprint("server-", i+1), child.Start, fmt.Sprint("--no-worker=", c.postgres != nil)))
	}
	for i := range workers {
		c.workers = append(c.workers, add(fmt.Sprint("worker-", i+1), child.StartWorker))
	}
	return c
}

func (c *cluster) nodes() []*node { return slices.Concat(c.servers, c.workers) }

func (n *node) start(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	process, err := n.launch(ctx)
	if err != nil {
		return fmt.Errorf("starting %s: %w", n.name, err)
	}
	if n.process != nil {
		n.pastLogs += n.process.Logs()
	}
	n.process = process
	n.front.Target(process.GRPCAddr)
	return nil
}

// killAndStart is kill -9, and a start on whatever that left.
func (n *node) killAndStart(ctx context.Context) error {
	n.front.Target("") // its port may soon be another's
	n.process.Kill()
	return n.start(ctx)
}

func (c *cluster) restartPostgres(ctx context.Context, mode string) error {
	for _, n := range c.nodes() {
		n.database.Target("")
	}
	err := c.postgres.Restart(ctx, mode)
	for _, n := range c.nodes() {
		n.database.Target(c.postgres.URL.Host)
	}
	return err
}

func (c *cluster) saveLogs(t *testing.T, folder string) {
	for _, n := range c.nodes() {
		require.NoError(t, os.WriteFile(filepath.Join(folder, n.name+".log"), []byte(n.pastLogs+n.process.Logs()), 0o600))
	}
}
