// Package child runs "carryover serve" or "carryover worker" as a child process.
package child

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
)

// Process is a running server or worker.
type Process struct {
	// The addresses that it bound, of those that it has.
	GRPCAddr, HTTPAddr, MonitorAddr string

	cmd     *exec.Cmd
	log     *logWatcher
	exited  chan struct{}
	exitErr error
}

// Environ is this process's environment without Carryover's variables, which
// could point a child at somebody's real data.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "CARRYOVER_") })
}

// Start serves on free loopback ports, unless args name others, and returns once
// the server is ready. ctx bounds only that wait. onLog, unless nil, gets the
// message of each line logged until then.
func Start(ctx context.Context, binary string, env, args []string, onLog func(message string)) (*Process, error) {
	return start(ctx, binary, env, append([]string{"serve", "--grpc-addr", "127.0.0.1:0", "--http-addr", "127.0.0.1:0", "--log-format", "json"}, args...), onLog)
}

// StartWorker is Start for a process that does only the background work.
func StartWorker(ctx context.Context, binary string, env, args []string, onLog func(message string)) (*Process, error) {
	return start(ctx, binary, env, append([]string{"worker", "--monitor-addr", "127.0.0.1:0", "--log-format", "json"}, args...), onLog)
}

func start(ctx context.Context, binary string, env, args []string, onLog func(message string)) (*Process, error) {
	p := &Process{
		cmd:    exec.CommandContext(context.WithoutCancel(ctx), binary, args...),
		log:    &logWatcher{ready: make(chan logLine, 1), onLog: onLog},
		exited: make(chan struct{}),
	}
	p.cmd.Env, p.cmd.Stderr = env, p.log
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		p.exitErr = p.cmd.Wait()
		close(p.exited)
	}()

	select {
	case line := <-p.log.ready:
		p.GRPCAddr, p.HTTPAddr, p.MonitorAddr = line.GRPC, line.HTTP, line.Monitor
		return p, nil
	case <-p.exited:
		return nil, fmt.Errorf("the server ended before it was ready (%s):\n%s", p.cmd.ProcessState, p.Logs())
	case <-ctx.Done():
		p.Kill()
		return nil, fmt.Errorf("waiting for the server: %w\n%s", ctx.Err(), p.Logs())
	}
}

// PID is the process's id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Signal sends a signal, waits for the process to end, and returns its exit error.
func (p *Process) Signal(signal os.Signal) error {
	_ = p.cmd.Process.Signal(signal) // fails only if it has ended already
	<-p.exited
	return p.exitErr
}

// Kill is kill -9. It returns once the process has ended.
func (p *Process) Kill() { _ = p.Signal(os.Kill) }

// Logs returns what the process has written to stderr so far.
func (p *Process) Logs() string {
	p.log.mu.Lock()
	defer p.log.mu.Unlock()
	return string(p.log.text)
}

type logLine struct {
	Msg, GRPC, HTTP, Monitor string
}

// logWatcher keeps a server's log, and reads it up to the line that says "ready".
type logWatcher struct {
	ready chan logLine
	onLog func(string)

	mu       sync.Mutex
	text     []byte
	read     int
	sawReady bool
}

func (w *logWatcher) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.text = append(w.text, data...)
	for !w.sawReady {
		raw, _, whole := bytes.Cut(w.text[w.read:], []byte("\n"))
		if !whole {
			break
		}
		w.read += len(raw) + 1
		var line logLine
		if json.Unmarshal(raw, &line) != nil {
			continue
		}
		if w.sawReady = line.Msg == "ready"; w.sawReady {
			w.ready <- line
		} else if w.onLog != nil {
			w.onLog(line.Msg)
		}
	}
	return len(data), nil
}
