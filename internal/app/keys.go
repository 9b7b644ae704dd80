package app

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/control"
	"github.com/carryover-memory/carryover/memory"
)

const (
	operatorTenant = "default"
	secretPrefix   = "carryover_"
)

var (
	errNoKey  = memory.Errorf(memory.ErrUnauthenticated, "KEY_MISSING", `the request has no key: send "Authorization: Bearer KEY"`)
	errBadKey = memory.Errorf(memory.ErrUnauthenticated, "KEY_INVALID", "the key is unknown or has been revoked")
)

// hashSecret needs no salt or stretching, because secrets are long and random.
func hashSecret(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

// Authenticate finds who holds a secret. It asks the database each time, so a revocation holds at once on every replica.
func (a *App) Authenticate(ctx context.Context, secret string) (Caller, error) {
	if secret == "" {
		return Caller{}, errNoKey
	}
	hash := hashSecret(secret)
	if subtle.ConstantTimeCompare(hash, a.operatorHash) == 1 {
		return Caller{Key: control.Key{Tenant: operatorTenant, Name: "operator", Role: control.Admin}, Operator: true}, nil
	}
	key, found, err := control.KeyByHash(ctx, a.db.Direct(), hash)
	if err != nil {
		return Caller{}, err
	}
	if !found || !key.RevokedAt.IsZero() {
		return Caller{}, errBadKey
	}
	return Caller{Key: key}, nil
}

// checkStillValid ends a long call whose key has been revoked since it began.
func (a *App) checkStillValid(ctx context.Context) error {
	caller, _ := ctx.Value(callerKey{}).(Caller)
	if caller.Operator {
		return ctx.Err()
	}
	revoked, err := control.Revoked(ctx, a.db.Direct(), caller.Tenant, caller.ID)
	if revoked {
		return errBadKey
	}
	return err
}

// authorizeKeys returns the tenant whose keys the caller asks to manage, if it may.
func authorizeKeys(ctx context.Context, tenant string) (string, error) {
	caller, err := authorizeTenant(ctx, mayAdminister)
	if err == nil && tenant != "" && tenant != caller.Tenant && !caller.Operator {
		err = memory.Errorf(memory.ErrDenied, "OTHER_TENANT", "only the operator's key may manage the keys of another tenant")
	}
	return cmp.Or(tenant, caller.Tenant), err
}

// CreateKey completes and stores a key, and returns its secret this once.
func (a *App) CreateKey(ctx context.Context, key control.Key) (_ control.Key, secret string, err error) {
	if key.Tenant, err = authorizeKeys(ctx, key.Tenant); err != nil {
		return control.Key{}, "", err
	}
	key.ID, key.Name, key.CreatedAt = newID(), cmp.Or(key.Name, string(key.Role)), now()
	secret = secretPrefix + rand.Text()
	return key, secret, a.db.Write(ctx, func(tx store.Tx) error { return control.InsertKey(ctx, tx, key, hashSecret(secret)) })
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

// RevokeKey ends a key for good.
func (a *App) RevokeKey(ctx context.Context, tenant, id string) (control.Key, error) {
	return a.changeKey(ctx, tenant, id, func(key *control.Key) {
		if key.RevokedAt.IsZero() {
			key.RevokedAt = now()
		}
	})
}

// SetKeyGrants replaces a key's grants.
func (a *App) SetKeyGrants(ctx context.Context, tenant, id string, grants []control.Grant) (control.Key, error) {
	return a.changeKey(ctx, tenant, id, func(key *control.Key) { key.Grants = grants })
}

func (a *App) changeKey(ctx context.Context, tenant, id string, change func(*control.Key)) (key control.Key, err error) {
	if tenant, err = authorizeKeys(ctx, tenant); err != nil {
		return key, err
	}
	err = a.db.Write(ctx, func(tx store.Tx) error {
		var found bool
		if key, found, err = control.GetKey(ctx, tx, tenant, id); err != nil || !found {
			return cmp.Or(err, memory.Errorf(memory.ErrNotFound, "KEY_NOT_FOUND", "the tenant has no key with that id"))
		}
		change(&key)
		return control.UpdateKey(ctx, tx, key)
	})
	return key, err
}
