// Package control stores what governs memory and holds none of it: scopes, keys,
// policies and the record of requests.
package control

import (
	"context"
	"time"

	"github.com/carryover-memory/carryover/internal/store"
)

// ScopeKind tells a user's scope from a shared space.
type ScopeKind string

// The kinds of scope.
const (
	UserScope  ScopeKind = "user"
	SpaceScope ScopeKind = "space"
)

// ScopeName is what a scope is called.
type ScopeName struct {
	Tenant string
	Kind   ScopeKind
	Name   string
}

// ID returns the id that the scope's rows carry.
func (n ScopeName) ID() store.ScopeID { return store.NewScopeID(n.Tenant, string(n.Kind), n.Name) }

// Scope is the row that a scope's writers lock. Its counters only grow, even across an erasure.
type Scope struct {
	ID         store.ScopeID
	Generation int64 // counts erasures of the whole scope
	Epoch      int64 // counts deletions of anything that a resident index may hold
	Revision   int64 // counts other changes that a resident index must follow
	LastID     int64
	Listed     bool   // it is in the directory: it has been written to since it was last erased
	Purging    bool   // it is erased, and its rows are not all gone yet
	Unscrubbed bool   // something was erased, and the disk may still hold traces of it
	Restoring  string // the id of the restore that is filling it, if one is

	SweepAt   time.Time // when something may next have to be removed; zero for never
	SweptFor  string    // the retention under which SweepAt was worked out
	Retention string    // that of its tenant's policy, which is read with the row
}

// Overdue reports whether the scope may hold something that nobody should see any more.
func (s *Scope) Overdue(now time.Time) bool {
	return s.Listed && (s.SweptFor != s.Retention || (!s.SweepAt.IsZero() && !s.SweepAt.After(now)))
}

// SweepNow makes the scope overdue on every replica, whatever its clock says.
func (s *Scope) SweepNow() { s.SweepAt = time.Unix(0, 0).UTC() }

// Fence starts a new generation of a locked scope. Reads now find nothing, and late work from the old one is refused.
func Fence(ctx context.Context, tx store.Tx, s *Scope) error {
	*s = Scope{ID: s.ID, Generation: s.Generation + 1, Epoch: s.Epoch + 1, Revision: s.Revision, LastID: s.LastID, Purging: true, Unscrubbed: true}
	return Unlist(ctx, tx, s.ID)
}

// NextID returns a number never used before in the scope.
func (s *Scope) NextID() int64 {
	s.LastID++
	return s.LastID
}

const retention = "COALESCE((SELECT retention FROM policies p WHERE p.tenant = scopes.tenant ORDER BY version DESC LIMIT 1), '')"

// GetScope reads a scope's row, and in a write transaction locks it.
func GetScope(ctx context.Context, tx store.Tx, id store.ScopeID) (s Scope, found bool, err error) {
	s.ID = id
	found, err = tx.Row(ctx, []any{&s.Generation, &s.Epoch, &s.Revision, &s.LastID, &s.Listed, &s.Purging, &s.Unscrubbed, &s.Restoring, store.Time(&s.SweepAt), &s.SweptFor, &s.Retention},
		"SELECT generation, epoch, revision, last_id, listed, purging, unscrubbed, restoring, sweep_at, swept_for, "+retention+" FROM scopes WHERE scope_id = ?"+tx.ForUpdate(), id)
	return s, found, err
}

// LockScope locks a scope's row until tx ends, and creates it if need be.
func LockScope(ctx context.Context, tx store.Tx, id store.ScopeID) (Scope, error) {
	scope, found, err := GetScope(ctx, tx, id)
	if found || err != nil {
		return scope, err
	}
	if err := tx.Exec(ctx, "INSERT INTO scopes (scope_id) VALUES (?) ON CONFLICT DO NOTHING", id); err != nil {
		return Scope{}, err
	}
	scope, _, err = GetScope(ctx, tx, id)
	return scope, err
}

// SaveScope writes back a locked scope.
func SaveScope(ctx context.Context, tx store.Tx, s Scope) error {
	return tx.Exec(ctx, "UPDATE scopes SET generation = ?, epoch = ?, revision = ?, last_id = ?, listed = ?, purging = ?, unscrubbed = ?, restoring = ?, sweep_at = ?, swept_for = ? WHERE scope_id = ?",
		s.Generation, s.Epoch, s.Revision, s.LastID, s.Listed, s.Purging, s.Unscrubbed, s.Restoring, store.Time(&s.SweepAt), s.SweptFor, s.ID)
}

// UnscrubbedScopes finds erasures that have not finished.
func UnscrubbedScopes(ctx context.Context, tx store.Tx, limit int) ([]store.ScopeID, error) {
	return store.Column[store.ScopeID](ctx, tx, "SELECT scope_id FROM scopes WHERE unscrubbed LIMIT ?", limit)
}

// OverdueScopes finds scopes whose time for a sweep has come, and those that have not caught up with their tenant's retention.
func OverdueScopes(ctx context.Context, tx store.Tx, now time.Time, limit int) ([]store.ScopeID, error) {
	overdue, err := store.Column[store.ScopeID](ctx, tx, "SELECT scope_id FROM scopes WHERE sweep_at <= ? AND listed LIMIT ?", store.Time(&now), limit)
	if err != nil {
		return nil, err
	}
	tenantsWith, err := tenantsByRetention(ctx, tx)
	if err != nil {
		return nil, err
	}
	for retention, tenants := range tenantsWith {
		for _, differs := range []string{"<", ">"} { // unlike <>, these skip the scopes that have caught up
			behind, err := store.Column[store.ScopeID](ctx, tx,
				"SELECT scope_id FROM scopes WHERE tenant IN ? AND swept_for "+differs+" ? ORDER BY tenant, swept_for LIMIT ?", tenants, retention, limit-len(overdue))
			if err != nil {
				return nil, err
			}
			overdue = append(overdue, behind...)
		}
	}
	return overdue, nil
}

// List puts a locked scope in the directory.
func List(ctx context.Context, tx store.Tx, name ScopeName) error {
	if err := tx.Exec(ctx, "UPDATE scopes SET tenant = ? WHERE scope_id = ?", name.Tenant, name.ID()); err != nil {
		return err
	}
	return tx.Exec(ctx, "INSERT INTO scope_directory (scope_id, tenant, kind, name) VALUES (?, ?, ?, ?)",
		name.ID(), name.Tenant, name.Kind, name.Name)
}

// Unlist takes a locked scope out of the directory, which is the only place that holds its name.
func Unlist(ctx context.Context, tx store.Tx, id store.ScopeID) error {
	if err := tx.Exec(ctx, "UPDATE scopes SET tenant = '' WHERE scope_id = ?", id); err != nil {
		return err
	}
	return tx.Exec(ctx, "DELETE FROM scope_directory WHERE scope_id = ?", id)
}

// NameOf looks a scope up in the directory.
func NameOf(ctx context.Context, tx store.Tx, id store.ScopeID) (name ScopeName, found bool, err error) {
	found, err = tx.Row(ctx, []any{&name.Tenant, &name.Kind, &name.Name}, "SELECT tenant, kind, name FROM scope_directory WHERE scope_id = ?", id)
	return name, found, err
}

// CountUsers counts a tenant's users.
func CountUsers(ctx context.Context, tx store.Tx, tenant string) (count int64, err error) {
	_, err = tx.Row(ctx, []any{&count}, "SELECT COUNT(*) FROM scope_directory WHERE tenant = ? AND kind = ?", tenant, UserScope)
	return count, err
}
