package control

import (
	"context"

	"github.com/carryover-memory/carryover/internal/store"
)

// SwitchModel records the embedding model in use, and reports whether it is not the one recorded before.
func SwitchModel(ctx context.Context, tx store.Tx, model string) (changed bool, err error) {
	if recorded, err := Model(ctx, tx); err != nil || recorded == model { // so a database that takes no writes can be searched with its own model
		return false, err
	}
	count, err := tx.Affect(ctx, `INSERT INTO settings (name, value) VALUES ('model', ?)
		ON CONFLICT (name) DO UPDATE SET value = excluded.value WHERE settings.value <> excluded.value`, model)
	return count == 1, err
}

// Model returns the embedding model that was recorded last.
func Model(ctx context.Context, tx store.Tx) (model string, err error) {
	_, err = tx.Row(ctx, []any{&model}, "SELECT value FROM settings WHERE name = 'model'")
	return model, err
}
