package postgres

import (
	"context"
	"database/sql/driver"
	"errors"
	"net"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/carryover-memory/carryover/internal/store"
)

// connector makes connections whose transactions are pipelines.
type connector struct {
	driver.Connector
	direct bool // known to reach PostgreSQL with no pooler between
}

func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	plain, err := c.Connector.Connect(context.WithValue(ctx, connecting{}, true))
	if err != nil {
		return nil, err
	}
	return &conn{Conn: plain.(*stdlib.Conn), direct: c.direct}, nil
}

// connecting marks the context of a new connection. Whatever else pgx dials is a request to cancel a query.
type connecting struct{}

// withoutCancelRequests spares a pooler the requests that can crash PgBouncer 1.18 and 1.19 (github.com/pgbouncer/pgbouncer/issues/822).
// The connection of an abandoned query is closed all the same, so its transaction is rolled back once it ends.
func withoutCancelRequests(dial pgconn.DialFunc) pgconn.DialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		if ctx.Value(connecting{}) == nil {
			return nil, errors.ErrUnsupported
		}
		return dial(ctx, network, address)
	}
}

// ConnectAlone makes a connection outside any pool. It may be to a pooler, so it never asks to cancel a query.
func ConnectAlone(ctx context.Context, config *pgconn.Config) (*pgconn.PgConn, error) {
	config.DialFunc = withoutCancelRequests(config.DialFunc)
	return pgconn.ConnectConfig(context.WithValue(ctx, connecting{}, true), config)
}

// conn is pgx's own connection, except within a transaction.
type conn struct {
	*stdlib.Conn
	direct bool
	tx     *pipeline // the latest, which may have ended
}

func (c *conn) inTransaction() bool { return c.tx != nil && !c.tx.ended }

// CheckNamedValue has database/sql follow pointers and call Valuers, so that a queued statement keeps the values that it was given.
func (c *conn) CheckNamedValue(arg *driver.NamedValue) error {
	switch arg.Value.(type) {
	case []string, []int64: // store.Tx has copied them
		return nil
	case []store.Statement: // they are sent at once
		return nil
	}
	return driver.ErrSkip
}

func (c *conn) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	if c.Conn.Conn().IsClosed() {
		return nil, driver.ErrBadConn
	}
	c.tx = begin(ctx, c.Conn.Conn(), options.ReadOnly)
	if !c.direct {
		c.tx.batch.Queue(steerPlanner)
	}
	return c.tx, nil
}

func (c *conn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	switch {
	case !c.inTransaction():
		return c.Conn.ExecContext(ctx, query, args)
	case len(args) == 0:
		return c.tx.script(ctx, query)
	}
	return c.tx.exec(ctx, query, valuesOf(args))
}

func (c *conn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	if !c.inTransaction() {
		return c.Conn.QueryContext(ctx, query, args)
	}
	if len(args) == 1 {
		if batch, ok := args[0].Value.([]store.Statement); ok {
			return c.tx.query(ctx, batch...)
		}
	}
	return c.tx.query(ctx, store.Statement{SQL: query, Args: valuesOf(args)})
}

// ResetSession and Close are all that database/sql calls on a connection in its pool, which a COMMIT may still be using.
func (c *conn) ResetSession(ctx context.Context) error {
	c.tx.awaitEnd(ctx)
	return c.Conn.ResetSession(ctx)
}

func (c *conn) Close() error {
	c.tx.awaitEnd(context.Background())
	return c.Conn.Close()
}

func valuesOf(args []driver.NamedValue) []any {
	values := make([]any, len(args))
	for i, arg := range args {
		values[i] = arg.Value
	}
	return values
}
