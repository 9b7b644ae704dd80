package archive

import (
	"math"
	"slices"

	"github.com/carryover-memory/carryover/internal/checkpoint"
	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/control"
	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/memory"
)

// Contents lists the kinds that belong to the scope before them. A test holds them to store.Inventory and to the schema.
var Contents = []*Kind{
	Conversation, Event, Summary, Fact, Statement, Conflict, Decision,
	stateEntry, task, approval, effect, documentKind,
	thread, checkpointKind, checkpointWrite, channelValue, channelChunk,
	joinKey, cut, Digest, recall, Request, erasedEvent, retryGuard,
	Passage, FactVector, DocumentPassage,
}

// Kinds lists every kind, in the order of an archive.
var Kinds = slices.Concat([]*Kind{Policy, Scope}, Contents, []*Kind{Erasure})

// The kinds that belong to the tenant.
var (
	Policy = &Kind{Type: "policy", Table: store.Table{Name: "policies"}, Derived: []string{"extractor", "retention"}, fields: []field{
		f("version", ordinal), f("created_at", moment), f("actor", text), f("yaml", text),
	}}
	Scope = &Kind{Type: "scope", Table: store.Table{Name: "scope_directory"}, fields: []field{
		f("kind", oneOf(control.UserScope, control.SpaceScope)), f("name", name.needed()), f("generation", count), f("last_id", count),
	}}
	Erasure = &Kind{Type: "erasure", Table: store.Table{Name: "erasures"}, check: checkErasure, fields: []field{
		f("id", name.needed()), f("erased_at", moment),
		f("kind", oneOf(control.ErasedFact, control.ErasedEvents, control.ErasedConversation, control.ErasedUser, control.ErasedSpace, control.ErasedTenant)),
		f("scope_id", data).as("scope"), f("targets", list),
	}}
)

// The kinds of episodic memory.
var (
	Conversation = &Kind{
		Type: "conversation", Table: store.Conversations, check: checkConversation,
		Derived: []string{"embedded_seq", "embed_due_at", "digest_due_at", "lease_id", "lease_to_seq", "attempts"},
		fields: []field{
			f("id", serial), f("name", id.needed()), f("title", text), f("agent", text),
			f("history", oneOf(memory.HeldByService, memory.HeldByCaller, memory.HeldByProvider, memory.HeldByNobody)),
			f("keep_copy", flag), f("standalone", flag), f("parent", id), f("parent_call", text), f("forked_from", id), f("forked_at_seq", count),
			f("handle", structured[memory.Handle]()), f("imported_from", text),
			f("created_at", moment), f("active_at", moment), f("opened_at", optionalTime), f("ran_at", moment), f("closed_at", optionalTime),
			f("last_seq", count), f("digested_seq", count), f("last_error", text), f("input_tokens", count), f("output_tokens", count),
		},
	}
	Event = &Kind{Type: "event", Table: store.Events, fields: []field{
		f("conversation", serial), f("seq", ordinal), f("role", oneOf(memory.RoleUser, memory.RoleAssistant, memory.RoleSystem, memory.RoleTool)),
		f("speaker", text), f("text", text), f("said_at", moment), f("utc_offset", between(-day-3600, day+3600)), f("received_at", moment),
		f("id", id), f("origin", serial), f("standing", oneOf(episodic.Live, episodic.Hidden, episodic.Discarded)), f("importance", share),
		f("call_ids", list), f("reasoning", flag), f("tags", list), f("metadata", jsonText), f("payload_format", text), f("payload", optionalData),
	}}
	Summary = &Kind{Type: "summary", Table: store.Summaries, fields: []field{
		f("conversation", serial), f("from_seq", count), f("to_seq", count), f("text", text), f("compaction", flag),
		f("origin", id), f("actor", text), f("manifest", manifest), f("updated_at", moment),
	}}
	Digest = &Kind{Type: "digest", Table: store.Digests, fields: []field{
		f("conversation", serial), f("from_seq", ordinal), f("to_seq", count),
		f("status", oneOf(episodic.DigestStored, episodic.DigestNothingToStore, episodic.DigestFailed, episodic.DigestCancelled)),
		f("extractor", id), f("attempts", anyInt), f("error", text), f("input_tokens", count), f("output_tokens", count), f("ended_at", moment),
	}}
	Passage = &Kind{
		Type: "passage", Table: store.Passages,
		Derived: []string{"entry", "revision"},
		fields: []field{
			f("conversation", serial), f("seq", ordinal), f("part", smallInt), f("span_start", smallInt), f("span_end", smallInt),
			f("model", text), f("vector", optionalData),
		},
	}
	joinKey = &Kind{Type: "join_key", Table: store.JoinKeys, fields: []field{f("conversation", serial), f("join_key", id.needed()).as("key")}}
	cut     = &Kind{Type: "cut", Table: store.Cuts, fields: []field{f("conversation", serial), f("seq", ordinal), f("from_seq", count)}}
	recall  = &Kind{Type: "recall", Table: store.Recalls, fields: []field{
		f("id", serial), f("trace_id", id), f("conversation", id), f("items", structured[[]episodic.RecalledID]()),
		f("recalled_at", moment), f("expires_at", moment),
	}}
)

