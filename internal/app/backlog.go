package app

import (
	"cmp"
	"context"

	"github.com/carryover-memory/carryover/internal/store/control"
	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/memory"
)

// ListBacklog lists the conversations that await a digest, of one user if it is set.
func (a *App) ListBacklog(ctx context.Context, user string, page Page) (Listed[episodic.Waiting], error) {
	_, among, err := authorizeUsers(ctx, mayInspect, user)
	if err != nil {
		return Listed[episodic.Waiting]{}, err
	}
	return list[episodic.Waiting]{
		query: []any{"backlog", among},
		fetch: func(after cursor, limit int) ([]episodic.Waiting, error) {
			return episodic.ListBacklog(ctx, a.db.Direct(), among, episodic.Ref{Scope: after.Scope, Conversation: after.Number}, limit)
		},
		mark: func(w episodic.Waiting) cursor { return cursor{Scope: w.Scope, Number: w.ID} },
		size: func(w episodic.Waiting) int { return len(w.LastError) },
	}.page(page)
}

// ListDigests lists ended digests, of one user and in one status if those are set.
func (a *App) ListDigests(ctx context.Context, user string, status episodic.DigestStatus, page Page) (Listed[episodic.ListedDigest], error) {
	_, among, err := authorizeUsers(ctx, mayInspect, user)
	if err != nil {
		return Listed[episodic.ListedDigest]{}, err
	}
	return list[episodic.ListedDigest]{
		query: []any{"digests", among, status},
		fetch: func(after cursor, limit int) ([]episodic.ListedDigest, error) {
			return episodic.ListDigests(ctx, a.db.Direct(), among, status, episodic.Ref{Scope: after.Scope, Conversation: after.Number}, after.Seq, limit)
		},
		mark: func(d episodic.ListedDigest) cursor {
			return cursor{Scope: d.Scope, Number: d.Conversation, Seq: d.FromSeq}
		},
		size: func(d episodic.ListedDigest) int { return len(d.Error) },
	}.page(page)
}

// CancelDigest parks all that a conversation has waiting, and counts its events. Work in flight loses its lease.
func (a *App) CancelDigest(ctx context.Context, user, conversation string) (events int64, err error) {
	w, err := a.newWriter(ctx, mayAdminister, Owner{User: user})
	if err != nil {
		return 0, err
	}
	defer a.progress.fire(w.scope.ID())
	err = a.lock(ctx, w.scope.ID(), func(s *scopeTx) error {
		c, err := s.conversation(ctx, conversation)
		if err != nil || !s.Listed {
			return cmp.Or(err, errNoConversation)
		}
		for c.DigestedSeq < c.LastSeq {
			next, found, err := episodic.NextDigest(ctx, s.tx, s.ID, episodic.Position{Conversation: c.ID, Seq: c.DigestedSeq})
			if err != nil {
				return err
			}
			if c.LeaseToSeq = c.LastSeq; found {
				c.LeaseToSeq = next.FromSeq - 1
			}
			events += c.LeaseToSeq - c.DigestedSeq
			if err := s.endRange(ctx, &c, episodic.DigestCancelled, w.policy.Extractor()); err != nil {
				return err
			}
		}
		if err := s.saveConversation(ctx, c); err != nil || events == 0 {
			return err
		}
		return audit(ctx, s.tx, control.AuditEntry{Action: "digest.cancel", Scope: s.ID})
	})
	return events, err
}

// ReplayDigests puts parked ranges back in the backlog, of one user and conversation if those are set, and counts them.
func (a *App) ReplayDigests(ctx context.Context, user, conversation string) (ranges int64, err error) {
	_, among, err := authorizeUsers(ctx, mayAdminister, user)
	if err != nil {
		return 0, err
	}
	if conversation != "" && user == "" {
		return 0, memory.Invalidf("user", "is required with a conversation")
	}
	refs, err := episodic.WithParkedRanges(ctx, a.db.Direct(), among, conversation)
	if err != nil {
		return 0, err
	}
	defer a.wake()
	for _, ref := range refs {
		if err := a.update(ctx, ref.Scope, func(s *scopeTx) error {
			return s.changeConversation(ctx, ref.Conversation, func(c *episodic.Conversation) error {
				parked, err := episodic.Unpark(ctx, s.tx, s.ID, c.ID)
				if err != nil || len(parked) == 0 {
					return err
				}
				// Moving the mark back voids any lease. The ranges that ended well are stepped over.
				c.DigestedSeq, c.DigestDue, c.Effort = min(c.DigestedSeq, parked[0].FromSeq-1), s.now, episodic.Effort{}
				ranges += int64(len(parked))
				return audit(ctx, s.tx, control.AuditEntry{Action: "digest.replay", Scope: s.ID})
			})
		}); err != nil {
			return ranges, err
		}
	}
	return ranges, nil
}
