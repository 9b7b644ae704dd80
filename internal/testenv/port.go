package testenv

import (
	"net"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// ReserveAddr returns a loopback address where nothing listens, and which no other test's
// server is given until this test ends. A server that asks for it by number may bind it, again
// and again. A port that is merely free can be another's by the time it is bound or dialled.
func ReserveAddr(tb testing.TB) string {
	tb.Helper()
	listener, err := new(net.ListenConfig).Listen(tb.Context(), "tcp", "127.0.0.1:0")
	require.NoError(tb, err)
	defer listener.Close()
	// The kernel does not hand out the port of an open connection. The test's own thread may be forbidden to make one.
	var dialled net.Conn
	var dialling sync.WaitGroup
	dialling.Go(func() { dialled, err = new(net.Dialer).DialContext(tb.Context(), "tcp", listener.Addr().String()) })
	dialling.Wait()
	require.NoError(tb, err)
	accepted, err := listener.Accept()
	require.NoError(tb, err)
	tb.Cleanup(func() {
		dialled.Close()
		accepted.Close()
	})
	return listener.Addr().String()
}
