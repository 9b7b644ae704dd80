package episodic

import (
	"context"

	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/memory"
)

// Summary is a stored summary.
type Summary struct {
	memory.Summary
	ConversationID int64
}

var (
	summaries = store.Rows[Summary]{
		Table:   store.Summaries,
		Columns: "conversation, from_seq, to_seq, text, origin, actor, updated_at",
		Fields: func(s *Summary) []any {
			return []any{&s.ConversationID, &s.FromSeq, &s.ToSeq, &s.Text, &s.Origin, &s.Actor, store.Time(&s.UpdatedAt)}
		},
	}
	namedSummaries = store.Rows[Summary]{
		Table:   store.Summaries,
		Columns: summaries.Columns + ", " + nameOfConversation(store.Summaries),
		Fields:  func(s *Summary) []any { return append(summaries.Fields(s), &s.Conversation) },
	}
)

// SaveSummary adds a summary, or replaces the one that starts at the same event.
func SaveSummary(ctx context.Context, tx store.Tx, scope store.ScopeID, summary Summary) error {
	return summaries.Save(ctx, tx, scope, summary)
}

// SummaryUpTo finds the last summary that starts at or before a position.
func SummaryUpTo(ctx context.Context, tx store.Tx, scope store.ScopeID, at Position) (Summary, bool, error) {
	return namedSummaries.Find(ctx, tx, scope, "AND conversation = ? AND from_seq <= ? ORDER BY from_seq DESC LIMIT 1", at.Conversation, at.Seq)
}

// SummariesAfter lists the summaries that start after a position and have something to say.
func SummariesAfter(ctx context.Context, tx store.Tx, scope store.ScopeID, after Position, limit int) ([]Summary, error) {
	return namedSummaries.Select(ctx, tx, scope, "AND conversation = ? AND from_seq > ? AND text <> '' ORDER BY from_seq LIMIT ?",
		after.Conversation, after.Seq, limit)
}

// EachSummary streams all of a scope's summaries. fn must not use tx.
func EachSummary(ctx context.Context, tx store.Tx, scope store.ScopeID, fn func(Summary) error) error {
	return namedSummaries.Each(ctx, tx, scope, fn, "")
}
