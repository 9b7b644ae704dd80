package postgres

import (
	"bytes"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/carryover-memory/carryover/internal/store"
)

const (
	maxQueuedStatements = 64
	maxQueuedBytes      = 256 << 10
	endTimeout          = 5 * time.Second
)

// pipeline is a transaction that saves round trips. BEGIN, and each statement whose result
// nobody has asked for, waits to go with the next query or the COMMIT.
type pipeline struct {
	ctx   context.Context //nolint:containedctx // database/sql gives none to Commit
	conn  *pgx.Conn
	batch *pgx.Batch
	bytes int   // of the batch's arguments
	err   error // the first failure, after which nothing is sent: it may have cost us the BEGIN
	ended bool

	snapshot bool
	ending   chan struct{} // closed once a COMMIT that nobody waits for has been answered
	giveUp   context.CancelFunc
}

func begin(ctx context.Context, conn *pgx.Conn, snapshot bool) *pipeline {
	p := &pipeline{ctx: ctx, conn: conn, batch: &pgx.Batch{}, snapshot: snapshot}
	if snapshot {
		p.batch.Queue("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
	} else {
		p.batch.Queue("BEGIN ISOLATION LEVEL READ COMMITTED") // whatever the default, a writer that has waited for a lock must see what its holder did
		// A replica that vanishes here would hold the scope's lock until TCP gave up on it, which takes hours.
		p.batch.Queue("SET LOCAL idle_in_transaction_session_timeout = '20s'")
	}
	return p
}

// exec queues a statement, and sends the queue if that fills it.
func (p *pipeline) exec(ctx context.Context, query string, args []any) (driver.Result, error) {
	if p.err != nil {
		return nil, p.err
	}
	result := &queuedResult{pipeline: p}
	p.batch.Queue(query, args...).Exec(func(tag pgconn.CommandTag) error {
		result.tag = &tag
		return nil
	})
	if p.bytes += sizeOf(args); p.bytes > maxQueuedBytes || p.batch.Len() >= maxQueuedStatements {
		return result, p.flush(ctx)
	}
	for i, arg := range args {
		if data, ok := arg.([]byte); ok {
			args[i] = bytes.Clone(data) // the caller may reuse it
		}
	}
	return result, nil
}

func sizeOf(args []any) (size int) {
	for _, arg := range args {
		switch arg := arg.(type) {
		case []byte:
			size += len(arg)
		case string:
			size += len(arg)
		}
	}
	return size
}

// script runs SQL that has no parameters at once. It may be several statements, or change the schema that later ones are checked against.
func (p *pipeline) script(ctx context.Context, script string) (driver.Result, error) {
	if err := p.flush(ctx); err != nil {
		return nil, err
	}
	tag, err := p.conn.Exec(ctx, script)
	return driver.RowsAffected(tag.RowsAffected()), p.fail(err)
}

// query sends the queue with some queries at its end.
func (p *pipeline) query(ctx context.Context, queries ...store.Statement) (driver.Rows, error) {
	if p.err != nil {
		return nil, p.err
	}
	earlier := p.batch.QueuedQueries
	for _, query := range queries {
		p.batch.Queue(query.SQL, query.Args...)
	}
	answers := &rows{pipeline: p, results: p.send(ctx), unread: len(queries)}
	for _, statement := range earlier {
		if statement.Fn == nil {
			_, _ = answers.results.Exec() // a failure stays with the results
		} else {
			_ = statement.Fn(answers.results)
		}
	}
	if err := answers.NextResultSet(); err != nil {
		_ = answers.Close() // it gives the same error
		return nil, err
	}
	return answers, nil
}

func (p *pipeline) send(ctx context.Context) pgx.BatchResults {
	batch := p.batch
	p.batch, p.bytes = &pgx.Batch{}, 0
	return p.conn.SendBatch(ctx, batch)
}

func (p *pipeline) flush(ctx context.Context) error {
	if p.err != nil || p.batch.Len() == 0 {
		return p.err
	}
	return p.fail(p.send(ctx).Close())
}

func (p *pipeline) fail(err error) error {
	if p.err == nil {
		p.err = err
	}
	return p.err
}

// Commit sends the queue with a COMMIT at its end, which the database skips if anything before it fails.
func (p *pipeline) Commit() error {
	if p.snapshot && p.err == nil && p.batch.Len() == 0 {
		p.commitLater()
		return nil
	}
	p.batch.Queue("COMMIT").Exec(func(tag pgconn.CommandTag) error {
		if tag.String() != "COMMIT" {
			return pgx.ErrTxCommitRollback
		}
		return nil
	})
	if err := p.flush(p.ctx); err != nil {
		_ = p.Rollback() // err says more
		return err
	}
	p.ended = true
	return nil
}

// commitLater ends a snapshot behind its reader's back, since nothing that it read depends on the answer.
func (p *pipeline) commitLater() {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(p.ctx), endTimeout)
	p.ended, p.ending, p.giveUp = true, make(chan struct{}), cancel
	go func() {
		defer close(p.ending)
		defer cancel()
		if _, err := p.conn.Exec(ctx, "COMMIT"); err != nil {
			_ = p.conn.Close(ctx) // it is closed whatever the error
		}
	}()
}

// awaitEnd leaves the connection free, or closed if ctx ends first.
func (p *pipeline) awaitEnd(ctx context.Context) {
	if p != nil && p.ending != nil {
		defer context.AfterFunc(ctx, p.giveUp)()
		<-p.ending
	}
}

// Rollback drops the queue. It leaves the connection outside any transaction, or closed.
func (p *pipeline) Rollback() error {
	const idle = 'I'
	// A session on a standby, or one that began read-only, stays so. The next may reach the primary.
	if errors.Is(faultOf(p.err), store.ErrReadOnly) {
		_ = p.conn.Close(p.ctx) // it is closed whatever the error
	}
	p.ended, p.batch, p.err = true, nil, sql.ErrTxDone
	if p.conn.IsClosed() || p.conn.PgConn().TxStatus() == idle {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(p.ctx), endTimeout)
	defer cancel()
	if _, err := p.conn.Exec(ctx, "ROLLBACK"); err != nil {
		return errors.Join(err, p.conn.Close(ctx))
	}
	return nil
}

// queuedResult sends its statement, if that is still waiting, when it is read.
type queuedResult struct {
	pipeline *pipeline
	tag      *pgconn.CommandTag
}

func (*queuedResult) LastInsertId() (int64, error) { return 0, errors.ErrUnsupported }

func (r *queuedResult) RowsAffected() (int64, error) {
	if r.tag == nil {
		if err := r.pipeline.flush(r.pipeline.ctx); err != nil {
			return 0, err
		}
	}
	return r.tag.RowsAffected(), nil
}
