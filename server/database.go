package server

import (
	"context"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/postgres"
	"github.com/carryover-memory/carryover/internal/store/sqlite"
)

func openDatabase(ctx context.Context, config Config) (*store.DB, error) {
	switch {
	case config.DatabaseURL != "" && config.NoMigrate:
		return postgres.OpenCurrent(ctx, config.DatabaseURL)
	case config.DatabaseURL != "":
		return postgres.Open(ctx, config.DatabaseURL)
	case config.NoMigrate:
		return sqlite.OpenCurrent(ctx, config.DataDir)
	}
	return sqlite.Open(ctx, config.DataDir)
}
