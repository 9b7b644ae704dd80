package episodic

import (
	"context"
	"time"

	"github.com/carryover-memory/carryover/internal/store"
)

// What ties conversations and recalls to other systems' records. The look-ups span scopes, as the backlog's do.

type joinKey struct {
	key          string
	conversation int64
}

var joinKeys = store.Rows[joinKey]{
	Table:   store.JoinKeys,
	Columns: "join_key, conversation",
	Fields:  func(k *joinKey) []any { return []any{&k.key, &k.conversation} },
}

// AddJoinKeys lets a conversation be found by each of the keys that is not empty.
func AddJoinKeys(ctx context.Context, tx store.Tx, scope store.ScopeID, conversation int64, keys ...string) error {
	var rows []joinKey
	for _, key := range keys {
		if key != "" {
			rows = append(rows, joinKey{key, conversation})
		}
	}
	return joinKeys.Save(ctx, tx, scope, rows...)
}

// Joined is a conversation that has a join key.
type Joined struct {
	Ref
	User string
}

// FindJoined finds the conversations that have a join key.
func FindJoined(ctx context.Context, tx store.Tx, among Selection, key string, after Ref, limit int) ([]Joined, error) {
	f := among.filter()
	f.Then("AND join_key = ? AND (scope_id, conversation) > (?, ?) ORDER BY scope_id, conversation LIMIT ?", key, after.Scope, after.Conversation, limit)
	return store.Query(ctx, tx, func(j *Joined) []any { return append(j.fields(), &j.User) },
		"SELECT scope_id, conversation, owner FROM join_keys"+directory+f.Clause, f.Args...)
}

// Recall records the ids that one recall returned.
type Recall struct {
	ID                    int64
	TraceID, Conversation string
	Items                 []RecalledID
	Time, ExpiresAt       time.Time
}

// RecalledID names a fact or a turn.
type RecalledID struct {
	Fact         string `json:"fact,omitzero"`
	Space        string `json:"space,omitzero"`
	Conversation string `json:"conversation,omitzero"`
	Event        string `json:"event,omitzero"`
}

var recalls = store.Rows[Recall]{
	Table:   store.Recalls,
	Columns: "id, trace_id, conversation, items, recalled_at, expires_at",
	Fields: func(r *Recall) []any {
		return []any{&r.ID, &r.TraceID, &r.Conversation, store.JSON(&r.Items), store.Time(&r.Time), store.Time(&r.ExpiresAt)}
	},
}

// InsertRecall records a recall.
func InsertRecall(ctx context.Context, tx store.Tx, scope store.ScopeID, recall Recall) error {
	return recalls.Insert(ctx, tx, scope, recall)
}

// ListedRecall is a recall and whose it was.
type ListedRecall struct {
	Scope store.ScopeID
	User  string // empty for a recall from spaces alone
	Recall
}

// ListRecalls lists the unexpired recalls of a trace, each scope's oldest first.
func ListRecalls(ctx context.Context, tx store.Tx, among Selection, traceID string, afterScope store.ScopeID, afterID int64, now time.Time, limit int) ([]ListedRecall, error) {
	f := among.filter()
	f.Then("AND trace_id = ? AND expires_at > ? AND (scope_id, id) > (?, ?) ORDER BY scope_id, id LIMIT ?", traceID, store.Time(&now), afterScope, afterID, limit)
	return store.Query(ctx, tx, func(r *ListedRecall) []any { return append([]any{&r.Scope, &r.User}, recalls.Fields(&r.Recall)...) },
		"SELECT scope_id, owner, "+recalls.Columns+" FROM recalls"+directory+f.Clause, f.Args...)
}
