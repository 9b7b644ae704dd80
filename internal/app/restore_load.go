package app

import (
	"context"
	"slices"

	"github.com/carryover-memory/carryover/internal/archive"
	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/retrieval"
	"github.com/carryover-memory/carryover/writepolicy"
)

// restoreBatch is the records that one transaction stores. It is small, so that other writers get their turn.
type restoreBatch struct {
	records []archive.Record
	bytes   int
}

// fullBefore reports whether the batch should be stored before another record is added.
func (b restoreBatch) fullBefore(next archive.Record) bool {
	records, bytes := 1000, 2<<20
	if next.Kind == archive.Passage && next.Int("part") > 0 { // an event's passages are made together
		records, bytes = 10*records, 10*bytes
	}
	return len(b.records) >= records || b.bytes >= bytes
}

func (r *restorer) addContent(ctx context.Context, record archive.Record) error {
	scope := r.scopes[len(r.scopes)-1] // the reader lets no content come before a scope
	if scope.outcome != ScopeRestored {
		return nil
	}
	if r.batch.fullBefore(record) {
		if err := r.storeBatch(ctx); err != nil {
			return err
		}
	}
	scope.records[record.Kind.Type]++
	r.batch = restoreBatch{append(r.batch.records, record), r.batch.bytes + record.Size}
	return nil
}

// storeBatch stores what has been read of the latest scope.
func (r *restorer) storeBatch(ctx context.Context) error {
	records := r.batch.records
	if r.batch = (restoreBatch{}); len(records) == 0 {
		return nil
	}
	return r.holding(ctx, r.scopes[len(r.scopes)-1], func(s *scopeTx) error {
		for len(records) > 0 {
			alike := slices.IndexFunc(records, func(other archive.Record) bool { return other.Kind != records[0].Kind })
			if alike < 0 {
				alike = len(records)
			}
			if err := r.storeAlike(ctx, s, records[:alike]); err != nil {
				return err
			}
			records = records[alike:]
		}
		return nil
	})
}

func (r *restorer) storeAlike(ctx context.Context, s *scopeTx, records []archive.Record) error {
	kind := records[0].Kind
	switch kind {
	case archive.Passage:
		return r.storePassages(ctx, s, records)
	case archive.FactVector:
		return r.storeFactVectors(ctx, s, records)
	}
	for _, record := range records {
		if err := r.derive(s, record); err != nil {
			return err
		}
	}
	all, err := kind.Table.Load(ctx, s.tx, s.ID, mapSlice(records, func(record archive.Record) map[string]any { return record.Values }))
	if err == nil && !all && kind.Table.Erasure == store.Purged { // in other tables, an earlier erasure has left rows that stand
		return archive.Refuse(records[0].Line, "between here and line %d, a record of the type %s has the same key as an earlier one", records[len(records)-1].Line, kind.Type)
	}
	return err
}

// derive fills in the columns that do not travel.
func (r *restorer) derive(s *scopeTx, record archive.Record) error {
	row, text := record.Values, record.Text("text")
	switch record.Kind {
	case archive.Conversation: // a pending digest starts afresh, and queueEmbedding finds what lacks vectors
		row["embedded_seq"], row["embed_due_at"], row["digest_due_at"] = row["last_seq"], s.now.UnixMicro(), s.now.UnixMicro()
		row["lease_id"], row["lease_to_seq"], row["attempts"] = "", 0, 0
	case archive.Fact:
		row["fingerprint"] = writepolicy.Fingerprint(memory.Fact{Subject: record.Text("subject"), Text: text})
		row["revision"], row["terms"], row["model"] = s.nextRevision(), retrieval.Terms(text), noModelYet
	case archive.DocumentPassage:
		keep, err := r.keepsVector(record, len(record.Floats("embedding")), r.vectors.floats)
		if row["terms"] = retrieval.Terms(text); !keep {
			row["model"], row["embedding"] = noModelYet, nil
		}
		return err
	case archive.Request:
		if row["generation"] = s.Generation; row["reply"] == nil { // it was erased
			row["generation"] = s.Generation - 1
		}
	}
	return nil
}
