package control

import (
	"context"

	"github.com/carryover-memory/carryover/internal/store"
)

// SwitchModel records the embedding model in use, and returns the one recorded before.
func SwitchModel(ctx context.Context, tx store.Tx, model string) (former string, err error) {
	if former, err = Model(ctx, tx); err != nil || former == model { // so a database that takes no writes can be searched with its own model
		return former, err
	}
	count, err := tx.Affect(ctx, `INSERT INTO settings (name, value) VALUES ('model', ?)
		ON CONFLICT (name) DO UPDATE SET value = excluded.value WHERE settings.value <> excluded.value`, model)
	if count == 0 { // another replica has just done so
		return model, err
	}
	return former, err
}

// Model returns the embedding model that was recorded last.
func Model(ctx context.Context, tx store.Tx) (model string, err error) {
	_, err = tx.Row(ctx, []any{&model}, "SELECT value FROM settings WHERE name = 'model'")
	return model, err
}
