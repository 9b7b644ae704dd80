package app

import (
	"cmp"
	"context"
	"time"

	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/internal/store/semantic"
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy"
)

const (
	defaultSummarizerLease = time.Minute
	leaseCandidates        = 32
)

// LeaseRef names a lease that an outside summarizer holds.
type LeaseRef struct {
	User, Conversation, ID string
}

// LeaseRange claims a range for an outside summarizer, and returns nil if none waits.
func (a *App) LeaseRange(ctx context.Context, user string, ttl time.Duration) (*Lease, error) {
	caller, among, err := authorizeUsers(ctx, maySummarize, user)
	if err != nil {
		return nil, err
	}
	policy, err := a.policyOf(ctx, a.db.Direct(), caller.Tenant)
	if err != nil {
		return nil, err
	}
	if policy.Extractor() != memory.OriginSummarizer {
		return nil, memory.Errorf(memory.ErrPrecondition, "NOT_THE_EXTRACTOR",
			`the tenant's policy says "extractor: %s": set it to "summarizer" to digest from outside`, policy.Extractor())
	}
	due, err := episodic.DueForDigest(ctx, a.db.Direct(), among, now(), leaseCandidates)
	if err != nil {
		return nil, err
	}
	for _, ref := range due {
		if lease, _, err := a.claim(ctx, ref, memory.OriginSummarizer, cmp.Or(ttl, defaultSummarizerLease)); err != nil || lease != nil {
			return lease, err
		}
	}
	return nil, nil
}

func (a *App) leaseHolder(ctx context.Context, ref LeaseRef) (*writer, *Lease, error) {
	w, err := a.newWriter(ctx, maySummarize, Owner{User: ref.User})
	if err != nil {
		return nil, nil, err
	}
	return w, &Lease{ID: ref.ID, Scope: w.scope, Conversation: ref.Conversation}, nil
}

// RenewLease extends a lease, and returns when it will now run out.
func (a *App) RenewLease(ctx context.Context, ref LeaseRef, ttl time.Duration) (time.Time, error) {
	_, lease, err := a.leaseHolder(ctx, ref)
	if err != nil {
		return time.Time{}, err
	}
	return a.renew(ctx, lease, cmp.Or(ttl, defaultSummarizerLease))
}

// FailLease gives a range back, and reports whether that parked it.
func (a *App) FailLease(ctx context.Context, ref LeaseRef, reason string) (parked bool, err error) {
	w, lease, err := a.leaseHolder(ctx, ref)
	if err != nil {
		return false, err
	}
	return a.fail(ctx, lease, failure{extractor: memory.OriginSummarizer, cause: w.policy.screen(reason)})
}

// SubmitNotes passes a summarizer's notes through the write policy, and returns a decision for each.
func (a *App) SubmitNotes(ctx context.Context, ref LeaseRef, notes []writepolicy.Proposal, summary string, request Request) (decisions []memory.Decision, err error) {
	w, lease, err := a.leaseHolder(ctx, ref)
	if err != nil {
		return nil, err
	}
	events, err := a.leasedEvents(ctx, lease)
	if err != nil {
		return nil, err
	}
	found := findings{extractor: memory.OriginSummarizer, summary: summary}
	candidates := w.policy.judgeAll(found.extractor, notes, events)
	if found.offers, err = a.newMemo().offers(ctx, append(candidates, w.policy.Uncited(found.extractor, events, candidates)...)); err != nil {
		return nil, err
	}
	defer a.progress.fire(w.scope.ID())
	err = a.lock(ctx, w.scope.ID(), func(s *scopeTx) error {
		ids, err := once(ctx, s, request, func() ([]int64, error) {
			made, err := w.ledger(s).commit(ctx, lease, found)
			return mapSlice(made[:min(len(notes), len(made))], func(d memory.Decision) int64 { return d.ID }), err
		})
		if err == nil {
			decisions, err = semantic.GetDecisions(ctx, s.tx, s.ID, ids...)
		}
		return err
	})
	return decisions, err
}

// leasedEvents gives nothing for a lease that is not held. The commit then refuses it, or answers a retry.
func (a *App) leasedEvents(ctx context.Context, lease *Lease) (events []memory.Event, err error) {
	err = a.read(ctx, lease.Scope.ID(), func(s *scopeTx) error {
		c, _, err := episodic.ConversationNamed(ctx, s.tx, s.ID, lease.Conversation)
		if err != nil || c.LeaseID != lease.ID {
			return err
		}
		held, err := s.readLease(ctx, lease.Scope, c)
		if err == nil {
			events = held.Events
		}
		return err
	})
	return events, err
}
