package gateway

import (
	"bufio"
	"context"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/test/bufconn"

	"github.com/carryover-memory/carryover/server/internal/intercept"
)

func TestASenderThatIsRefusedAfterALongWaitHearsOfIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		listener := bufconn.Listen(64 << 10)
		server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: Guard(func(context.Context, string, int64) (func(int64), error) {
			time.Sleep(intercept.PieceTime + time.Second)
			return nil, intercept.Status(codes.ResourceExhausted, "OVERLOADED", "there is no room")
		}, nil)}
		go func() { _ = server.Serve(listener) }()
		defer time.Sleep(time.Minute) // a connection lingers as it closes
		defer server.Close()
		conn, err := listener.DialContext(t.Context())
		require.NoError(t, err)
		defer conn.Close()

		req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://server/", strings.NewReader(strings.Repeat(" ", 1<<20)))
		require.NoError(t, err)
		require.NoError(t, req.Write(conn), "it reads no reply until it has sent everything")
		response, err := http.ReadResponse(bufio.NewReader(conn), req)
		require.NoError(t, err)
		defer response.Body.Close()
		assert.Equal(t, http.StatusTooManyRequests, response.StatusCode)
	})
}
