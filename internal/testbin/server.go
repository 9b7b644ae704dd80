package testbin

import (
	"context"
	"crypto/rand"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/demo/child"
	"github.com/carryover-memory/carryover/internal/testenv"
)

// Server is a "carryover serve" or "carryover worker" process. It is killed when the test
// ends, and its log is shown if the test failed.
type Server struct {
	// Only the first stays through a Restart, and is nobody else's meanwhile. A worker has only the last.
	GRPCAddr, HTTPAddr, MonitorAddr string
	// AdminKey is the operator's key, if Start chose it.
	AdminKey string
	// Env runs client commands against this server, as its operator.
	Env

	tb        testing.TB
	serverEnv Env
	args      []string
	launch    launcher
	process   *child.Process
	pastLogs  string
}

type launcher func(ctx context.Context, binary string, env, args []string, onLog func(string)) (*child.Process, error)

// Start runs "carryover serve" with args, on free ports and in a home of its
// own, and returns once it is ready.
func Start(tb testing.TB, args ...string) *Server {
	tb.Helper()
	key := "test-" + rand.Text()
	s := NewEnv(tb).With("CARRYOVER_ADMIN_KEY="+key).Serve(tb, args...)
	s.AdminKey = key
	return s
}

// Serve is Start in this environment, which decides the operator's key.
func (e Env) Serve(tb testing.TB, args ...string) *Server {
	tb.Helper()
	return e.launch(tb, child.Start, append([]string{"--grpc-addr", testenv.ReserveAddr(tb)}, args...))
}

// Work runs "carryover worker" with args in this environment, and returns once it is ready.
func (e Env) Work(tb testing.TB, args ...string) *Server {
	tb.Helper()
	return e.launch(tb, child.StartWorker, args)
}

func (e Env) launch(tb testing.TB, launch launcher, args []string) *Server {
	tb.Helper()
	s := &Server{tb: tb, serverEnv: e, args: args, launch: launch}
	s.start()
	tb.Cleanup(func() {
		s.Kill()
		if tb.Failed() {
			tb.Logf("the server's log:\n%s", s.Logs())
		}
	})
	return s
}

func (s *Server) start() {
	s.tb.Helper()
	binary := Path(s.tb)
	ctx, cancel := context.WithTimeout(s.tb.Context(), patience)
	defer cancel()
	process, err := s.launch(ctx, binary, s.serverEnv, s.args, nil)
	require.NoError(s.tb, err)
	s.process, s.GRPCAddr, s.HTTPAddr, s.MonitorAddr = process, process.GRPCAddr, process.HTTPAddr, process.MonitorAddr
	s.Env = s.serverEnv.With("CARRYOVER_GRPC_ADDR=" + s.GRPCAddr)
}

// PID is the process's id, which changes with each Restart.
func (s *Server) PID() int { return s.process.PID() }

// Kill is kill -9. It returns once the process has ended.
func (s *Server) Kill() { s.process.Kill() }

// Stop sends SIGTERM, waits, and returns the exit error.
func (s *Server) Stop() error { return s.process.Signal(syscall.SIGTERM) }

// Restart kills the server if it still runs, and starts it with the same arguments, home and key.
func (s *Server) Restart() {
	s.tb.Helper()
	s.Kill()
	logs := s.Logs()
	s.start()
	s.pastLogs = logs
}

// Logs returns what the server has logged, as JSON lines, over all its starts.
func (s *Server) Logs() string { return s.pastLogs + s.process.Logs() }
