package app

import (
	"cmp"
	"context"
	"crypto/rand"
	"time"

	"github.com/carryover-memory/carryover/internal/ratelimit"
	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/control"
	"github.com/carryover-memory/carryover/memory"
)

var errRevokedKey = memory.Errorf(memory.ErrPrecondition, "KEY_REVOKED", "the key has been revoked, which is for good: create another")

func newSecret() string { return "carryover_" + rand.Text() }

// authorizeKeys returns the tenant whose keys or audit log the caller asks for, if it may.
func authorizeKeys(ctx context.Context, tenant string) (string, error) {
	caller, err := authorizeTenant(ctx, mayAdminister)
	if err == nil && tenant != "" && tenant != caller.Tenant && !caller.Operator {
		err = memory.Errorf(memory.ErrDenied, "OTHER_TENANT", "only the operator's key may name another tenant")
	}
	return cmp.Or(tenant, caller.Tenant), err
}

// checkOutlasts keeps a credential that expires from obtaining one that lasts longer.
func (c Caller) checkOutlasts(expiry time.Time) error {
	if soonest(expiry, c.ExpiresAt).Equal(expiry) {
		return nil
	}
	return memory.Errorf(memory.ErrDenied, "OUTLIVES_CALLER",
		"the caller's own credential ends at %s, so it may not create, extend or rotate a key that lasts longer", c.ExpiresAt.UTC().Format(time.RFC3339))
}

func checkLimit(limit ratelimit.Limit) error {
	if limit.Burst > 0 && limit.PerMinute == 0 {
		return memory.Invalidf("rate_limit.calls_per_minute", "is required with a burst")
	}
	return nil
}

// CreateKey completes and stores a key, and returns its secret this once. With no expiry, it gets the caller's.
func (a *App) CreateKey(ctx context.Context, key control.Key) (_ control.Key, secret string, err error) {
	if key.Tenant, err = authorizeKeys(ctx, key.Tenant); err != nil {
		return control.Key{}, "", err
	}
	caller := callerOf(ctx)
	if key.ExpiresAt.IsZero() {
		key.ExpiresAt = caller.ExpiresAt
	}
	if err := cmp.Or(caller.checkOutlasts(key.ExpiresAt), checkLimit(key.Limit)); err != nil {
		return control.Key{}, "", err
	}
	key.ID, key.Name, key.CreatedAt, secret = newID(), cmp.Or(key.Name, string(key.Role)), now(), newSecret()
	return key, secret, a.db.Write(ctx, func(tx store.Tx) error {
		if err := holdKey(ctx, tx); err != nil {
			return err
		}
		if err := control.InsertKey(ctx, tx, key, hashSecret(secret)); err != nil {
			return err
		}
		return auditKey(ctx, tx, "key.create", key)
	})
}

// ListKeys lists a tenant's keys, oldest first.
func (a *App) ListKeys(ctx context.Context, tenant string, page Page) (Listed[control.Key], error) {
	tenant, err := authorizeKeys(ctx, tenant)
	if err != nil {
		return Listed[control.Key]{}, err
	}
	return list[control.Key]{
		query: []any{"keys", tenant},
		fetch: func(after cursor, limit int) ([]control.Key, error) {
			return control.ListKeys(ctx, a.db.Direct(), tenant, after.ID, limit)
		},
		mark: func(key control.Key) cursor { return cursor{ID: key.ID} },
		size: func(key control.Key) int { return len(key.Grants) * memory.MaxIDBytes },
	}.page(page)
}

// RevokeKey ends a key for good. Doing so again changes nothing.
func (a *App) RevokeKey(ctx context.Context, tenant, id string) (control.Key, error) {
	return a.withKey(ctx, tenant, id, func(tx store.Tx, key *control.Key) error {
		if !key.RevokedAt.IsZero() {
			return nil
		}
		key.RevokedAt = now()
		return saveKey(ctx, tx, "key.revoke", *key)
	})
}

// KeyChange holds what to change about a key. A nil field stays as it is.
type KeyChange struct {
	Grants    *[]control.Grant
	ExpiresAt *time.Time // the zero time is never
	Limit     *ratelimit.Limit
}

// UpdateKey changes a key that has not been revoked. A later expiry brings an expired one back.
func (a *App) UpdateKey(ctx context.Context, tenant, id string, change KeyChange) (control.Key, error) {
	return a.withKey(ctx, tenant, id, func(tx store.Tx, key *control.Key) error {
		switch {
		case change == KeyChange{}:
			return memory.Invalidf("request", "changes nothing: give grants, clear_grants, an expiry or rate_limit")
		case !key.RevokedAt.IsZero():
			return errRevokedKey
		case change.ExpiresAt != nil:
			if err := callerOf(ctx).checkOutlasts(*change.ExpiresAt); err != nil {
				return err
			}
			key.ExpiresAt = *change.ExpiresAt
		}
		key.Grants, key.Limit = *cmp.Or(change.Grants, &key.Grants), *cmp.Or(change.Limit, &key.Limit)
		if err := checkLimit(key.Limit); err != nil {
			return err
		}
		return saveKey(ctx, tx, "key.update", *key)
	})
}

// RotateKey gives a key a new secret, and lets the old one work for a grace period.
// The id stays, so whatever refers to the key, such as an approval that it granted, still holds.
func (a *App) RotateKey(ctx context.Context, tenant, id string, grace time.Duration) (key control.Key, secret string, err error) {
	secret = newSecret()
	key, err = a.withKey(ctx, tenant, id, func(tx store.Tx, key *control.Key) error {
		switch key.RotatedAt = now(); key.Status(key.RotatedAt) {
		case control.KeyRevoked:
			return errRevokedKey
		case control.KeyExpired:
			return memory.Errorf(memory.ErrPrecondition, "KEY_EXPIRED", "the key has expired: give it a later expiry first, or create another")
		}
		if err := callerOf(ctx).checkOutlasts(key.ExpiresAt); err != nil {
			return err
		}
		key.GraceEndsAt = expiryAfter(key.RotatedAt, grace)
		if err := control.ReplaceSecret(ctx, tx, key.ID, hashSecret(secret)); err != nil {
			return err
		}
		return saveKey(ctx, tx, "key.rotate", *key)
	})
	return key, secret, err
}

// withKey runs act on a locked key.
func (a *App) withKey(ctx context.Context, tenant, id string, act func(store.Tx, *control.Key) error) (key control.Key, err error) {
	if tenant, err = authorizeKeys(ctx, tenant); err != nil {
		return key, err
	}
	err = a.db.Write(ctx, func(tx store.Tx) error {
		var found bool
		if key, found, err = control.GetKey(ctx, tx, tenant, id); err != nil || !found {
			return cmp.Or(err, memory.Errorf(memory.ErrNotFound, "KEY_NOT_FOUND", "the tenant has no key with that id"))
		}
		return act(tx, &key)
	})
	return key, err
}

func saveKey(ctx context.Context, tx store.Tx, action string, key control.Key) error {
	if err := control.UpdateKey(ctx, tx, key); err != nil {
		return err
	}
	return auditKey(ctx, tx, action, key)
}

func auditKey(ctx context.Context, tx store.Tx, action string, key control.Key) error {
	return audit(ctx, tx, control.AuditEntry{Tenant: key.Tenant, Action: action, Scope: userScope(key.Tenant, key.User), Object: key.ID})
}
