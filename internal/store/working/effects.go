package working

import (
	"context"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/memory"
)

// Effect is a stored effect.
type Effect struct {
	memory.Effect
	Ordinal int64
}

var effects = store.Rows[Effect]{
	Table:   store.Effects,
	Columns: "name, ordinal, conversation, status, begun_at, completed_at, result",
	Fields: func(e *Effect) []any {
		return []any{&e.Key, &e.Ordinal, &e.Conversation, &e.Status, store.Time(&e.BegunAt), store.Time(&e.CompletedAt), store.Bytes(&e.Result)}
	},
}

// GetEffect finds an effect.
func GetEffect(ctx context.Context, tx store.Tx, scope store.ScopeID, key string) (Effect, bool, error) {
	return effects.Find(ctx, tx, scope, "AND name = ?", key)
}

// SaveEffect creates or updates an effect.
func SaveEffect(ctx context.Context, tx store.Tx, scope store.ScopeID, effect Effect) error {
	return effects.Save(ctx, tx, scope, effect)
}

// DeleteEffect frees a key.
func DeleteEffect(ctx context.Context, tx store.Tx, scope store.ScopeID, key string) error {
	return store.Effects.Delete(ctx, tx, scope, "AND name = ?", key)
}

// ListEffects lists effects, the last begun first. It stops once their results pass maxBytes, with the one that did.
func ListEffects(ctx context.Context, tx store.Tx, scope store.ScopeID, listing Listing, maxBytes, limit int) (listed []Effect, err error) {
	f := listing.filter("status", limit)
	err = effects.Each(ctx, tx, scope, func(e Effect) error {
		listed = append(listed, e)
		if maxBytes -= len(e.Result); maxBytes < 0 {
			return store.ErrStop
		}
		return nil
	}, f.Clause, f.Args...)
	return listed, err
}
