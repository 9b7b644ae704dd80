package semantic

import (
	"context"
	"time"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/memory"
)

// The reads in this file serve the opening and closing of a conversation.

// Profile reads the current facts that describe the user whatever the subject at hand, most important first.
func Profile(ctx context.Context, tx store.Tx, scope store.ScopeID, now time.Time, limit int) ([]memory.Fact, error) {
	return complete(ctx, tx, scope, "AND status = 'current' AND kind IN ('profile', 'preference', 'instruction') AND "+unexpired+
		" ORDER BY kind <> 'instruction', importance DESC, stated_at DESC, id LIMIT ?", store.Time(&now), limit)
}

// WithKeys reads the current facts that fill one of some attributes.
func WithKeys(ctx context.Context, tx store.Tx, scope store.ScopeID, keys []string) ([]memory.Fact, error) {
	return complete(ctx, tx, scope, "AND attribute IN ? AND status = 'current' ORDER BY id", keys)
}

// WithManifests reads the current and held facts that were given a manifest, without evidence.
func WithManifests(ctx context.Context, tx store.Tx, scope store.ScopeID) ([]memory.Fact, error) {
	return facts.Select(ctx, tx, scope, "AND manifest <> '{}' AND status IN ('current', 'held') ORDER BY id")
}

// ChangedSince reads the facts that began or ended after a time, latest first.
func ChangedSince(ctx context.Context, tx store.Tx, scope store.ScopeID, since time.Time, limit int) ([]memory.Fact, error) {
	return complete(ctx, tx, scope, "AND changed_at > ? AND status NOT IN ('held', 'declined') ORDER BY changed_at DESC, id LIMIT ?", store.Time(&since), limit)
}

// ForgottenSince reads the decisions to forget that were made after a time, latest first.
func ForgottenSince(ctx context.Context, tx store.Tx, scope store.ScopeID, since time.Time, limit int) ([]memory.Decision, error) {
	return decisions.Select(ctx, tx, scope, "AND outcome = 'forget' AND decided_at > ? ORDER BY decided_at DESC LIMIT ?", store.Time(&since), limit)
}
