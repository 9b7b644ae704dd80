package testenv

import (
	"net"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAReservedAddressIsGivenOnlyToWhoAsksForIt(t *testing.T) {
	reserved := map[string]bool{}
	for range 50 {
		reserved[ReserveAddr(t)] = true
	}
	// Linux chooses among some 7,000 ports, so about 35 of these would get one that was merely free.
	for range 5000 {
		listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
		require.NoError(t, err)
		require.NoError(t, listener.Close())
		require.False(t, reserved[listener.Addr().String()])
	}
	for addr := range reserved {
		listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", addr)
		require.NoError(t, err)
		require.NoError(t, listener.Close())
		_, err = new(net.Dialer).DialContext(t.Context(), "tcp", addr)
		require.ErrorIs(t, err, syscall.ECONNREFUSED)
	}
}