// The kinds of semantic memory.
var (
	Fact = &Kind{Type: "fact", Table: store.Facts, Derived: []string{"fingerprint", "revision", "terms", "model", "vector"}, fields: []field{
		f("id", id.needed()), f("text", text.needed()),
		f("status", oneOf(memory.StatusCurrent, memory.StatusSuperseded, memory.StatusRetracted, memory.StatusExpired, memory.StatusHeld, memory.StatusDeclined)),
		f("kind", oneOf(memory.KindProfile, memory.KindPreference, memory.KindInstruction, memory.KindDecision, memory.KindKnowledge)),
		f("subject", text), f("attribute", id).as("key"), f("data", jsonText), f("tags", list), f("importance", share), f("sensitivity", text),
		f("source", source), f("pinned", flag), f("lineage", id.needed()), f("manifest", manifest),
		f("valid_from", optionalTime), f("valid_to", optionalTime), f("stated_at", moment), f("recorded_at", moment), f("changed_at", moment),
		f("expires_at", optionalTime),
	}}
	Statement = &Kind{Type: "statement", Table: store.Statements, fields: slices.Concat([]field{
		f("id", serial), f("fact_id", id.needed()), f("ends", oneOf("", memory.StatusSuperseded, memory.StatusRetracted, memory.StatusExpired)),
		f("source", source), f("stated_at", moment), f("recorded_at", moment),
	}, evidence)}
	Conflict = &Kind{Type: "conflict", Table: store.Conflicts, fields: []field{f("fact_id", id.needed()), f("other_id", id.needed())}}
	Decision = &Kind{Type: "decision", Table: store.Decisions, fields: slices.Concat([]field{
		f("id", serial), f("decided_at", moment), f("outcome", id.needed()), f("rule", text), f("reason", text), f("origin", id), f("actor", text),
		f("policy_version", count), f("fact_id", id), f("related", list),
	}, evidence)}
	FactVector = &Kind{Type: "fact_vector", Table: store.FactEmbeddings, fields: []field{
		f("fact_id", id.needed()), f("model", text), f("embedding", floats.needed()).as("vector"),
	}}
)

