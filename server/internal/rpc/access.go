package rpc

import (
	"context"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/carryover-memory/carryover/internal/app"
	"github.com/carryover-memory/carryover/internal/ratelimit"
	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/control"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

type accessService struct {
	pb.UnsafeAccessServiceServer
	app *app.App
}

func (s accessService) CreateKey(ctx context.Context, req *pb.CreateKeyRequest) (*pb.CreateKeyResponse, error) {
	expiry, err := keyExpiry(req)
	if err != nil {
		return nil, err
	}
	key, secret, err := s.app.CreateKey(ctx, control.Key{
		Tenant: req.Tenant, Name: req.Name, Role: control.Role(req.Role), User: req.User, Grants: each(req.Grants, fromGrant),
		ExpiresAt: expiry, Limit: fromRateLimit(req.RateLimit),
	})
	return &pb.CreateKeyResponse{Key: toKey(key), Secret: secret}, err
}

func (s accessService) ListKeys(ctx context.Context, req *pb.ListKeysRequest) (*pb.ListKeysResponse, error) {
	page, err := s.app.ListKeys(ctx, req.Tenant, pageOf(req))
	return &pb.ListKeysResponse{Keys: each(page.Items, toKey), NextPageToken: page.NextToken}, err
}

func (s accessService) RevokeKey(ctx context.Context, req *pb.RevokeKeyRequest) (*pb.RevokeKeyResponse, error) {
	key, err := s.app.RevokeKey(ctx, req.Tenant, req.Id)
	return &pb.RevokeKeyResponse{Key: toKey(key)}, err
}

func (s accessService) UpdateKey(ctx context.Context, req *pb.UpdateKeyRequest) (*pb.UpdateKeyResponse, error) {
	if req.ClearGrants && len(req.Grants) > 0 {
		return nil, memory.Invalidf("clear_grants", "cannot be given together with grants")
	}
	expiry, err := keyExpiry(req)
	if err != nil {
		return nil, err
	}
	var change app.KeyChange
	if req.ClearGrants || len(req.Grants) > 0 {
		change.Grants = new(each(req.Grants, fromGrant))
	}
	if !expiry.IsZero() || req.GetNeverExpire() {
		change.ExpiresAt = &expiry
	}
	if req.RateLimit != nil {
		change.Limit = new(fromRateLimit(req.RateLimit))
	}
	key, err := s.app.UpdateKey(ctx, req.Tenant, req.Id, change)
	return &pb.UpdateKeyResponse{Key: toKey(key)}, err
}

func (s accessService) RotateKey(ctx context.Context, req *pb.RotateKeyRequest) (*pb.RotateKeyResponse, error) {
	key, secret, err := s.app.RotateKey(ctx, req.Tenant, req.Id, req.GracePeriod.AsDuration())
	return &pb.RotateKeyResponse{Key: toKey(key), Secret: secret}, err
}

func (s accessService) ListAuditEntries(ctx context.Context, req *pb.ListAuditEntriesRequest) (*pb.ListAuditEntriesResponse, error) {
	page, err := s.app.ListAuditEntries(ctx, app.AuditQuery{
		Tenant: req.Tenant, Owner: ownerOf(req), Action: req.Action, Actor: req.Actor, ActorUser: req.ActorUser,
		From: fromTimestamp(req.StartTime), Before: fromTimestamp(req.EndTime),
	}, pageOf(req))
	return &pb.ListAuditEntriesResponse{Entries: each(page.Items, toAuditEntry), NextPageToken: page.NextToken}, err
}

type expiring interface {
	GetExpireTime() *timestamppb.Timestamp
	GetTtl() *durationpb.Duration
}

// keyExpiry is as precise as the database, and zero if the request gives none.
func keyExpiry(req expiring) (time.Time, error) {
	now, expiry := time.Now(), fromTimestamp(req.GetExpireTime())
	if req.GetTtl() != nil {
		expiry = now.Add(req.GetTtl().AsDuration())
	}
	if !expiry.IsZero() && !expiry.After(now) {
		return expiry, memory.Invalidf("expire_time", "is in the past; to end a key now, revoke it")
	}
	return expiry.Truncate(time.Microsecond), nil
}

func fromGrant(g *pb.Grant) control.Grant { return control.Grant{Space: g.Space, Write: g.Write} }

func fromRateLimit(l *pb.RateLimit) ratelimit.Limit {
	return ratelimit.Limit{PerMinute: int(l.GetCallsPerMinute()), Burst: int(l.GetBurst())}
}

func toKey(k control.Key) *pb.Key {
	key := &pb.Key{
		Id: k.ID, Name: k.Name, Role: string(k.Role), Tenant: k.Tenant, User: k.User, Status: toEnum[pb.KeyStatus](k.Status(time.Now())),
		Grants:     each(k.Grants, func(g control.Grant) *pb.Grant { return &pb.Grant{Space: g.Space, Write: g.Write} }),
		CreateTime: toTimestamp(k.CreatedAt), ExpireTime: toTimestamp(k.ExpiresAt), RevokeTime: toTimestamp(k.RevokedAt),
		RotateTime: toTimestamp(k.RotatedAt), GraceEndTime: toTimestamp(k.GraceEndsAt),
	}
	if k.Limit.PerMinute > 0 {
		key.RateLimit = &pb.RateLimit{CallsPerMinute: int32(k.Limit.PerMinute), Burst: int32(k.Limit.Burst)}
	}
	return key
}

func toAuditEntry(e control.NamedAuditEntry) *pb.AuditEntry {
	entry := &pb.AuditEntry{Id: e.ID, Time: toTimestamp(e.Time), Actor: e.Actor, ActorUser: e.ActorUser, Action: e.Action, Object: e.Object}
	if e.Scope != (store.ScopeID{}) {
		entry.ScopeId = e.Scope.String()
	}
	if e.ScopeKind == control.SpaceScope {
		entry.Space = e.ScopeName
	} else {
		entry.User = e.ScopeName
	}
	return entry
}
