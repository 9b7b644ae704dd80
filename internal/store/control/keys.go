package control

import (
	"context"
	"time"

	"github.com/carryover-memory/carryover/internal/ratelimit"
	"github.com/carryover-memory/carryover/internal/store"
)

// DefaultTenant is the operator's.
const DefaultTenant = "default"

// Role says what a key may do.
type Role string

// The roles.
const (
	Agent      Role = "agent"
	Summarizer Role = "summarizer"
	Curator    Role = "curator"
	Admin      Role = "admin"
)

// Grant opens a shared space to a key.
type Grant struct {
	Space string `json:"space"`
	Write bool   `json:"write"`
}

// Key is a credential, without its secret.
type Key struct {
	ID          string
	Tenant      string
	Name        string
	Role        Role
	User        string // the only user that it may act for, if set
	Grants      []Grant
	Limit       ratelimit.Limit
	CreatedAt   time.Time
	ExpiresAt   time.Time // zero for never
	RotatedAt   time.Time
	GraceEndsAt time.Time // until when its previous secret works
	RevokedAt   time.Time
}

// KeyStatus says whether a key works.
type KeyStatus string

// The statuses of a key.
const (
	KeyActive   KeyStatus = "active"
	KeyRotating KeyStatus = "rotating" // its previous secret works too
	KeyExpired  KeyStatus = "expired"
	KeyRevoked  KeyStatus = "revoked"
)

// Status is the key's status at a time.
func (k Key) Status(at time.Time) KeyStatus {
	switch {
	case !k.RevokedAt.IsZero():
		return KeyRevoked
	case !k.ExpiresAt.IsZero() && !at.Before(k.ExpiresAt):
		return KeyExpired
	case at.Before(k.GraceEndsAt):
		return KeyRotating
	}
	return KeyActive
}

const keyColumns = "id, tenant, name, role, bound_user, grants, calls_per_minute, burst, created_at, expires_at, rotated_at, grace_ends_at, revoked_at"

func (k *Key) fields() []any {
	return []any{
		&k.ID, &k.Tenant, &k.Name, &k.Role, &k.User, store.JSON(&k.Grants), &k.Limit.PerMinute, &k.Limit.Burst,
		store.Time(&k.CreatedAt), store.Time(&k.ExpiresAt), store.Time(&k.RotatedAt), store.Time(&k.GraceEndsAt), store.Time(&k.RevokedAt),
	}
}

// InsertKey stores a key under the hash of its secret.
func InsertKey(ctx context.Context, tx store.Tx, key Key, hash []byte) error {
	return tx.Exec(ctx, "INSERT INTO api_keys ("+keyColumns+", hash) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", append(key.fields(), hash)...)
}

// KeyByHash finds the key, in any status, whose current or previous secret has this hash.
func KeyByHash(ctx context.Context, tx store.Tx, hash []byte) (key Key, previous, found bool, err error) {
	found, err = tx.Row(ctx, append(key.fields(), &previous), "SELECT "+keyColumns+", hash <> ? FROM api_keys WHERE hash = ? OR previous_hash = ?", hash, hash, hash)
	return key, previous, found, err
}

// GetKey finds one of a tenant's keys, and in a write transaction locks it.
func GetKey(ctx context.Context, tx store.Tx, tenant, id string) (key Key, found bool, err error) {
	found, err = tx.Row(ctx, key.fields(), "SELECT "+keyColumns+" FROM api_keys WHERE tenant = ? AND id = ?"+tx.ForUpdate(), tenant, id)
	return key, found, err
}

// Revoked reports whether a key has been revoked. It takes no lock.
func Revoked(ctx context.Context, tx store.Tx, tenant, id string) (bool, error) {
	return tx.Row(ctx, []any{&id}, "SELECT id FROM api_keys WHERE tenant = ? AND id = ? AND revoked_at IS NOT NULL", tenant, id)
}

// UpdateKey saves what can change about a key, apart from its secret.
func UpdateKey(ctx context.Context, tx store.Tx, k Key) error {
	return tx.Exec(ctx, "UPDATE api_keys SET grants = ?, calls_per_minute = ?, burst = ?, expires_at = ?, rotated_at = ?, grace_ends_at = ?, revoked_at = ? WHERE id = ?",
		store.JSON(&k.Grants), k.Limit.PerMinute, k.Limit.Burst, store.Time(&k.ExpiresAt), store.Time(&k.RotatedAt), store.Time(&k.GraceEndsAt), store.Time(&k.RevokedAt), k.ID)
}

// ReplaceSecret gives a key the hash of a new secret. Its current one becomes its previous one.
func ReplaceSecret(ctx context.Context, tx store.Tx, id string, hash []byte) error {
	return tx.Exec(ctx, "UPDATE api_keys SET previous_hash = hash, hash = ? WHERE id = ?", hash, id)
}

// ListKeys lists a tenant's keys in order of id.
func ListKeys(ctx context.Context, tx store.Tx, tenant, afterID string, limit int) ([]Key, error) {
	return store.Query(ctx, tx, (*Key).fields, "SELECT "+keyColumns+" FROM api_keys WHERE tenant = ? AND id > ? ORDER BY id LIMIT ?", tenant, afterID, limit)
}
