package cli

import (
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/testbin"
)

func TestErrorsSayWhatToDoNext(t *testing.T) {
	t.Parallel()
	server := testbin.Start(t, "--model", "none")
	silent, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer silent.Close()

	assertFails(t, server.With("CARRYOVER_ADMIN_KEY=").Run(t, "status"), exitFailed, "no key", "Set CARRYOVER_API_KEY")
	assertFails(t, server.Run(t, words("status --api-key wrong")...), exitFailed, "does not accept the key from --api-key")
	assertFails(t, withKey(t, server.Env, "--role agent").Run(t, "keys", "list"), exitFailed, "may not do this")
	assertFails(t, server.Run(t, words("facts show --user ana nothing")...), exitFailed, "Check its spelling")
	assertFails(t, server.Run(t, words("recall --user ana caf\xe9")...), exitFailed, "must be UTF-8")
	assertFails(t, server.Run(t, "status", "--tls"), exitFailed, "does not use TLS")
	assertFails(t, server.Run(t, "status", "--grpc-addr", server.HTTPAddr), exitFailed, "answers HTTP, not gRPC")
	assertFails(t, server.Run(t, words("status --timeout 50ms --grpc-addr", silent.Addr().String())...), exitFailed, "within 50ms")
	server.Kill()
	assertFails(t, server.Run(t, "status"), exitFailed, "No server answers at "+server.GRPCAddr, "carryover serve")
}

func TestTLS(t *testing.T) {
	t.Parallel()
	// This is only for its certificate, which is valid for 127.0.0.1.
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	der, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	cert := tempFile(t, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw})))
	key := tempFile(t, string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})))
	server := testbin.Start(t, "--model", "none", "--tls-cert", cert, "--tls-key", key)

	assert.Contains(t, server.Output(t, "status", "--tls-ca", cert), "sqlite")
	assertFails(t, server.Run(t, "status"), exitFailed, "Try --tls")
	assertFails(t, server.Run(t, "--tls", "status"), exitFailed, "not trusted", "--tls-ca")
	assertFails(t, server.Run(t, "status", "--tls-ca", key), exitFailed, "no PEM certificate")
}

func TestAnAddressToListenOnAlsoReachesTheServer(t *testing.T) {
	t.Parallel()
	server := testbin.Start(t, "--model", "none")
	assert.Contains(t, server.Output(t, "status", "--grpc-addr", strings.TrimPrefix(server.GRPCAddr, "127.0.0.1")), server.GRPCAddr)
}
