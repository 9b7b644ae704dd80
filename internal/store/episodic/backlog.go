package episodic

import (
	"context"

	"github.com/carryover-memory/carryover/internal/store"
)

// The reads in this file span scopes. They go through the scope directory, so an erased user drops out at once.

// Ref locates a conversation among all scopes.
type Ref struct {
	Scope        store.ScopeID
	Conversation int64
	Tenant       string // set only where it was found to be due
}

// Selection picks scopes by who owns them.
type Selection struct {
	Tenants []string
	Except  bool   // every tenant but those
	User    string // only this user, if set
}

func (s Selection) filter() store.Filter {
	var f store.Filter
	f.And(!s.Except, "tenant IN ?", s.Tenants)
	f.And(s.Except, "NOT (tenant IN ?)", s.Tenants)
	f.And(s.User != "", "scope_kind = 'user' AND scope_name = ?", s.User) // no index has the owner
	return f
}

const directory = ` JOIN (SELECT scope_id, tenant, kind AS scope_kind, name AS scope_name, CASE kind WHEN 'user' THEN name ELSE '' END AS owner
	FROM scope_directory) d USING (scope_id) WHERE TRUE`

// digestedIn is the name of a digest's conversation.
const digestedIn = "(SELECT name FROM conversations c WHERE c.scope_id = digests.scope_id AND c.id = digests.conversation)"

func (r *Ref) fields() []any { return []any{&r.Scope, &r.Conversation} }

// WithParkedRanges finds the conversations, of one name if it is set, that have ranges to replay.
func WithParkedRanges(ctx context.Context, tx store.Tx, among Selection, name string) ([]Ref, error) {
	f := among.filter()
	f.And(name != "", digestedIn+" = ?", name)
	return store.Query(ctx, tx, (*Ref).fields, "SELECT DISTINCT scope_id, conversation FROM digests"+directory+" AND "+parked+f.Clause, f.Args...)
}

// Waiting is a conversation in the backlog.
type Waiting struct {
	Scope store.ScopeID
	User  string
	Conversation
}

// ListBacklog lists the conversations that await a digest.
func ListBacklog(ctx context.Context, tx store.Tx, among Selection, after Ref, limit int) ([]Waiting, error) {
	f := among.filter()
	f.Then("AND digested_seq < last_seq AND (scope_id, id) > (?, ?) ORDER BY scope_id, id LIMIT ?", after.Scope, after.Conversation, limit)
	return store.Query(ctx, tx, func(w *Waiting) []any {
		return append([]any{&w.Scope, &w.User}, conversations.Fields(&w.Conversation)...)
	},
		"SELECT scope_id, owner, "+conversations.Columns+" FROM conversations c"+directory+f.Clause, f.Args...)
}

// ListedDigest is a digest with the names of where it belongs.
type ListedDigest struct {
	Scope                  store.ScopeID
	User, ConversationName string
	Digest
}

// ListDigests lists ended digests, in one status if it is set.
func ListDigests(ctx context.Context, tx store.Tx, among Selection, status DigestStatus, after Ref, afterSeq int64, limit int) ([]ListedDigest, error) {
	f := among.filter()
	f.And(status != "", "status = ?", status)
	f.Then("AND (scope_id, conversation, from_seq) > (?, ?, ?) ORDER BY scope_id, conversation, from_seq LIMIT ?",
		after.Scope, after.Conversation, afterSeq, limit)
	return store.Query(ctx, tx, func(d *ListedDigest) []any {
		return append([]any{&d.Scope, &d.User, &d.ConversationName}, digests.Fields(&d.Digest)...)
	}, "SELECT scope_id, owner, "+digestedIn+", "+digests.Columns+" FROM digests"+directory+f.Clause, f.Args...)
}

// Totals counts a tenant's episodic memory.
type Totals struct {
	Conversations, Events     int64
	Unembedded, Undigested    int64
	FailedDigests             int64
	InputTokens, OutputTokens int64
}

// Total counts what a tenant holds.
func Total(ctx context.Context, tx store.Tx, tenant string) (t Totals, err error) {
	var unfinishedInput, unfinishedOutput int64
	if _, err := tx.Row(ctx, []any{&t.Conversations, &t.Unembedded, &t.Undigested, &unfinishedInput, &unfinishedOutput},
		`SELECT COUNT(*), COALESCE(SUM(last_seq - embedded_seq), 0), COALESCE(SUM(last_seq - digested_seq), 0),
		COALESCE(SUM(input_tokens), 0), COALESCE(SUM(output_tokens), 0) FROM conversations`+directory+" AND tenant = ?", tenant); err != nil {
		return t, err
	}
	if t.Events, err = countEvents(ctx, tx, tenant); err != nil {
		return t, err
	}
	_, err = tx.Row(ctx, []any{&t.FailedDigests, &t.InputTokens, &t.OutputTokens},
		`SELECT COUNT(*) FILTER (WHERE status = 'failed'), COALESCE(SUM(input_tokens), 0), COALESCE(SUM(output_tokens), 0)
		FROM digests`+directory+" AND tenant = ?", tenant)
	t.InputTokens += unfinishedInput
	t.OutputTokens += unfinishedOutput
	return t, err
}
