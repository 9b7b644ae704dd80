// Package episodic stores conversations: their events, the passages that index
// them, their summaries, and how far each has been embedded and digested.
package episodic

import (
	"context"
	"strings"
	"time"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/memory"
)

// Conversation is the head of a log. Pending work is whatever lies between its marks and LastSeq.
type Conversation struct {
	ID    int64 // never reused within the scope
	Name  string
	Title string
	memory.Declaration
	ForkedFrom   string
	ForkedAtSeq  int64
	Handle       memory.Handle
	ImportedFrom string // the file, which an erasure cannot reach
	LastSeq      int64

	CreatedAt time.Time
	ActiveAt  time.Time // when it was last opened or appended to
	OpenedAt  time.Time
	RanAt     time.Time // the agent is taken to know the facts as they stood then
	ClosedAt  time.Time

	EmbeddedSeq int64
	EmbedDue    time.Time // nobody else starts embedding before this

	DigestedSeq int64
	DigestDue   time.Time // when the lease runs out, or the next attempt may start
	Effort
}

// Effort is what has gone into the range after DigestedSeq.
type Effort struct {
	LeaseID                   string // empty when nobody holds the range
	LeaseToSeq                int64
	Attempts                  int
	LastError                 string
	InputTokens, OutputTokens int64
}

// VoidLease ends a lease without counting it as an attempt.
func (c *Conversation) VoidLease(now time.Time) {
	c.LeaseID, c.DigestDue = "", now
	c.Attempts--
}

var conversations = store.Rows[Conversation]{
	Table: store.Conversations,
	Columns: `id, name, title, agent, history, keep_copy, standalone, parent, parent_call, forked_from, forked_at_seq, handle, imported_from,
		last_seq, created_at, active_at, opened_at, ran_at, closed_at, embedded_seq, embed_due_at, digested_seq, digest_due_at,
		lease_id, lease_to_seq, attempts, last_error, input_tokens, output_tokens`,
	Fields: func(c *Conversation) []any {
		return []any{
			&c.ID, &c.Name, &c.Title, &c.Agent, &c.History, &c.KeepCopy, &c.Standalone, &c.Parent, &c.ParentCallID,
			&c.ForkedFrom, &c.ForkedAtSeq, store.JSON(&c.Handle), &c.ImportedFrom, &c.LastSeq,
			store.Time(&c.CreatedAt), store.Time(&c.ActiveAt), store.Time(&c.OpenedAt), store.Time(&c.RanAt), store.Time(&c.ClosedAt),
			&c.EmbeddedSeq, store.Time(&c.EmbedDue), &c.DigestedSeq, store.Time(&c.DigestDue),
			&c.LeaseID, &c.LeaseToSeq, &c.Attempts, &c.LastError, &c.InputTokens, &c.OutputTokens,
		}
	},
}

// ConversationNamed finds a conversation by the caller's name for it.
func ConversationNamed(ctx context.Context, tx store.Tx, scope store.ScopeID, name string) (Conversation, bool, error) {
	return conversations.Find(ctx, tx, scope, "AND name = ?"+tx.ForUpdate(), name)
}

// GetConversation finds a conversation by its id.
func GetConversation(ctx context.Context, tx store.Tx, scope store.ScopeID, id int64) (Conversation, bool, error) {
	return conversations.Find(ctx, tx, scope, "AND id = ?"+tx.ForUpdate(), id)
}

// titled reads a conversation that has no title with the first words that its user said. They are not stored twice, so forgetting reaches them.
var titled = store.Rows[Conversation]{
	Table: store.Conversations,
	Columns: strings.Replace(conversations.Columns, "title", `COALESCE(NULLIF(title, ''), (SELECT substr(text, 1, 80) FROM events e
		WHERE e.scope_id = :scope AND e.conversation = conversations.id AND role = 'user' AND `+live+` ORDER BY seq LIMIT 1), '')`, 1),
	Fields: conversations.Fields,
}

