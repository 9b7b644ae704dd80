// Package proxy relays TCP connections on loopback, and breaks them on demand.
package proxy

import (
	"bytes"
	"context"
	"net"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// Direction tells the two halves of a connection apart.
type Direction int

// The directions.
const (
	Requests Direction = iota
	Replies
)

// Proxy keeps one address, whatever becomes of the server behind it.
type Proxy struct {
	Addr string

	mu     sync.Mutex
	target string
	links  map[*link]bool
	gates  [2]chan struct{} // closed unless the direction is stalled
	trap   *trap
	closed bool
}

// link is one connection.
type link struct {
	client, server net.Conn
	silent         bool // nothing passes any more but the server's close
}

// trap waits for bytes to pass on any connection.
type trap struct {
	direction Direction
	texts     []string
	act       func(*link)
	sprung    chan struct{}
}

func (t *trap) catches(direction Direction, data []byte) bool {
	return direction == t.direction && !slices.ContainsFunc(t.texts, func(text string) bool { return !bytes.Contains(data, []byte(text)) })
}

// New starts a proxy that stops when the test ends. It refuses connections until it has a target.
func New(tb testing.TB) *Proxy {
	tb.Helper()
	listener, err := new(net.ListenConfig).Listen(tb.Context(), "tcp", "127.0.0.1:0")
	require.NoError(tb, err)
	open := make(chan struct{})
	close(open)
	p := &Proxy{Addr: listener.Addr().String(), links: map[*link]bool{}, gates: [2]chan struct{}{open, open}}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go p.connect(client)
		}
	}()
	tb.Cleanup(func() {
		listener.Close()
		p.mu.Lock()
		defer p.mu.Unlock()
		p.closed = true
		for l := range p.links {
			p.cut(l)
		}
	})
	return p
}

// Target sets where new connections go. Empty refuses them.
func (p *Proxy) Target(addr string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.target = addr
}

// Drop closes every connection that is not silent. What a stall was holding back is lost.
func (p *Proxy) Drop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for l := range p.links {
		if !l.silent {
			p.cut(l)
		}
	}
}

// Stall holds back one direction of every connection until resume is called.
func (p *Proxy) Stall(direction Direction) (resume func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	gate := make(chan struct{})
	p.gates[direction] = gate
	return func() { close(gate) }
}

// DropAt closes the next connection that carries all the texts at once, in place of passing them on. The channel is closed then.
func (p *Proxy) DropAt(direction Direction, texts ...string) <-chan struct{} {
	return p.set(direction, texts, p.cut)
}

// SilenceAt is DropAt, except that the server hears no more of the client, not even a close, as when a machine loses its network.
func (p *Proxy) SilenceAt(direction Direction, texts ...string) <-chan struct{} {
	return p.set(direction, texts, func(l *link) { l.silent = true })
}

func (p *Proxy) set(direction Direction, texts []string, act func(*link)) <-chan struct{} {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.trap = &trap{direction, texts, act, make(chan struct{})}
	return p.trap.sprung
}

func (p *Proxy) cut(l *link) {
	delete(p.links, l)
	l.client.Close()
	l.server.Close()
}

func (p *Proxy) connect(client net.Conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed || p.target == "" {
		client.Close()
		return
	}
	server, err := new(net.Dialer).DialContext(context.Background(), "tcp", p.target)
	if err != nil {
		client.Close()
		return
	}
	l := &link{client: client, server: server}
	p.links[l] = true
	go p.relay(l, Requests, client, server)
	go p.relay(l, Replies, server, client)
}

func (p *Proxy) relay(l *link, direction Direction, from, to net.Conn) {
	buffer := make([]byte, 32<<10)
	for {
		n, err := from.Read(buffer)
		if gate := p.admit(l, direction, buffer[:n]); gate != nil {
			<-gate
			_, _ = to.Write(buffer[:n]) // the other direction's relay finds it closed
		}
		if err != nil {
			break
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if !l.silent || direction == Replies {
		p.cut(l)
	}
}

// admit returns the gate that data must wait at, or nil if it may never pass.
func (p *Proxy) admit(l *link, direction Direction, data []byte) <-chan struct{} {
	p.mu.Lock()
	defer p.mu.Unlock()
	if l.silent {
		return nil
	}
	if t := p.trap; t != nil && t.catches(direction, data) {
		p.trap = nil
		t.act(l)
		close(t.sprung)
		return nil
	}
	return p.gates[direction]
}
