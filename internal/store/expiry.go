package store

import (
	"context"
	"time"
)

// ScopesWithExpired finds scopes that have rows past their expires_at in the table.
func (t Table) ScopesWithExpired(ctx context.Context, tx Tx, now time.Time, limit int) ([]ScopeID, error) {
	return Column[ScopeID](ctx, tx, "SELECT DISTINCT scope_id FROM (SELECT scope_id FROM "+t.Name+" WHERE expires_at <= ? LIMIT ?) expired", Time(&now), limit)
}

// DeleteExpired removes a scope's rows that are past their expires_at.
func (t Table) DeleteExpired(ctx context.Context, tx Tx, scope ScopeID, now time.Time) error {
	return t.Delete(ctx, tx, scope, "AND expires_at <= ?", Time(&now))
}
