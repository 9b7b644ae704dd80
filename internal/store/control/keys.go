package control

import (
	"context"
	"time"

	"github.com/carryover-memory/carryover/internal/store"
)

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
	ID        string
	Tenant    string
	Name      string
	Role      Role
	User      string // the only user that it may act for, if set
	Grants    []Grant
	CreatedAt time.Time
	RevokedAt time.Time
}

const keyColumns = "id, tenant, name, role, bound_user, grants, created_at, revoked_at"

func (k *Key) fields() []any {
	return []any{&k.ID, &k.Tenant, &k.Name, &k.Role, &k.User, store.JSON(&k.Grants), store.Time(&k.CreatedAt), store.Time(&k.RevokedAt)}
}

// InsertKey stores a key under the hash of its secret.
func InsertKey(ctx context.Context, tx store.Tx, key Key, hash []byte) error {
	return tx.Exec(ctx, "INSERT INTO api_keys ("+keyColumns+", hash) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", append(key.fields(), hash)...)
}

// KeyByHash finds the key, revoked or not, whose secret has this hash.
func KeyByHash(ctx context.Context, tx store.Tx, hash []byte) (key Key, found bool, err error) {
	found, err = tx.Row(ctx, key.fields(), "SELECT "+keyColumns+" FROM api_keys WHERE hash = ?", hash)
	return key, found, err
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

// UpdateKey saves what can change about a key: its grants and its revocation.
func UpdateKey(ctx context.Context, tx store.Tx, key Key) error {
	return tx.Exec(ctx, "UPDATE api_keys SET grants = ?, revoked_at = ? WHERE id = ?", store.JSON(&key.Grants), store.Time(&key.RevokedAt), key.ID)
}

// ListKeys lists a tenant's keys in order of id.
func ListKeys(ctx context.Context, tx store.Tx, tenant, afterID string, limit int) ([]Key, error) {
	return store.Query(ctx, tx, (*Key).fields, "SELECT "+keyColumns+" FROM api_keys WHERE tenant = ? AND id > ? ORDER BY id LIMIT ?", tenant, afterID, limit)
}
