package server_test

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/oidc/oidctest"
	"github.com/carryover-memory/carryover/internal/servertest"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
	"github.com/carryover-memory/carryover/server"
)

func trusting(issuer *oidctest.Issuer, config server.Config) server.Config {
	config.OIDC = server.OIDCConfig{
		Issuer: issuer.URL, Audience: oidctest.Audience, RoleClaim: "groups", Roles: map[string]string{"platform": "admin"}, Spaces: []string{"handbook"},
	}
	return config
}

// getWith reads over HTTP with any key or token.
func getWith(t *testing.T, s *servertest.Server, secret, path string) (code int, header http.Header, body string) {
	t.Helper()
	req := must(http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+s.HTTPAddr+path, nil))
	req.Header.Set("Authorization", "Bearer "+secret)
	response, err := http.DefaultClient.Do(req)
	require.NoError(t, err)
	defer response.Body.Close()
	return response.StatusCode, response.Header, string(must(io.ReadAll(response.Body)))
}

func TestATokenIsAnAgentForItsOwnUser(t *testing.T) {
	servertest.EachDatabase(t, func(t *testing.T, config server.Config) {
		ctx, issuer := t.Context(), oidctest.Start(t)
		s := servertest.Start(t, trusting(issuer, config))
		token := issuer.Token(oidctest.Claims{"sub": ada, "groups": []string{"admin"}})
		c := s.WithSecret(token)
		addFact(t, c, "Keeps bees")
		must(s.AddFact(ctx, &pb.AddFactRequest{Space: "handbook", Text: "Deploys happen on Tuesdays"}))
		assert.Len(t, collect(c.Facts(ctx, &pb.ListFactsRequest{Space: "handbook"})), 1)

		for what, err := range map[string]error{
			"another user":      tryReading(t, s.WithSecret(issuer.Token(oidctest.Claims{"sub": "bo"}))),
			"another space":     failureOf(c.ListFacts(ctx, &pb.ListFactsRequest{Space: "payroll"})),
			"writing the space": failureOf(c.AddFact(ctx, &pb.AddFactRequest{Space: "handbook", Text: "Deploys are banned"})),
			"keys":              failureOf(c.ListKeys(ctx, &pb.ListKeysRequest{})),
		} {
			require.ErrorIs(t, err, memory.ErrDenied, what)
		}

		code, _, body := getWith(t, s, token, "/v1/facts?user=ada")
		assert.Equal(t, http.StatusOK, code)
		assert.Contains(t, body, "Keeps bees")
		code, _, _ = getWith(t, s, token, "/v1/facts?user=bo")
		assert.Equal(t, http.StatusForbidden, code)
		code, _, body = getWith(t, s, issuer.Token(oidctest.Claims{"sub": ada, "exp": 1}), "/v1/facts?user=ada")
		assert.Equal(t, http.StatusUnauthorized, code)
		assert.Contains(t, body, "TOKEN_EXPIRED")
		assert.NotContains(t, s.Logs(), strings.Split(token, ".")[1])
	})
}

func TestAnAdminsTokenIsNotTheOperatorAndLeavesNoLastingKey(t *testing.T) {
	t.Parallel()
	ctx, issuer := t.Context(), oidctest.Start(t)
	s := servertest.Start(t, trusting(issuer, servertest.SQLite(t)))
	expiry := time.Now().Add(time.Hour).Unix()
	admin := s.WithSecret(issuer.Token(oidctest.Claims{"sub": "operator", "groups": "platform", "exp": expiry}))
	require.NoError(t, tryReading(t, admin))
	require.ErrorIs(t, failureOf(admin.CreateKey(ctx, &pb.CreateKeyRequest{Role: "admin", Tenant: "acme"})), memory.ErrDenied)
	assert.Equal(t, expiry, must(admin.CreateKey(ctx, &pb.CreateKeyRequest{Role: "admin"})).Key.ExpireTime.GetSeconds())
	assert.Empty(t, auditLog(t, s.Client, &pb.ListAuditEntriesRequest{Actor: "operator"}))
}

