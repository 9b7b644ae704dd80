package control

import (
	"context"
	"strings"
	"time"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/memory"
)

// CountSettings counts a tenant's keys and policies.
func CountSettings(ctx context.Context, tx store.Tx, tenant string) (count int64, err error) {
	_, err = tx.Row(ctx, []any{&count}, "SELECT (SELECT COUNT(*) FROM api_keys WHERE tenant = ?) + (SELECT COUNT(*) FROM policies WHERE tenant = ? AND yaml <> '')", tenant, tenant)
	return count, err
}

// HoldKey reports whether a key exists, and keeps it from being deleted until tx ends.
func HoldKey(ctx context.Context, tx store.Tx, id string) (found bool, err error) {
	lock := strings.Replace(tx.ForUpdate(), "UPDATE", "KEY SHARE", 1) // so that its holders do not wait for each other
	return tx.Row(ctx, []any{&id}, "SELECT id FROM api_keys WHERE id = ?"+lock, id)
}

// DeleteKeys removes a tenant's keys. It waits for those who hold one, and then looks again, as they may have made another.
func DeleteKeys(ctx context.Context, tx store.Tx, tenant string) error {
	for {
		if deleted, err := tx.Affect(ctx, "DELETE FROM api_keys WHERE tenant = ?", tenant); err != nil || deleted == 0 {
			return err
		}
	}
}

// ResetPolicy replaces a tenant's policies with an empty one. Its version is new, so no replica goes on with one that it has cached.
func ResetPolicy(ctx context.Context, tx store.Tx, tenant string, now time.Time) error {
	for {
		version, err := PolicyVersion(ctx, tx, tenant)
		if err != nil || version == 0 {
			return err
		}
		inserted, err := InsertPolicy(ctx, tx, tenant, Policy{Version: version + 1, Extractor: memory.OriginBuiltin, CreatedAt: now})
		if err != nil {
			return err
		}
		if inserted {
			return tx.Exec(ctx, "DELETE FROM policies WHERE tenant = ? AND version <= ?", tenant, version)
		}
	}
}

// FenceTenant does to each of a tenant's scopes what Fence does to one, and returns their ids.
func FenceTenant(ctx context.Context, tx store.Tx, tenant string) ([]store.ScopeID, error) {
	ids, err := store.Column[store.ScopeID](ctx, tx, `UPDATE scopes SET generation = generation + 1, epoch = epoch + 1, listed = FALSE,
		purging = TRUE, unscrubbed = TRUE, restoring = '', tenant = '', sweep_at = NULL, swept_for = '' WHERE tenant = ? RETURNING scope_id`, tenant)
	if err != nil {
		return nil, err
	}
	// A scope that has been listed since is not fenced, and stays.
	return ids, tx.Exec(ctx, `DELETE FROM scope_directory WHERE tenant = ?
		AND EXISTS (SELECT 1 FROM scopes s WHERE s.scope_id = scope_directory.scope_id AND purging)`, tenant)
}
