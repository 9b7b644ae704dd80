package store

import (
	"context"
	"slices"
	"strings"
)

// Erasure says what erasing a scope does to a table.
type Erasure int

// The ways in which a table meets an erasure.
const (
	Purged    Erasure = iota // the scope's rows are deleted, in batches
	Blanked                  // the scope's rows stay, with their Blank columns emptied
	Unlisted                 // the scope's row is deleted first, with the fence
	Tombstone                // the scope's row stays, and holds only counters
	Kept                     // the scope's rows stay, and hold only hashes and numbers
	Global                   // it has no rows of a scope
)

// Layer groups the tables that hold one form of what was said. Receipts count by it.
type Layer string

// The layers.
const (
	LayerConversations Layer = "conversations"
	LayerEvents        Layer = "events"
	LayerIndex         Layer = "index"
	LayerSummaries     Layer = "summaries"
	LayerFacts         Layer = "facts"
	LayerEvidence      Layer = "evidence"
	LayerDecisions     Layer = "decisions"
	LayerWorking       Layer = "working"
	LayerDocuments     Layer = "documents"
	LayerCheckpoints   Layer = "checkpoints"
	LayerTraces        Layer = "traces"
	LayerRetries       Layer = "retries"
	LayerControl       Layer = "control"
)

// Layers lists the layers in the order that receipts give them.
var Layers = []Layer{
	LayerConversations, LayerEvents, LayerIndex, LayerSummaries, LayerFacts, LayerEvidence, LayerDecisions,
	LayerWorking, LayerDocuments, LayerCheckpoints, LayerTraces, LayerRetries, LayerControl,
}

// Table is one entry of the inventory.
type Table struct {
	Name    string
	Layer   Layer
	Holds   string   // one line, for the manual
	Key     []string // the primary key after scope_id
	Erasure Erasure
	Blank   []string
}

// The per-scope tables that the stores map to rows.
var (
	Conversations  = Table{Name: "conversations", Layer: LayerConversations, Holds: "Names, titles and provider handles", Key: []string{"id"}}
	JoinKeys       = Table{Name: "join_keys", Layer: LayerTraces, Holds: "Run, trace and provider ids", Key: []string{"join_key", "conversation"}}
	Events         = Table{Name: "events", Layer: LayerEvents, Holds: "Turns and their payloads", Key: []string{"conversation", "seq"}}
	Cuts           = Table{Name: "cuts", Layer: LayerConversations, Holds: "Where a history was cut", Key: []string{"conversation", "seq"}}
	Passages       = Table{Name: "passages", Layer: LayerIndex, Holds: "Search terms and vectors of turns", Key: []string{"conversation", "seq", "part"}}
	IndexImages    = Table{Name: "index_images", Layer: LayerIndex, Holds: "A large scope's whole index, dropped at any deletion", Key: []string{"id", "piece"}}
	Summaries      = Table{Name: "summaries", Layer: LayerSummaries, Holds: "Summaries and compactions", Key: []string{"conversation", "compaction", "from_seq"}}
	Digests        = Table{Name: "digests", Layer: LayerDecisions, Holds: "How each digest ended", Key: []string{"conversation", "from_seq"}}
	Recalls        = Table{Name: "recalls", Layer: LayerTraces, Holds: "The ids that a traced recall returned", Key: []string{"id"}}
	Facts          = Table{Name: "facts", Layer: LayerFacts, Holds: "Every version, with its terms and vector", Key: []string{"id"}}
	FactEmbeddings = Table{Name: "fact_embeddings", Layer: LayerIndex, Holds: "Full vectors of facts", Key: []string{"fact_id"}}
	Statements     = Table{Name: "statements", Layer: LayerEvidence, Holds: "When and where each fact was said", Key: []string{"fact_id", "id"}}
	Conflicts      = Table{Name: "conflicts", Layer: LayerEvidence, Holds: "Links between facts that disagree", Key: []string{"fact_id", "other_id"}}
	Decisions      = Table{Name: "decisions", Layer: LayerDecisions, Holds: "Verdicts and their reasons", Key: []string{"id"}}
	Tasks          = Table{Name: "tasks", Layer: LayerWorking, Holds: "Titles and steps", Key: []string{"id"}}
	Approvals      = Table{Name: "approvals", Layer: LayerWorking, Holds: "Actions and paused states", Key: []string{"id"}}
	Effects        = Table{Name: "effects", Layer: LayerWorking, Holds: "Keys and results", Key: []string{"name"}}
	StateEntries   = Table{Name: "state_entries", Layer: LayerWorking, Holds: "Keys and values", Key: []string{"conversation", "name"}}

	Documents        = Table{Name: "documents", Layer: LayerDocuments, Holds: "JSON values", Key: []string{"revision"}}
	DocumentPassages = Table{Name: "document_passages", Layer: LayerDocuments, Holds: "Their indexed text and vectors", Key: []string{"revision", "part"}}
	Threads          = Table{Name: "threads", Layer: LayerCheckpoints, Holds: "Thread names", Key: []string{"id"}}
	Checkpoints      = Table{Name: "checkpoints", Layer: LayerCheckpoints, Holds: "Bodies and metadata", Key: []string{"thread", "namespace", "id"}}
	CheckpointWrites = Table{Name: "checkpoint_writes", Layer: LayerCheckpoints, Holds: "Pending writes", Key: []string{"thread", "namespace", "checkpoint", "task_id", "idx"}}
	ChannelValues    = Table{Name: "channel_values", Layer: LayerCheckpoints, Holds: "Values of channels", Key: []string{"thread", "id"}}
	ChannelChunks    = Table{Name: "channel_chunks", Layer: LayerCheckpoints, Holds: "Shared parts of large values", Key: []string{"thread", "id"}}

	ErasedEvents = Table{Name: "erased_events", Layer: LayerRetries, Holds: "Hashes of erased events' ids", Key: []string{"conversation", "id_hash"}}
	RetryGuards  = Table{Name: "retry_guards", Layer: LayerRetries, Holds: "Hashes of events just erased, for an hour", Key: []string{"hash"}, Erasure: Kept}
	Purges       = Table{Name: "purges", Layer: LayerControl, Holds: "Numbers of conversations being purged", Key: []string{"conversation"}, Erasure: Kept}

	RestoredScopes = Table{Name: "restored_scopes", Layer: LayerControl, Holds: "The id of the archive that it was restored from", Key: []string{"generation"}, Erasure: Kept}

	// Requests keeps the hashes of request ids for good, so that a late retry stores nothing.
	Requests = Table{Name: "requests", Layer: LayerRetries, Holds: "Hashes of requests, and their replies", Key: []string{"id_hash"}, Erasure: Blanked, Blank: []string{"fingerprint", "reply", "expires_at"}}
)

