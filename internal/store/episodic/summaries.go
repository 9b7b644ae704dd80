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
	Compaction     bool // it stands in for its events in windows. A conversation has one at most, from its first event.
}

var (
	summaries = store.Rows[Summary]{
		Table:   store.Summaries,
		Columns: "conversation, compaction, from_seq, to_seq, text, origin, actor, manifest, updated_at",
		Fields: func(s *Summary) []any {
			return []any{
				&s.ConversationID, &s.Compaction, &s.FromSeq, &s.ToSeq, &s.Text, &s.Origin, &s.Actor, store.JSON(&s.Manifest), store.Time(&s.UpdatedAt),
			}
		},
	}
	namedSummaries = store.Rows[Summary]{
		Table:   store.Summaries,
		Columns: summaries.Columns + ", " + nameOf(store.Summaries, "conversation"),
		Fields:  func(s *Summary) []any { return append(summaries.Fields(s), &s.Conversation) },
	}
)

// SaveSummary adds a summary, or replaces the one that starts at the same event.
func SaveSummary(ctx context.Context, tx store.Tx, scope store.ScopeID, summary Summary) error {
	return summaries.Save(ctx, tx, scope, summary)
}

// SummaryUpTo finds the last digest's summary that starts at or before a position.
func SummaryUpTo(ctx context.Context, tx store.Tx, scope store.ScopeID, at Position) (Summary, bool, error) {
	return namedSummaries.Find(ctx, tx, scope, "AND conversation = ? AND compaction = FALSE AND from_seq <= ? ORDER BY from_seq DESC LIMIT 1", at.Conversation, at.Seq)
}

// SummariesAfter lists the digests' summaries that start after a position and have something to say.
func SummariesAfter(ctx context.Context, tx store.Tx, scope store.ScopeID, after Position, limit int) ([]Summary, error) {
	return namedSummaries.Select(ctx, tx, scope, "AND conversation = ? AND compaction = FALSE AND from_seq > ? AND text <> '' ORDER BY from_seq LIMIT ?",
		after.Conversation, after.Seq, limit)
}

// SummariesBetween lists the digests' summaries that end after one sequence and start before another, newest first.
func SummariesBetween(ctx context.Context, tx store.Tx, scope store.ScopeID, conversation, after, before int64, limit int) ([]Summary, error) {
	return namedSummaries.Select(ctx, tx, scope,
		"AND conversation = ? AND compaction = FALSE AND to_seq > ? AND from_seq < ? AND text <> '' ORDER BY from_seq DESC LIMIT ?", conversation, after, before, limit)
}

// Compaction finds a conversation's compaction.
func Compaction(ctx context.Context, tx store.Tx, scope store.ScopeID, conversation int64) (Summary, bool, error) {
	return namedSummaries.Find(ctx, tx, scope, "AND conversation = ? AND compaction = TRUE", conversation)
}

// DeleteCompaction removes a conversation's compaction if it covers a position or any after it.
func DeleteCompaction(ctx context.Context, tx store.Tx, scope store.ScopeID, from Position) error {
	return store.Summaries.Delete(ctx, tx, scope, "AND conversation = ? AND compaction = TRUE AND to_seq >= ?", from.Conversation, from.Seq)
}

// DeleteSummaries removes the summaries that start at a position or after it.
func DeleteSummaries(ctx context.Context, tx store.Tx, scope store.ScopeID, from Position) error {
	return store.Summaries.Delete(ctx, tx, scope, "AND conversation = ? AND from_seq >= ?", from.Conversation, from.Seq)
}

// EachSummary streams all of a scope's summaries. fn must not use tx.
func EachSummary(ctx context.Context, tx store.Tx, scope store.ScopeID, fn func(Summary) error) error {
	return namedSummaries.Each(ctx, tx, scope, fn, "")
}
