package episodic

import (
	"context"
	"time"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/memory"
)

// DigestStatus is how a digest ended.
type DigestStatus string

// The ways in which a digest ends. A failed or cancelled one is parked until it is replayed.
const (
	DigestStored         DigestStatus = "stored"
	DigestNothingToStore DigestStatus = "nothing_to_store"
	DigestFailed         DigestStatus = "failed"
	DigestCancelled      DigestStatus = "cancelled"
)

const parked = "status IN ('failed', 'cancelled')"

// Digest records a range whose digest has ended.
type Digest struct {
	Conversation              int64
	FromSeq, ToSeq            int64
	Status                    DigestStatus
	Extractor                 memory.Origin
	Attempts                  int
	Error                     string
	InputTokens, OutputTokens int64
	EndedAt                   time.Time
}

var digests = store.Rows[Digest]{
	Table:   store.Digests,
	Columns: "conversation, from_seq, to_seq, status, extractor, attempts, error, input_tokens, output_tokens, ended_at",
	Fields: func(d *Digest) []any {
		return []any{
			&d.Conversation, &d.FromSeq, &d.ToSeq, &d.Status, &d.Extractor, &d.Attempts, &d.Error,
			&d.InputTokens, &d.OutputTokens, store.Time(&d.EndedAt),
		}
	},
}

// InsertDigest records the end of a digest.
func InsertDigest(ctx context.Context, tx store.Tx, scope store.ScopeID, digest Digest) error {
	return digests.Insert(ctx, tx, scope, digest)
}

// NextDigest finds the first ended range after a position. One exists only while an earlier range is replayed.
func NextDigest(ctx context.Context, tx store.Tx, scope store.ScopeID, after Position) (Digest, bool, error) {
	return digests.Find(ctx, tx, scope, "AND conversation = ? AND from_seq > ? ORDER BY from_seq LIMIT 1", after.Conversation, after.Seq)
}

// AnyParked reports whether any event in a range, inclusive, is parked.
func AnyParked(ctx context.Context, tx store.Tx, scope store.ScopeID, conversation, from, to int64) (bool, error) {
	_, found, err := digests.Find(ctx, tx, scope, "AND conversation = ? AND from_seq <= ? AND to_seq >= ? AND "+parked+" LIMIT 1", conversation, to, from)
	return found, err
}

// Unpark deletes the records of a conversation's parked ranges, and returns them in order.
func Unpark(ctx context.Context, tx store.Tx, scope store.ScopeID, conversation int64) ([]Digest, error) {
	ranges, err := digests.Select(ctx, tx, scope, "AND conversation = ? AND "+parked+" ORDER BY from_seq", conversation)
	if err != nil {
		return nil, err
	}
	return ranges, store.Digests.Delete(ctx, tx, scope, "AND conversation = ? AND "+parked, conversation)
}

// MaskErrors replaces why a conversation's digests failed, which an outside summarizer may have put in its own words.
func MaskErrors(ctx context.Context, tx store.Tx, scope store.ScopeID, conversation int64, mask string) error {
	if err := tx.Exec(ctx, "UPDATE conversations SET last_error = ? WHERE scope_id = ? AND id = ? AND last_error <> ''", mask, scope, conversation); err != nil {
		return err
	}
	return tx.Exec(ctx, "UPDATE digests SET error = ? WHERE scope_id = ? AND conversation = ? AND error <> ''", mask, scope, conversation)
}
