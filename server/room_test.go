package server_test

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/carryover-memory/carryover/internal/certtest"
	"github.com/carryover-memory/carryover/internal/servertest"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
	"github.com/carryover-memory/carryover/server"
)

// padded is JSON that is too large to be read before there is room for it.
func padded(json string) *strings.Reader {
	return strings.NewReader(json + strings.Repeat(" ", 80<<10))
}

// postBody returns the reply's protocol, status and text, or what went wrong.
func postBody(ctx context.Context, via *http.Client, url, authorization string, body io.Reader) string {
	req := must(http.NewRequestWithContext(ctx, http.MethodPost, url, body))
	req.Header.Set("Authorization", authorization)
	response, err := via.Do(req)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return fmt.Sprintf("%s %d %s", response.Proto, response.StatusCode, text)
}

const asOperator = "Bearer " + servertest.OperatorKey

func TestBodiesThatWaitForRoomDoNotBlockTheirConnection(t *testing.T) {
	t.Parallel()
	authority := certtest.NewAuthority(t)
	served, config := authority.Issue(t, certtest.Year), servertest.SQLite(t)
	config.TLSCertFile, config.TLSKeyFile, config.Limits = served.CertFile, served.KeyFile, server.Limits{RequestBytes: 1}
	s := servertest.Start(t, config)
	web := &http.Client{Transport: &http.Transport{
		TLSClientConfig: &tls.Config{RootCAs: authority.Pool(), MinVersion: tls.VersionTLS12}, ForceAttemptHTTP2: true, MaxConnsPerHost: 1,
	}}
	defer web.CloseIdleConnections()
	var senders sync.WaitGroup
	for range 32 { // twice what the usual window holds
		senders.Go(func() {
			assert.Contains(t, postBody(t.Context(), web, "https://"+s.HTTPAddr+"/v1/recall", asOperator, padded(`{"user": "ada"}`)), "HTTP/2.0 200")
		})
	}
	senders.Wait()
}

func TestABodyOfNoDeclaredSizeKeepsOnlyTheRoomThatItNeeds(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.SQLite(t))
	setPolicy(t, s.Client, "extractor: summarizer") // so that nothing is digested
	watch := must(s.WatchEvents(t.Context(), &pb.WatchEventsRequest{User: ada, Conversation: "c"}))
	must(watch.Recv())
	send := func(route, json string) string {
		return postBody(t.Context(), http.DefaultClient, "http://"+s.HTTPAddr+route, asOperator, io.MultiReader(padded(json)))
	}
	go send("/v1/events:append", `{"user": "ada", "conversation": "c", "events": [{"role": "user", "text": "Hello."}], "wait": true}`)
	must(watch.Recv())
	assert.Contains(t, send("/v1/recall", `{"user": "ada"}`), "HTTP/1.1 200")
}

func TestABodyWithNoBearerKeyIsNotDecoded(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.SQLite(t))
	for _, authorization := range []string{"Basic YWRhOg==", "Bearer"} {
		assert.Contains(t, postBody(t.Context(), http.DefaultClient, "http://"+s.HTTPAddr+"/v1/recall", authorization, strings.NewReader("not JSON")), "KEY_MISSING")
	}
}

func TestACallerThatMayNotRestoreIsNotWaitedFor(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.SQLite(t))
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	silent, err := s.WithKey(&pb.CreateKeyRequest{Role: "agent"}).Restore(ctx)
	require.NoError(t, err)
	assert.Equal(t, codes.PermissionDenied, status.Code(silent.RecvMsg(&pb.RestoreResponse{})))
}
