package server_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/internal/servertest"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
	"github.com/carryover-memory/carryover/server"
)

var accessProbes = map[string]probe{
	"CreateKey":        {"", `{"role": "admin", "tenant": "default"}`},
	"ListKeys":         {"", `{"tenant": "default"}`},
	"RevokeKey":        {"", `{"id": "KEY"}`},
	"UpdateKey":        {"", `{"id": "KEY", "grants": [{"space": "s"}]}`},
	"RotateKey":        {"", `{"id": "KEY"}`},
	"ListAuditEntries": {"", `{"tenant": "default", "user": "ada"}`},
}

// tryReading makes a call that any valid agent's, curator's or admin's credential for Ada may make.
func tryReading(t *testing.T, c *client.Client) error {
	t.Helper()
	_, err := c.ListFacts(t.Context(), &pb.ListFactsRequest{User: ada})
	return err
}

// beginWatch returns once a watch is running, with a function that waits for its end.
func beginWatch(t *testing.T, c *client.Client) (end func() error) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	stream := must(c.WatchEvents(ctx, &pb.WatchEventsRequest{User: ada, Conversation: "quiet"}))
	must(stream.Recv())
	return func() error { return failureOf(stream.Recv()) }
}

func failureOf[T any](_ T, err error) error { return err }

func lasting(ttl time.Duration) *pb.CreateKeyRequest_Ttl {
	return &pb.CreateKeyRequest_Ttl{Ttl: durationpb.New(ttl)}
}

func setTTL(id string, ttl time.Duration) *pb.UpdateKeyRequest {
	return &pb.UpdateKeyRequest{Id: id, Expiration: &pb.UpdateKeyRequest_Ttl{Ttl: durationpb.New(ttl)}}
}

func neverExpire(id string) *pb.UpdateKeyRequest {
	return &pb.UpdateKeyRequest{Id: id, Expiration: &pb.UpdateKeyRequest_NeverExpire{NeverExpire: true}}
}

func rotation(id string, grace time.Duration) *pb.RotateKeyRequest {
	return &pb.RotateKeyRequest{Id: id, GracePeriod: durationpb.New(grace)}
}

func firstKey(t *testing.T, s *servertest.Server) *pb.Key {
	t.Helper()
	return must(s.ListKeys(t.Context(), &pb.ListKeysRequest{})).Keys[0]
}

func TestAKeyExpiresAndCanBeExtendedUntilItIsRevoked(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx := t.Context()
		created := must(s.CreateKey(ctx, &pb.CreateKeyRequest{Role: "agent", Expiration: lasting(time.Hour)}))
		id, agent := created.Key.Id, s.WithSecret(created.Secret)
		assert.Equal(t, created.Key.ExpireTime.AsTime(), firstKey(t, s).ExpireTime.AsTime())
		assert.WithinDuration(t, time.Now().Add(time.Hour), created.Key.ExpireTime.AsTime(), patience)

		watchEnd := beginWatch(t, agent)
		must(s.UpdateKey(ctx, setTTL(id, glance)))
		require.ErrorContains(t, watchEnd(), "has expired")
		require.ErrorIs(t, tryReading(t, agent), memory.ErrUnauthenticated)
		assert.Equal(t, pb.KeyStatus_KEY_STATUS_EXPIRED, firstKey(t, s).Status)
		require.ErrorIs(t, failureOf(s.RotateKey(ctx, &pb.RotateKeyRequest{Id: id})), memory.ErrPrecondition)

		assert.Nil(t, must(s.UpdateKey(ctx, neverExpire(id))).Key.ExpireTime)
		assert.Equal(t, pb.KeyStatus_KEY_STATUS_ACTIVE, firstKey(t, s).Status)
		watchEnd = beginWatch(t, agent)
		must(s.RevokeKey(ctx, &pb.RevokeKeyRequest{Id: id}))
		require.ErrorIs(t, watchEnd(), memory.ErrUnauthenticated)
		assert.Equal(t, pb.KeyStatus_KEY_STATUS_REVOKED, firstKey(t, s).Status)
		require.ErrorIs(t, failureOf(s.UpdateKey(ctx, neverExpire(id))), memory.ErrPrecondition)
		require.ErrorIs(t, failureOf(s.RotateKey(ctx, &pb.RotateKeyRequest{Id: id})), memory.ErrPrecondition)
	})
}

func TestRotationHoldsOnEveryReplica(t *testing.T) {
	servertest.EachDatabase(t, func(t *testing.T, config server.Config) {
		ctx, s, replica := t.Context(), servertest.Start(t, config), servertest.Start(t, config)
		created := must(s.CreateKey(ctx, &pb.CreateKeyRequest{Role: "agent"}))
		id, first := created.Key.Id, replica.WithSecret(created.Secret)
		firstWatchEnd := beginWatch(t, first)

		rotated := must(s.RotateKey(ctx, rotation(id, time.Hour)))
		second := replica.WithSecret(rotated.Secret)
		assert.Equal(t, pb.KeyStatus_KEY_STATUS_ROTATING, firstKey(t, s).Status)
		require.NoError(t, errors.Join(tryReading(t, first), tryReading(t, second)))
		assert.Empty(t, tablesWith(s, rotated.Secret))

		secondWatchEnd := beginWatch(t, second)
		third := replica.WithSecret(must(s.RotateKey(ctx, rotation(id, glance))).Secret)
		require.ErrorIs(t, tryReading(t, first), memory.ErrUnauthenticated, "only the latest old secret has grace")
		require.ErrorIs(t, firstWatchEnd(), memory.ErrUnauthenticated)
		require.ErrorIs(t, secondWatchEnd(), memory.ErrUnauthenticated)
		require.NoError(t, tryReading(t, third))
		assert.Equal(t, pb.KeyStatus_KEY_STATUS_ACTIVE, firstKey(t, s).Status)

		fourth := replica.WithSecret(must(s.RotateKey(ctx, &pb.RotateKeyRequest{Id: id})).Secret)
		require.ErrorIs(t, tryReading(t, third), memory.ErrUnauthenticated, "there is no grace unless it is asked for")

		must(s.RotateKey(ctx, rotation(id, time.Hour)))
		must(s.RevokeKey(ctx, &pb.RevokeKeyRequest{Id: id}))
		require.ErrorIs(t, tryReading(t, fourth), memory.ErrUnauthenticated, "revocation ends the grace")
	})
}

