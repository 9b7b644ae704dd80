package control

import (
	"context"
	"time"

	"github.com/carryover-memory/carryover/internal/store"
)

// Request remembers a write, so that its retry acts once.
type Request struct {
	IDHash      []byte
	Generation  int64  // the scope's, when it was made
	Fingerprint []byte // a hash of what was asked
	Reply       []byte // ids and counts, never content
	ExpiresAt   time.Time
}

var requests = store.Rows[Request]{
	Table:   store.Requests,
	Columns: "id_hash, generation, fingerprint, reply, expires_at",
	Fields: func(r *Request) []any {
		return []any{&r.IDHash, &r.Generation, &r.Fingerprint, &r.Reply, store.Time(&r.ExpiresAt)}
	},
}

// FindRequest looks for an earlier use of a request id.
func FindRequest(ctx context.Context, tx store.Tx, scope store.ScopeID, idHash []byte) (Request, bool, error) {
	return requests.Find(ctx, tx, scope, "AND id_hash = ?", idHash)
}

// InsertRequest remembers a request.
func InsertRequest(ctx context.Context, tx store.Tx, scope store.ScopeID, request Request) error {
	return requests.Insert(ctx, tx, scope, request)
}
