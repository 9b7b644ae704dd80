// Package probe asks a database whether it answers.
package probe

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/postgres"
)

// Probe is for one goroutine.
type Probe interface {
	// Ping fails if the database is out of reach, and not if it is only busy.
	Ping(ctx context.Context) error
	Close(ctx context.Context)
}

// New probes db, which was opened at postgresURL unless that is empty.
func New(db *store.DB, postgresURL string) Probe {
	if postgresURL == "" {
		return embedded{db}
	}
	return &remote{url: postgresURL}
}

type embedded struct{ db *store.DB }

func (e embedded) Ping(ctx context.Context) error {
	var version int
	if _, err := e.db.Direct().Row(ctx, []any{&version}, "SELECT MAX(version) FROM schema_versions"); ctx.Err() == nil {
		return err
	}
	return nil // every reader is busy
}

func (embedded) Close(context.Context) {}

// remote keeps a connection of its own. Through the pool, a database that has gone silent would look just like one that is busy.
type remote struct {
	url  string
	conn *pgconn.PgConn
}

const tooManyConnections = "53300"

func (r *remote) Ping(ctx context.Context) error {
	if r.conn != nil {
		if r.conn.Ping(ctx) == nil {
			return nil
		}
		r.Close(ctx) // an idle connection may be dropped while the database is well
	}
	config, err := pgxpool.ParseConfig(r.url)
	if err != nil {
		return errors.New("the database URL is malformed") // pgx's error may quote the password
	}
	r.conn, err = postgres.ConnectAlone(ctx, &config.ConnConfig.Config)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == tooManyConnections {
		return nil
	} else if err != nil {
		return err
	}
	return r.conn.Ping(ctx) // a pooler accepts connections while the database behind it is down
}

func (r *remote) Close(ctx context.Context) {
	if r.conn != nil {
		_ = r.conn.Close(ctx) // it is of no more use either way
		r.conn = nil
	}
}
