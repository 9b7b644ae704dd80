package server

import (
	"context"
	"log/slog"
	"time"

	"github.com/carryover-memory/carryover/internal/assistant"
	"github.com/carryover-memory/carryover/internal/embed"
	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/control"
	"github.com/carryover-memory/carryover/server/internal/intercept"
)

const authenticationTimeout = 10 * time.Second

// boundUser lets MCP learn whose a key is, which no RPC tells. Each tool's call is still authenticated like any other.
func boundUser(admission *intercept.Admission) assistant.Authenticator {
	return func(ctx context.Context, secret string) (string, error) {
		ctx, cancel := context.WithTimeout(ctx, authenticationTimeout)
		defer cancel()
		caller, err := admission.Authenticate(ctx, secret)
		return caller.User, err
	}
}

// guestModel is the model of an assistant's own server that was told of none. If the database's vectors
// are another model's, it does without: to switch would embed everything again, and stop that model's server.
func guestModel(ctx context.Context, db *store.DB, log *slog.Logger) (string, error) {
	recorded, err := control.Model(ctx, db.Direct())
	if err != nil || recorded == "" || embed.IsDefaultID(recorded) {
		return embed.DefaultModel, err
	}
	log.WarnContext(ctx, "the database was embedded with another model: give the same --model as its server has", "model", recorded)
	return NoModel, nil
}
