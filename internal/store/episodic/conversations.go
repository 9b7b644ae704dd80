// Package episodic stores conversations: their events, the passages that index
// them, their summaries, and how far each has been embedded and digested.
package episodic

import (
	"context"
	"time"

	"github.com/carryover-memory/carryover/internal/store"
)

// Conversation is the head of a log. Pending work is whatever lies between its marks and LastSeq.
type Conversation struct {
	ID        int64 // never reused within the scope
	Name      string
	LastSeq   int64
	CreatedAt time.Time
	UpdatedAt time.Time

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

var conversations = store.Rows[Conversation]{
	Table: store.Conversations,
	Columns: `id, name, last_seq, created_at, updated_at, embedded_seq, embed_due, digested_seq, digest_due,
		lease_id, lease_to_seq, attempts, last_error, input_tokens, output_tokens`,
	Fields: func(c *Conversation) []any {
		return []any{
			&c.ID, &c.Name, &c.LastSeq, store.Time(&c.CreatedAt), store.Time(&c.UpdatedAt),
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

// SaveConversation creates or updates a conversation.
func SaveConversation(ctx context.Context, tx store.Tx, scope store.ScopeID, c Conversation) error {
	return conversations.Save(ctx, tx, scope, c)
}

// VoidLeases ends every lease in the scope, without counting it as an attempt.
func VoidLeases(ctx context.Context, tx store.Tx, scope store.ScopeID, now time.Time) error {
	return tx.Exec(ctx, `UPDATE conversations SET lease_id = '', attempts = attempts - 1, digest_due = ?
		WHERE scope_id = ? AND digested_seq < last_seq AND lease_id <> ''`, store.Time(&now), scope)
}

// PendingEvents counts the scope's events that await their digest or, if embedding is asked about, their vectors.
func PendingEvents(ctx context.Context, tx store.Tx, scope store.ScopeID, embedding bool) (count int64, err error) {
	var query store.Filter
	query.Then("SELECT (SELECT COALESCE(SUM(last_seq - digested_seq), 0) FROM conversations WHERE scope_id = ? AND digested_seq < last_seq)", scope)
	if embedding {
		query.Then(`+ (SELECT COALESCE(SUM(digested_seq - embedded_seq), 0) FROM conversations
			WHERE scope_id = ? AND embedded_seq < last_seq AND embedded_seq < digested_seq)`, scope)
	}
	_, err = tx.Row(ctx, []any{&count}, query.Clause, query.Args...)
	return count, err
}

// nameOfConversation is a column that holds the name of a row's conversation.
func nameOfConversation(table store.Table) string {
	return "(SELECT name FROM conversations c WHERE c.scope_id = " + table.Name + ".scope_id AND c.id = " + table.Name + ".conversation)"
}