func TestApprovalsFollowAKeyThroughRotation(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx := t.Context()
		key := must(s.CreateKey(ctx, &pb.CreateKeyRequest{Role: "curator"}))
		for _, id := range []string{"kept", "voided"} {
			must(s.RequestApproval(ctx, &pb.RequestApprovalRequest{User: ada, Conversation: "c", Id: id, Action: "refund", Authority: clerk}))
			must(s.WithSecret(key.Secret).DecideApproval(ctx, &pb.DecideApprovalRequest{User: ada, Id: id, Grant: new(true)}))
		}
		claim := func(id string) pb.ApprovalStatus {
			return must(s.ClaimApproval(ctx, &pb.ClaimApprovalRequest{User: ada, Id: id, Authority: clerk})).Approval.Status
		}
		must(s.RotateKey(ctx, &pb.RotateKeyRequest{Id: key.Key.Id}))
		assert.Equal(t, pb.ApprovalStatus_APPROVAL_STATUS_CLAIMED, claim("kept"))
		must(s.RevokeKey(ctx, &pb.RevokeKeyRequest{Id: key.Key.Id}))
		assert.Equal(t, pb.ApprovalStatus_APPROVAL_STATUS_VOID, claim("voided"))
	})
}

func TestNoCredentialObtainsOneThatOutlivesIt(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx := t.Context()
		permanent := must(s.CreateKey(ctx, &pb.CreateKeyRequest{Role: "admin"}))
		temporary := must(s.CreateKey(ctx, &pb.CreateKeyRequest{Role: "admin", Expiration: lasting(time.Hour)}))
		c := s.WithSecret(temporary.Secret)

		child := must(c.CreateKey(ctx, &pb.CreateKeyRequest{Role: "agent"})).Key
		assert.Equal(t, temporary.Key.ExpireTime.AsTime(), child.ExpireTime.AsTime())
		must(c.RotateKey(ctx, &pb.RotateKeyRequest{Id: child.Id}))
		must(c.UpdateKey(ctx, setTTL(child.Id, 10*time.Minute)))
		must(s.RotateKey(ctx, rotation(permanent.Key.Id, time.Hour)))
		for what, err := range map[string]error{
			"a longer key":           failureOf(c.CreateKey(ctx, &pb.CreateKeyRequest{Role: "agent", Expiration: lasting(2 * time.Hour)})),
			"its own extension":      failureOf(c.UpdateKey(ctx, setTTL(temporary.Key.Id, 2*time.Hour))),
			"no expiry":              failureOf(c.UpdateKey(ctx, neverExpire(child.Id))),
			"a lasting key's secret": failureOf(c.RotateKey(ctx, &pb.RotateKeyRequest{Id: permanent.Key.Id})),
			"an old secret's heir":   failureOf(s.WithSecret(permanent.Secret).RotateKey(ctx, &pb.RotateKeyRequest{Id: permanent.Key.Id})),
		} {
			require.ErrorIs(t, err, memory.ErrDenied, what)
			require.ErrorContains(t, err, "lasts longer", what)
		}
	})
}

func TestAnUpdateChangesOnlyWhatItSets(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx, grants := t.Context(), []*pb.Grant{{Space: "team"}}
		id := must(s.CreateKey(ctx, &pb.CreateKeyRequest{Role: "agent", Grants: grants})).Key.Id
		must(s.UpdateKey(ctx, &pb.UpdateKeyRequest{Id: id, RateLimit: &pb.RateLimit{CallsPerMinute: 60, Burst: 5}}))
		must(s.UpdateKey(ctx, setTTL(id, time.Hour)))
		assert.Len(t, firstKey(t, s).Grants, 1)
		must(s.UpdateKey(ctx, &pb.UpdateKeyRequest{Id: id, ClearGrants: true}))
		key := firstKey(t, s)
		assert.Empty(t, key.Grants)
		assert.NotNil(t, key.ExpireTime)
		assert.EqualValues(t, 5, key.RateLimit.GetBurst())

		past := timestamppb.New(time.Now().Add(-time.Minute))
		for says, err := range map[string]error{
			"changes nothing":  failureOf(s.UpdateKey(ctx, &pb.UpdateKeyRequest{Id: id})),
			"clear_grants":     failureOf(s.UpdateKey(ctx, &pb.UpdateKeyRequest{Id: id, Grants: grants, ClearGrants: true})),
			"calls_per_minute": failureOf(s.UpdateKey(ctx, &pb.UpdateKeyRequest{Id: id, RateLimit: &pb.RateLimit{Burst: 1}})),
			"in the past":      failureOf(s.CreateKey(ctx, &pb.CreateKeyRequest{Role: "agent", Expiration: &pb.CreateKeyRequest_ExpireTime{ExpireTime: past}})),
			"grace_period":     failureOf(s.RotateKey(ctx, rotation(id, 31*24*time.Hour))),
		} {
			require.ErrorIs(t, err, memory.ErrInvalid, says)
			require.ErrorContains(t, err, says)
		}
	})
}