// Describe reads a conversation to be shown, not to be saved.
func Describe(ctx context.Context, tx store.Tx, scope store.ScopeID, id int64) (Conversation, bool, error) {
	return titled.Find(ctx, tx, scope, "AND id = ?", id)
}

// ConversationListing selects conversations. Its zero value selects all but subagents'.
type ConversationListing struct {
	Agent, Parent string
	OpenOnly      bool
	BeforeID      int64
}

// ListConversations lists conversations to be shown, the last created first.
func ListConversations(ctx context.Context, tx store.Tx, scope store.ScopeID, listing ConversationListing, limit int) ([]Conversation, error) {
	var f store.Filter
	f.And(listing.Agent != "", "agent = ?", listing.Agent)
	f.And(listing.OpenOnly, "closed_at IS NULL")
	f.And(listing.BeforeID > 0, "id < ?", listing.BeforeID)
	f.Then("AND parent = ? ORDER BY id DESC LIMIT ?", listing.Parent, limit)
	return titled.Select(ctx, tx, scope, f.Clause, f.Args...)
}

// OpenChildren reads the open conversations of a conversation's subagents.
func OpenChildren(ctx context.Context, tx store.Tx, scope store.ScopeID, parent string) ([]Conversation, error) {
	return conversations.Select(ctx, tx, scope, "AND parent = ? AND closed_at IS NULL", parent)
}

// WithTitles reads the conversations that were given a title.
func WithTitles(ctx context.Context, tx store.Tx, scope store.ScopeID) ([]Conversation, error) {
	return conversations.Select(ctx, tx, scope, "AND title <> ''")
}

// LatestConversation finds the most recently active conversation that can be continued, of one agent if it is set.
func LatestConversation(ctx context.Context, tx store.Tx, scope store.ScopeID, agent string) (Conversation, bool, error) {
	var f store.Filter
	f.And(agent != "", "agent = ?", agent)
	f.Then("AND closed_at IS NULL AND parent = '' AND history <> ? AND NOT ("+importedRecords+") ORDER BY active_at DESC, id DESC LIMIT 1"+tx.ForUpdate(),
		memory.HeldByNobody)
	return conversations.Find(ctx, tx, scope, f.Clause, f.Args...)
}

// SaveConversation creates or updates a conversation.
func SaveConversation(ctx context.Context, tx store.Tx, scope store.ScopeID, c Conversation) error {
	return conversations.Save(ctx, tx, scope, c)
}

// VoidLeases is VoidLease for every lease in the scope.
func VoidLeases(ctx context.Context, tx store.Tx, scope store.ScopeID, now time.Time) error {
	return tx.Exec(ctx, `UPDATE conversations SET lease_id = '', attempts = attempts - 1, digest_due_at = ?
		WHERE scope_id = ? AND digested_seq < last_seq AND lease_id <> ''`, store.Time(&now), scope)
}

// QueuePendingEvents counts the scope's events that await their digest or, if embedding is asked about, their vectors.
func QueuePendingEvents(b *store.Batch, scope store.ScopeID, embedding bool, count *int64) {
	var query store.Filter
	query.Then("SELECT (SELECT COALESCE(SUM(last_seq - digested_seq), 0) FROM conversations WHERE scope_id = ? AND digested_seq < last_seq)", scope)
	if embedding {
		query.Then(`+ (SELECT COALESCE(SUM(digested_seq - embedded_seq), 0) FROM conversations
			WHERE scope_id = ? AND embedded_seq < last_seq AND embedded_seq < digested_seq)`, scope)
	}
	b.Scan([]any{count}, func() error { return nil }, query.Clause, query.Args...)
}

// nameOf is a column that holds the name of the conversation whose id is in another.
func nameOf(table store.Table, column string) string {
	return "(SELECT name FROM conversations c WHERE c.scope_id = :scope AND c.id = " + table.Name + "." + column + ")"
}