// The tables that Citus or a role's rights treat apart.
var (
	ScopeRows      = Table{Name: "scopes", Layer: LayerControl, Holds: "Counters", Erasure: Tombstone}
	Policies       = Table{Name: "policies", Layer: LayerControl, Holds: "Each version of the write policy", Erasure: Global}
	SchemaVersions = Table{Name: "schema_versions", Layer: LayerControl, Holds: "Applied migrations", Erasure: Global}
)

// Inventory lists every table, and drives erasure, grants and distribution. A test holds it to the schema.
var Inventory = []Table{
	Conversations, JoinKeys, Events, Cuts, Passages, IndexImages, Summaries, Digests, Recalls,
	Facts, FactEmbeddings, Statements, Conflicts, Decisions,
	Tasks, Approvals, Effects, StateEntries,
	Documents, DocumentPassages, Threads, Checkpoints, CheckpointWrites, ChannelValues, ChannelChunks,
	Requests, ErasedEvents, RetryGuards, Purges,
	{Name: "erasures", Layer: LayerControl, Holds: "The ledger of erasures", Erasure: Global},
	RestoredScopes,
	{Name: "restores", Layer: LayerControl, Holds: "The ids of restores that are running", Erasure: Global},
	{Name: "scope_directory", Layer: LayerControl, Holds: "Names of users and spaces", Erasure: Unlisted},
	ScopeRows,
	{Name: "api_keys", Layer: LayerControl, Holds: "Keys' names, hashes and grants", Erasure: Global},
	{Name: "sessions", Layer: LayerControl, Holds: "Hashes of sign-ins", Erasure: Global},
	{Name: "audit_log", Layer: LayerControl, Holds: "Who did what, and when", Erasure: Global},
	Policies,
	{Name: "settings", Layer: LayerControl, Holds: "The embedding model's name", Erasure: Global},
	SchemaVersions,
}

func (t Table) keyList() string { return strings.Join(t.Key, ", ") }

// Delete removes the scope's rows that match clause, which continues "WHERE scope_id = ?".
func (t Table) Delete(ctx context.Context, tx Tx, scope ScopeID, clause string, args ...any) error {
	return tx.Exec(ctx, "DELETE FROM "+t.Name+" WHERE scope_id = ? "+clause, append([]any{scope}, args...)...)
}

// DeleteSome is Delete for up to limit rows, and counts them.
func (t Table) DeleteSome(ctx context.Context, tx Tx, scope ScopeID, limit int64, clause string, args ...any) (int64, error) {
	return t.changeSome(ctx, tx, "DELETE FROM "+t.Name, scope, limit, clause, args...)
}

func (t Table) changeSome(ctx context.Context, tx Tx, action string, scope ScopeID, limit int64, clause string, args ...any) (int64, error) {
	key := t.keyList()
	return tx.Affect(ctx, action+" WHERE scope_id = ? AND ("+key+") IN (SELECT "+key+" FROM "+t.Name+" WHERE scope_id = ? "+clause+" LIMIT ?)",
		slices.Concat([]any{scope, scope}, args, []any{limit})...)
}

// unblanked is a clause for the rows that have something in their Blank columns.
func (t Table) unblanked() string {
	return "AND (" + strings.Join(t.Blank, " IS NOT NULL OR ") + " IS NOT NULL)"
}

// Purge erases up to limit of the scope's rows, and reports whether there may be more.
func Purge(ctx context.Context, tx Tx, scope ScopeID, limit int64) (more bool, err error) {
	for _, table := range Inventory {
		var erased int64
		switch table.Erasure {
		case Purged:
			erased, err = table.DeleteSome(ctx, tx, scope, limit, "")
		case Blanked:
			erased, err = table.changeSome(ctx, tx, "UPDATE "+table.Name+" SET "+strings.Join(table.Blank, " = NULL, ")+" = NULL", scope, limit, table.unblanked())
		default:
		}
		if limit -= erased; err != nil || limit == 0 {
			return true, err
		}
	}
	return false, nil
}