// The kinds of working memory.
var (
	stateEntry = &Kind{Type: "state", Table: store.StateEntries, fields: []field{
		f("conversation", id), f("name", id).as("key"), f("value", textBytes), f("revision", serial), f("manifest", manifest),
		f("updated_at", moment), f("expires_at", optionalTime),
	}}
	task = &Kind{Type: "task", Table: store.Tasks, fields: []field{
		f("id", id.needed()), f("title", text), f("steps", structured[[]memory.Step]()),
		f("status", oneOf(memory.TaskOpen, memory.TaskDone, memory.TaskAbandoned)), f("conversation", id),
		f("ordinal", serial), f("revision", serial), f("created_at", moment), f("updated_at", moment),
	}}
	approval = &Kind{Type: "approval", Table: store.Approvals, fields: []field{
		f("id", id.needed()), f("action", text),
		f("status", oneOf(memory.ApprovalPending, memory.ApprovalGranted, memory.ApprovalDenied, memory.ApprovalClaimed, memory.ApprovalVoid)),
		f("reason", text), f("conversation", id), f("at_seq", count), f("ordinal", serial), f("policy_version", text), f("rights_hash", text),
		f("decided_by", text), f("deciding_key", text), f("denial_claimed", flag), f("created_at", moment), f("void_at", optionalTime), f("state", optionalData),
	}}
	effect = &Kind{Type: "effect", Table: store.Effects, fields: []field{
		f("name", id.needed()).as("key"), f("status", oneOf(memory.EffectStarted, memory.EffectDone)), f("result", textBytes),
		f("conversation", id), f("ordinal", serial), f("begun_at", moment), f("completed_at", optionalTime),
	}}
	documentKind = &Kind{Type: "document", Table: store.Documents, fields: []field{
		f("namespace", namespace), f("name", id).as("key"), f("value", jsonBytes.needed()), f("revision", serial),
		f("created_at", moment), f("updated_at", moment), f("expires_at", optionalTime), f("sliding_ttl", between(0, math.MaxInt64)),
	}}
	DocumentPassage = &Kind{Type: "document_passage", Table: store.DocumentPassages, Derived: []string{"terms"}, fields: []field{
		f("revision", serial), f("part", smallInt), f("text", text), f("model", text), f("embedding", floats).as("vector"),
	}}

	thread = &Kind{Type: "thread", Table: store.Threads, fields: []field{f("id", serial), f("name", id.needed()), f("expires_at", optionalTime)}}

	checkpointKind = &Kind{Type: "checkpoint", Table: store.Checkpoints, fields: []field{
		f("thread", serial), f("namespace", id), f("id", id), f("parent", id), f("hidden", flag), f("run_id", id),
		f("versions", structured[map[string]string]()), f("inlined", inlineValues).as("values"), f("delta_channels", list),
		f("metadata", jsonBytes), f("body_type", text), f("body", optionalData),
	}}
	checkpointWrite = &Kind{Type: "checkpoint_write", Table: store.CheckpointWrites, check: checkCutValue, fields: slices.Concat([]field{
		f("thread", serial), f("namespace", id), f("checkpoint", id), f("task_id", id), f("idx", anyInt).as("index"),
		f("task_path", textBytes), f("channel", id),
	}, cutValue)}
	channelValue = &Kind{Type: "channel_value", Table: store.ChannelValues, check: checkCutValue, fields: slices.Concat([]field{
		f("thread", serial), f("id", id.needed()),
	}, cutValue)}
	channelChunk = &Kind{Type: "channel_chunk", Table: store.ChannelChunks, fields: []field{
		f("thread", serial), f("id", serial), f("hash", id.needed()), f("data", data.needed()),
	}}
)

// The kinds that keep retries harmless.
var (
	Request = &Kind{Type: "request", Table: store.Requests, Derived: []string{"generation"}, fields: []field{
		f("id_hash", digest.needed()), f("fingerprint", digest), f("reply", optionalJSON), f("expires_at", optionalTime),
	}}
	erasedEvent = &Kind{Type: "erased_event", Table: store.ErasedEvents, fields: []field{f("conversation", serial), f("id_hash", id.needed())}}
	retryGuard  = &Kind{Type: "retry_guard", Table: store.RetryGuards, fields: []field{f("hash", id.needed()), f("expires_at", moment)}}
)

const day = 24 * 60 * 60

var (
	list     = structured[[]string]()
	manifest = structured[memory.Manifest]()
	source   = oneOf(memory.SourceAdmin, memory.SourceUser, memory.SourceAgent, memory.SourceTool)

	evidence = []field{f("conversation", id), f("event_id", id), f("seq", count), f("span_start", smallInt), f("span_end", smallInt)}
	cutValue = []field{f("type", text).as("value_type"), f("size", smallInt), f("chunks", structured[checkpoint.Runs]()), f("data", optionalData)}
)
