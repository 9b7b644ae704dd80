//go:build unix

package pgtest

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"time"
)

// start creates a cluster and serves it until this process ends.
func start(programs string) (url.URL, error) {
	box, err := newSandbox()
	if err != nil {
		return url.URL{}, err
	}
	password := rand.Text()
	if err := createCluster(box, programs, password); err != nil {
		return url.URL{}, err
	}
	return serve(box, programs, password)
}

func createCluster(box *sandbox, programs, password string) error {
	if err := box.write("password", password); err != nil {
		return err
	}
	return box.run(filepath.Join(programs, "initdb"), "--pgdata=data", "--no-sync",
		"--username=postgres", "--pwfile=password", "--auth=password", "--encoding=UTF8", "--locale=C",
		// Text sorts as on most production servers, not by bytes, so SQL that assumes otherwise fails here.
		"--locale-provider=icu", "--icu-locale=en-US")
}

func serve(box *sandbox, programs, password string) (url.URL, error) {
	return box.serve(url.URL{Scheme: "postgres", User: url.UserPassword("postgres", password), Path: "/postgres"}, func(port string) ([]string, error) {
		return []string{
			filepath.Join(programs, "postgres"), "-D", "data", "--port=" + port,
			"--listen_addresses=127.0.0.1", "--unix_socket_directories=", "--max_connections=300",
			"--fsync=off", "--full_page_writes=off", "--wal_level=minimal", "--max_wal_senders=0",
		}, nil
	})
}

// serve starts a command on a free port, and returns the address with that port once it answers queries there.
func (s *sandbox) serve(address url.URL, commandFor func(port string) ([]string, error)) (served url.URL, err error) {
	for range 3 { // another process can take a free port before the command does
		if served, err = s.serveOnce(address, commandFor); err == nil {
			break
		}
	}
	return served, err
}

func (s *sandbox) serveOnce(address url.URL, commandFor func(port string) ([]string, error)) (url.URL, error) {
	port, err := freePort()
	if err != nil {
		return url.URL{}, err
	}
	command, err := commandFor(port)
	if err != nil {
		return url.URL{}, err
	}
	// pg_ctl would move the server out of the sandbox's process group, and
	// waiting for it here would look like a leaked goroutine. So a shell starts
	// it, and leaves a file behind if it stops.
	_ = os.Remove(filepath.Join(s.folder, "stopped"))
	if err := s.run("/bin/sh", append([]string{"-c", `{ "$@"; mv log stopped; } >log 2>&1 &`, "sh"}, command...)...); err != nil {
		return url.URL{}, err
	}

	address.Host, address.RawQuery = "127.0.0.1:"+port, "sslmode=disable"
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if err = execute(address, "SELECT 1"); err == nil {
			return address, nil
		}
		if log, err := os.ReadFile(filepath.Join(s.folder, "stopped")); err == nil {
			return url.URL{}, fmt.Errorf("%s stopped as it started:\n%s", command[0], log)
		}
	}
	return url.URL{}, fmt.Errorf("%s did not come up: %w", command[0], err)
}

func freePort() (string, error) {
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	defer listener.Close()
	_, port, err := net.SplitHostPort(listener.Addr().String())
	return port, err
}
