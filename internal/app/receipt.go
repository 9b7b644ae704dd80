package app

import (
	"context"
	"slices"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/memory"
)

// maxListedBytes bounds each of a receipt's lists, so that the reply fits what a client accepts.
const maxListedBytes = 1 << 20

// Receipt says what an erasure did, or in a dry run would do.
type Receipt struct {
	ID          string // of its entry in the ledger
	DryRun      bool
	Purged      bool
	AlreadyDone bool // the request had been made before, so nothing is counted
	Tally       store.Tally
	Related     []string // the surviving facts that mention the same things
	Beyond      []BeyondReach
}

// BeyondReach is a place where copies may remain.
type BeyondReach struct {
	Kind, Advice string
	Count        int64
	Handles      []memory.Handle
	Files        []string
}

// survey counts what purging some scopes would do.
func survey(ctx context.Context, tx store.Tx, among store.Scopes) (receipt Receipt, err error) {
	if receipt.Tally, err = among.Survey(ctx, tx); err != nil {
		return receipt, err
	}
	conversations, err := episodic.WithCopiesElsewhere(ctx, tx, among)
	receipt.Beyond = copiesElsewhere(conversations)
	return receipt, err
}

// copiesElsewhere names the providers' histories and the files that hold what some conversations did.
func copiesElsewhere(conversations []episodic.Conversation) (beyond []BeyondReach) {
	var (
		handles []memory.Handle
		files   []string
	)
	for _, c := range conversations {
		if h := c.Handle; h.IsSet() {
			handles = append(handles, memory.Handle{Provider: h.Provider, ConversationID: h.ConversationID, ResponseID: h.ResponseID})
		}
		if c.ImportedFrom != "" {
			files = append(files, c.ImportedFrom)
		}
	}
	const framing = 16
	if len(handles) > 0 {
		listed := fitting(handles, maxListedBytes, func(h memory.Handle) int { return len(h.Provider+h.ConversationID+h.ResponseID) + framing })
		beyond = append(beyond, BeyondReach{
			Kind: "provider_histories", Advice: "A model's provider holds these histories. Delete them there.", Count: int64(len(handles)), Handles: handles[:listed],
		})
	}
	if files = slices.Compact(slices.Sorted(slices.Values(files))); len(files) > 0 {
		listed := fitting(files, maxListedBytes, func(file string) int { return len(file) + framing })
		beyond = append(beyond, BeyondReach{
			Kind: "imported_files", Advice: "These files were imported. Delete them, or another import brings the words back.", Count: int64(len(files)), Files: files[:listed],
		})
	}
	return beyond
}

func opaqueRecords(count int64) BeyondReach {
	return BeyondReach{
		Kind: "opaque_records", Count: count,
		Advice: "Checkpoint threads, documents, state entries and effects are not searched. Delete any that repeat the words.",
	}
}

// copiesOnDisk names what is beyond the reach of any erasure.
func copiesOnDisk(database string) []BeyondReach {
	backups := BeyondReach{Kind: "backups", Advice: "Backups and archives keep what they held. Let them age out; a restore from an archive skips what the ledger names."}
	if database != "postgres" {
		return []BeyondReach{backups}
	}
	return []BeyondReach{
		{Kind: "dead_rows", Advice: "PostgreSQL keeps deleted rows in its files until their space is reused or VACUUM FULL runs, and in its write-ahead log."},
		backups,
	}
}
