package server_test

import (
	"context"
	"net/http"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/internal/oidc/oidctest"
	"github.com/carryover-memory/carryover/internal/servertest"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func TestAKeysRateLimitCoversEveryWayIn(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		limited := &pb.CreateKeyRequest{Role: "agent", RateLimit: &pb.RateLimit{CallsPerMinute: 1, Burst: 2}}
		created := must(s.CreateKey(t.Context(), limited))
		c := s.WithSecret(created.Secret)
		rotated := must(s.RotateKey(t.Context(), rotation(created.Key.Id, time.Hour))).Secret
		require.NoError(t, tryReading(t, c))
		require.NoError(t, tryReading(t, s.WithSecret(rotated)))

		ctx, cancel := context.WithTimeout(t.Context(), 15*time.Second)
		defer cancel()
		_, err := c.AddFact(ctx, &pb.AddFactRequest{User: ada, Text: "Keeps bees"})
		require.NoError(t, ctx.Err(), "the client does not wait for what it cannot have in time")
		require.ErrorIs(t, err, memory.ErrOverloaded)
		assert.Equal(t, codes.ResourceExhausted, status.Code(err))
		delay, _ := client.RetryDelay(err)
		assert.InDelta(t, 38, delay.Seconds(), 23)
		assert.Empty(t, facts(t, s.Client))

		_, streamLimited := client.RetryDelay(failureOf(must(c.WatchEvents(t.Context(), &pb.WatchEventsRequest{User: ada, Conversation: "c"})).Recv()))
		assert.True(t, streamLimited)
		code, header, body := getWith(t, s, rotated, "/v1/facts?user=ada")
		assert.Equal(t, http.StatusTooManyRequests, code)
		assert.InDelta(t, 31, must(strconv.Atoi(header.Get("Retry-After"))), 30)
		assert.Contains(t, body, "retryDelay")

		require.NoError(t, tryReading(t, s.WithKey(limited)), "another key has its own allowance")
		must(s.UpdateKey(t.Context(), &pb.UpdateKeyRequest{Id: created.Key.Id, RateLimit: &pb.RateLimit{}}))
		code, _, _ = getWith(t, s, rotated, "/v1/facts?user=ada")
		assert.Equal(t, http.StatusOK, code)
	})
}

func TestTokensAreLimitedByTheirUser(t *testing.T) {
	t.Parallel()
	issuer := oidctest.Start(t)
	config := trusting(issuer, servertest.SQLite(t))
	config.OIDC.CallsPerMinute = 1
	s := servertest.Start(t, config)
	var got []int
	for _, user := range []string{ada, ada, "bo"} {
		code, _, _ := getWith(t, s, issuer.Token(oidctest.Claims{"sub": user}), "/v1/facts?user="+user)
		got = append(got, code)
	}
	assert.Equal(t, []int{http.StatusOK, http.StatusTooManyRequests, http.StatusOK}, got)
}
