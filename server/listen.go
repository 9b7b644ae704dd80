package server

import (
	"context"
	"fmt"
	"net"

	"google.golang.org/grpc/test/bufconn"

	"github.com/carryover-memory/carryover/internal/inprocess"
)

// listeners are nil where a process does not listen.
type listeners struct {
	grpc, http, monitor net.Listener
	tls                 *tlsFiles // nil for plain text
}

func listen(ctx context.Context, config Config) (l listeners, err error) {
	if pipe := inprocess.Pipe(ctx); pipe != nil {
		return listeners{grpc: pipe, http: bufconn.Listen(0)}, nil // nothing dials HTTP
	}
	if l.tls, err = openTLS(config); err != nil {
		return l, err
	}
	l.grpc, err = listenOn(ctx, "--grpc-addr", config.GRPCAddr, config.loopbackOnly())
	if err == nil {
		l.http, err = listenOn(ctx, "--http-addr", config.HTTPAddr, config.loopbackOnly())
	}
	if err == nil && config.MonitorAddr != "" {
		l.monitor, err = listenForMonitors(ctx, config.MonitorAddr)
	}
	if err != nil {
		l.close()
	}
	return l, err
}

// listenForMonitors may listen beyond loopback in plain text, because no key and no memory travels there.
func listenForMonitors(ctx context.Context, address string) (net.Listener, error) {
	return listenOn(ctx, "--monitor-addr", address, false)
}

func resolve(flag, address string, loopbackOnly bool) (*net.TCPAddr, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%s must be a host and a port: %w", flag, err)
	}
	if loopbackOnly && !resolved.IP.IsLoopback() {
		return nil, fmt.Errorf("%s %s is reachable from other machines, and keys and memory would travel in the clear: "+
			"give --tls-cert and --tls-key, or --allow-plaintext if something else encrypts the traffic", flag, address)
	}
	return resolved, nil
}

func listenOn(ctx context.Context, flag, address string, loopbackOnly bool) (net.Listener, error) {
	resolved, err := resolve(flag, address, loopbackOnly)
	if err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", resolved.String())
	if err != nil {
		return nil, fmt.Errorf("%w: stop what holds the address, or choose another with %s", err, flag)
	}
	return listener, nil
}

func (l listeners) each(visit func(name string, listener net.Listener)) {
	names := []string{"grpc", "http", "monitor"}
	for i, listener := range []net.Listener{l.grpc, l.http, l.monitor} {
		if listener != nil {
			visit(names[i], listener)
		}
	}
}

func addrOf(listener net.Listener) net.Addr {
	if listener == nil {
		return nil
	}
	return listener.Addr()
}

// addresses are attributes for a log.
func (l listeners) addresses() (attributes []any) {
	l.each(func(name string, listener net.Listener) {
		attributes = append(attributes, name, listener.Addr().String())
	})
	return attributes
}

func (l listeners) close() {
	l.each(func(_ string, listener net.Listener) { _ = listener.Close() }) // a server that has run has closed it already
}
