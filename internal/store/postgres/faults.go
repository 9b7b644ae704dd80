package postgres

import (
	"errors"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/carryover-memory/carryover/internal/store"
)

// faults is by SQLSTATE. See https://www.postgresql.org/docs/current/errcodes-appendix.html.
var faults = map[string]error{
	"53100": store.ErrFull,     // disk_full
	"25006": store.ErrReadOnly, // read_only_sql_transaction
	"XX001": store.ErrDamaged,  // data_corrupted
	"XX002": store.ErrDamaged,  // index_corrupted
}

func faultOf(err error) error {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return faults[refusal.Code]
	}
	return nil
}
