//go:build unix

package pgtest

import (
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/testenv"
)

// Own is a PostgreSQL that one test has to itself, and so may stop and crash.
type Own struct {
	// URL is a superuser's. Its port changes with each Restart.
	URL url.URL

	box                *sandbox
	programs, password string
}

// The ways to stop PostgreSQL, as pg_ctl names them.
const (
	Fast      = "fast"
	Immediate = "immediate" // a crash: the next start replays the log
)

// StartOwn starts a server that is stopped when the test ends.
func StartOwn(tb testing.TB) *Own {
	tb.Helper()
	programs, err := Find()
	if errors.Is(err, errNotInstalled) {
		testenv.Missing(tb, "PostgreSQL with pgvector", err)
	}
	require.NoError(tb, err)
	own := &Own{programs: programs, password: rand.Text()}
	own.box, err = newSandbox()
	require.NoError(tb, err)
	require.NoError(tb, createCluster(own.box, programs, own.password))
	require.NoError(tb, own.serve())
	tb.Cleanup(func() { _ = own.stop(context.Background(), Immediate) }) // a failed Restart has left it stopped
	return own
}

// Restart stops the server in the given way, and returns once it serves again.
func (o *Own) Restart(ctx context.Context, mode string) error {
	if err := o.stop(ctx, mode); err != nil {
		return err
	}
	return o.serve()
}

func (o *Own) serve() (err error) {
	o.URL, err = serve(o.box, o.programs, o.password)
	return err
}

func (o *Own) stop(ctx context.Context, mode string) error {
	if err := o.box.run(filepath.Join(o.programs, "pg_ctl"), "stop", "--pgdata=data", "--no-wait", "--mode="+mode); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
		if _, err := os.Stat(filepath.Join(o.box.folder, "stopped")); err == nil {
			return nil
		}
	}
	return ctx.Err()
}