func TestATokensExpiryEndsItsWatch(t *testing.T) {
	t.Parallel()
	issuer := oidctest.Start(t)
	s := servertest.Start(t, trusting(issuer, servertest.SQLite(t)))
	require.NoError(t, tryReading(t, s.WithSecret(issuer.Token(oidctest.Claims{"sub": ada})))) // fetches the issuer's key
	c := s.WithSecret(issuer.Token(oidctest.Claims{"sub": ada, "exp": time.Now().Unix() + 8}))
	require.ErrorContains(t, beginWatch(t, c)(), "the token has expired")
}

func TestAnIssuerThatIsDownAtStartAndThenRotatesItsKey(t *testing.T) {
	t.Parallel()
	issuer := oidctest.Start(t)
	issuer.Down.Store(true)
	s := servertest.Start(t, trusting(issuer, servertest.SQLite(t)))
	require.NoError(t, tryReading(t, s.As("agent")))
	require.Eventually(t, func() bool { return strings.Contains(s.Logs(), "answered HTTP 503") }, patience, glance)

	issuer.Down.Store(false)
	old := s.WithSecret(issuer.Token(oidctest.Claims{"sub": ada}))
	require.NoError(t, tryReading(t, old))

	issuer.Publish(oidctest.NewKey(t))
	require.NoError(t, tryReading(t, s.WithSecret(issuer.Token(oidctest.Claims{"sub": ada}))))
	require.ErrorIs(t, tryReading(t, old), memory.ErrUnauthenticated)
}

func TestATokenThatCannotBeCheckedIsNotCalledInvalid(t *testing.T) {
	t.Parallel()
	issuer := oidctest.Start(t)
	issuer.Down.Store(true)
	s := servertest.Start(t, trusting(issuer, servertest.SQLite(t)))
	code, _, body := getWith(t, s, issuer.Token(oidctest.Claims{"sub": ada}), "/v1/facts?user=ada")
	assert.Equal(t, http.StatusServiceUnavailable, code)
	assert.Contains(t, body, "ISSUER_UNAVAILABLE")
}

func TestErasureLeavesNoTokenHoldersName(t *testing.T) {
	servertest.EachDatabase(t, func(t *testing.T, config server.Config) {
		const name = "wilhelmina"
		ctx, issuer := t.Context(), oidctest.Start(t)
		s := servertest.Start(t, trusting(issuer, config))
		c := s.WithSecret(issuer.Token(oidctest.Claims{"sub": name, "groups": "platform"}))
		must(c.AddFact(ctx, &pb.AddFactRequest{User: name, Text: "Keeps bees"}))
		must(c.AddFact(ctx, &pb.AddFactRequest{Space: "handbook", Text: "Deploys happen on Tuesdays"}))
		addFact(t, c, "Owns a red kayak")
		setPolicy(t, c, "extractor: builtin")
		hers := &pb.ListAuditEntriesRequest{ActorUser: name}
		before := auditLog(t, s.Client, hers)
		require.Len(t, before, 4)
		assert.Equal(t, name, before[0].ActorUser)
		assert.Equal(t, decisions(t, s.Client)[0].Actor, before[0].Actor)

		must(s.EraseUser(ctx, &pb.EraseUserRequest{User: name}))
		assert.Empty(t, tablesWith(s, name))
		assert.NotContains(t, s.Logs(), name)
		after := auditLog(t, s.Client, hers)
		require.Len(t, after, 4)
		assert.Empty(t, after[0].ActorUser)
	})
}

func TestARefusalOverHTTPIsLoggedWithItsRealPeer(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.SQLite(t))
	req := must(http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+s.HTTPAddr+"/v1/keys", nil))
	req.Header = http.Header{"Authorization": {"Bearer wrong"}, "X-Forwarded-For": {"elsewhere"}}
	response, err := http.DefaultClient.Do(req)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	assert.Regexp(t, `Unauthenticated .*peer.address=127.0.0.1\n`, s.Logs())
}
