package server_test

import (
	"crypto/tls"
	"net/http"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"

	"github.com/carryover-memory/carryover/internal/certtest"
	"github.com/carryover-memory/carryover/internal/servertest"
)

// assertAdmits makes a new connection to each listener.
func assertAdmits(t *testing.T, s *servertest.Server, want bool, trusted certtest.Pair, shown *tls.Certificate) {
	t.Helper()
	config := &tls.Config{RootCAs: trusted.Pool(), MinVersion: tls.VersionTLS12, GetClientCertificate: func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return shown, nil }}
	conn := must(grpc.NewClient(s.GRPCAddr, grpc.WithTransportCredentials(credentials.NewTLS(config))))
	defer conn.Close()
	_, err := healthpb.NewHealthClient(conn).Check(t.Context(), &healthpb.HealthCheckRequest{})
	assert.Equal(t, want, err == nil, "gRPC: %v", err)

	web := &http.Client{Transport: &http.Transport{TLSClientConfig: config, DisableKeepAlives: true}}
	response, err := web.Do(must(http.NewRequestWithContext(t.Context(), http.MethodGet, "https://"+s.HTTPAddr+"/readyz", nil)))
	if assert.Equal(t, want, err == nil, "HTTP: %v", err); err == nil {
		assert.NoError(t, response.Body.Close())
	}
}

func TestMutualTLSAndItsRenewal(t *testing.T) {
	t.Parallel()
	first, second := certtest.NewAuthority(t), certtest.NewAuthority(t)
	served, renewed := first.Issue(t, certtest.Year), second.Issue(t, certtest.Year)
	ofFirst, ofSecond := new(first.Issue(t, certtest.Year).Certificate), new(second.Issue(t, certtest.Year).Certificate)
	config := servertest.SQLite(t)
	config.TLSCertFile, config.TLSKeyFile, config.TLSClientCAFile = served.CertFile, served.KeyFile, first.CertFile
	s := servertest.Start(t, config)

	assertAdmits(t, s, true, first, ofFirst)
	assertAdmits(t, s, false, first, &tls.Certificate{})
	assertAdmits(t, s, false, first, ofSecond)
	assertAdmits(t, s, false, first, new(first.Issue(t, -1).Certificate))

	require.NoError(t, os.Rename(renewed.CertFile, config.TLSCertFile))
	assertAdmits(t, s, true, first, ofFirst)
	assert.Contains(t, s.Logs(), "the earlier ones still serve")

	// A file can become usable with no change to its size, mode or time, as when it gets its owner.
	key := must(os.ReadFile(renewed.KeyFile))
	for _, content := range [][]byte{make([]byte, len(key)), key} {
		assertAdmits(t, s, true, first, ofFirst)
		require.NoError(t, os.WriteFile(config.TLSKeyFile, content, 0o600))
		require.NoError(t, os.Chtimes(config.TLSKeyFile, time.Time{}, time.Unix(1e9, 0)))
	}
	assertAdmits(t, s, true, second, ofFirst)
	assertAdmits(t, s, false, first, ofFirst)

	require.NoError(t, os.Rename(second.CertFile, config.TLSClientCAFile))
	assertAdmits(t, s, true, second, ofSecond)
	assertAdmits(t, s, false, second, ofFirst)
}
