package server_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	reflectionpb "google.golang.org/grpc/reflection/grpc_reflection_v1"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/internal/servertest"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
	"github.com/carryover-memory/carryover/server"
)

func TestHealthAndReflectionNeedNoKey(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.SQLite(t))
	conn := must(grpc.NewClient(s.GRPCAddr, grpc.WithTransportCredentials(insecure.NewCredentials())))
	defer conn.Close()

	for _, service := range []string{"", "carryover.v1.RecallService"} {
		assert.Equal(t, healthpb.HealthCheckResponse_SERVING, must(healthpb.NewHealthClient(conn).Check(t.Context(), &healthpb.HealthCheckRequest{Service: service})).Status)
	}
	stream := must(reflectionpb.NewServerReflectionClient(conn).ServerReflectionInfo(t.Context()))
	require.NoError(t, stream.Send(&reflectionpb.ServerReflectionRequest{MessageRequest: &reflectionpb.ServerReflectionRequest_ListServices{}}))
	assert.Contains(t, must(stream.Recv()).String(), "carryover.v1.RecallService")

	for path, want := range map[string]int{"/readyz": http.StatusOK, "/v1/facts?user=ada": http.StatusUnauthorized} {
		assert.Equal(t, want, statusOf(t, http.DefaultClient, "http://"+s.HTTPAddr+path), path)
	}
}

func statusOf(t *testing.T, web *http.Client, address string) int {
	t.Helper()
	response, err := web.Do(must(http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)))
	require.NoError(t, err)
	defer response.Body.Close()
	return response.StatusCode
}

func TestTLSCoversBothListeners(t *testing.T) {
	t.Parallel()
	issuer := httptest.NewTLSServer(nil) // for its certificate, which is good for 127.0.0.1
	defer issuer.Close()
	config := servertest.SQLite(t)
	config.TLSCertFile, config.TLSKeyFile = filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	key := must(x509.MarshalPKCS8PrivateKey(issuer.TLS.Certificates[0].PrivateKey))
	require.NoError(t, os.WriteFile(config.TLSCertFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: issuer.Certificate().Raw}), 0o600))
	require.NoError(t, os.WriteFile(config.TLSKeyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))
	s := servertest.Start(t, config)

	roots := x509.NewCertPool()
	roots.AddCert(issuer.Certificate())
	addFact(t, s.WithSecret(servertest.OperatorKey, client.WithTLS(&tls.Config{RootCAs: roots})), "Owns a red kayak")
	assert.Equal(t, http.StatusOK, statusOf(t, issuer.Client(), "https://"+s.HTTPAddr+"/readyz"))

	_, err := s.CreateKey(t.Context(), &pb.CreateKeyRequest{Role: "agent"})
	require.ErrorIs(t, err, memory.ErrUnavailable, "plain text is not served")
	assert.Equal(t, http.StatusBadRequest, statusOf(t, http.DefaultClient, "http://"+s.HTTPAddr+"/readyz"))
}

func TestABadConfigurationSaysWhatToDo(t *testing.T) {
	t.Parallel()
	taken := must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))
	defer taken.Close()
	for says, spoil := range map[string]func(*server.Config){
		"--allow-plaintext": func(c *server.Config) { c.HTTPAddr = "0.0.0.0:0" },
		"--tls-cert":        func(c *server.Config) { c.GRPCAddr = ":0" },
		"--tls-key":         func(c *server.Config) { c.TLSCertFile = "cert.pem" },
		"--http-addr":       func(c *server.Config) { c.HTTPAddr = taken.Addr().String() },
		"at least 24":       func(c *server.Config) { c.AdminKey = "short" },
		"postgres://":       func(c *server.Config) { c.DatabaseURL = "postgres://u:hunter2@[broken" },
	} {
		config := servertest.SQLite(t)
		spoil(&config)
		err := server.Run(t.Context(), config)
		require.ErrorContains(t, err, says)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestShutdownAnswersTheCallsInProgress(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		setPolicy(t, s.Client, "extractor: summarizer") // so that the wait would never end by itself
		answered := make(chan error, 1)
		go func() {
			_, err := s.AppendEvents(t.Context(), &pb.AppendEventsRequest{User: ada, Conversation: "c", Events: []*pb.Event{user("hello")}, Wait: true})
			answered <- err
		}()
		require.Eventually(t, func() bool { return len(events(t, s.Client, "c")) == 1 }, patience, glance)
		s.Stop()
		require.NoError(t, <-answered)
	})
}
