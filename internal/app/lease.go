package app

import (
	"cmp"
	"context"
	"crypto/rand"
	"time"

	"github.com/carryover-memory/carryover/internal/store/control"
	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/internal/store/semantic"
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy"
)

const (
	maxRangeEvents = 64
	maxRangeBytes  = 256 << 10
	earlierEvents  = 4
	earlierBytes   = 32 << 10
	knownFacts     = 40

	maxAttempts = 5
	// maxOutageAttempts applies when the fault is an endpoint's and not the range's: about an hour's worth.
	maxOutageAttempts = 20
	firstPause        = 500 * time.Millisecond
	longestPause      = 5 * time.Minute
)

// Lease is the sole right to digest one range of a conversation.
type Lease struct {
	ID           string
	Scope        control.ScopeName
	Conversation string
	Attempt      int
	ExpiresAt    time.Time
	writepolicy.Batch
}

var errLeaseLost = memory.Errorf(memory.ErrConflict, "LEASE_LOST", "the lease has ended or passed to another summarizer: drop this work and lease again")

// claim leases a conversation's next range to an extractor, and returns nil if it cannot be had.
// The attempt is counted now, so a range that kills its worker is parked like any that fails.
func (a *App) claim(ctx context.Context, ref episodic.Ref, extractor memory.Origin, ttl time.Duration) (lease *Lease, policy tenantPolicy, err error) {
	defer a.progress.fire(ref.Scope)
	err = a.update(ctx, ref.Scope, func(s *scopeTx) error {
		var name control.ScopeName
		if name, policy, err = a.policyOfScope(ctx, s); err != nil || policy.Extractor() != extractor {
			return err
		}
		return s.changeConversation(ctx, ref.Conversation, func(c *episodic.Conversation) error {
			if c.DigestedSeq == c.LastSeq || c.DigestDue.After(s.now) {
				return nil
			}
			if c.LeaseID != "" {
				if c.LastError = "the lease ran out before the work was done"; c.Attempts >= maxAttempts {
					return s.endRange(ctx, c, episodic.DigestFailed, extractor)
				}
			}
			if err := s.chooseRange(ctx, c); err != nil {
				return err
			}
			c.LeaseID, c.DigestDue = rand.Text(), s.now.Add(ttl)
			c.Attempts++
			if lease, err = s.readLease(ctx, name, *c); err != nil || len(lease.Events) > 0 {
				return err
			}
			lease = nil // they have all been cut
			return s.endRange(ctx, c, episodic.DigestNothingToStore, extractor)
		})
	})
	return lease, policy, err
}

// chooseRange sets LeaseToSeq. A retry keeps its range, so that later events do not share its fate.
func (s *scopeTx) chooseRange(ctx context.Context, c *episodic.Conversation) error {
	if c.Attempts > 0 {
		return nil
	}
	after := episodic.Position{Conversation: c.ID, Seq: c.DigestedSeq}
	sizes, err := episodic.EventSizes(ctx, s.tx, s.ID, episodic.Range{Conversation: c.ID, After: c.DigestedSeq, Remembered: true}, maxRangeEvents+1)
	if err != nil {
		return err
	}
	c.LeaseToSeq = c.LastSeq
	if count := min(fitting(sizes, maxRangeBytes, func(size episodic.EventSize) int { return size.Text }), maxRangeEvents); count < len(sizes) {
		c.LeaseToSeq = sizes[count].Seq - 1
	}
	next, found, err := episodic.NextDigest(ctx, s.tx, s.ID, after)
	if found {
		c.LeaseToSeq = min(c.LeaseToSeq, next.FromSeq-1)
	}
	return err
}

func (s *scopeTx) readLease(ctx context.Context, scope control.ScopeName, c episodic.Conversation) (*Lease, error) {
	r := episodic.Range{Conversation: c.ID, After: c.DigestedSeq - earlierEvents, Before: c.LeaseToSeq + 1, Remembered: true}
	events, err := episodic.EventTexts(ctx, s.tx, s.ID, r, earlierEvents+maxRangeEvents)
	if err != nil {
		return nil, err
	}
	lease := &Lease{ID: c.LeaseID, Scope: scope, Conversation: c.Name, Attempt: c.Attempts, ExpiresAt: c.DigestDue}
	for _, event := range episodic.Plain(events) {
		switch {
		case event.Seq > c.DigestedSeq:
			lease.Events = append(lease.Events, event)
		case len(event.Text) <= earlierBytes:
			lease.Before = append(lease.Before, event)
		}
	}
	lease.Known, err = semantic.Latest(ctx, s.tx, s.ID, s.now, knownFacts)
	return lease, err
}

// underLease is changeConversation for the holder of a lease. One that has run out
// still counts until someone else claims the range, since nothing is then done twice.
func (s *scopeTx) underLease(ctx context.Context, lease *Lease, change func(*episodic.Conversation) error) error {
	c, found, err := episodic.ConversationNamed(ctx, s.tx, s.ID, lease.Conversation)
	if err != nil || !s.Listed || !found || c.LeaseID != lease.ID {
		return cmp.Or(err, errLeaseLost)
	}
	if err := change(&c); err != nil {
		return err
	}
	return s.saveConversation(ctx, c)
}

func (a *App) changeLease(ctx context.Context, lease *Lease, change func(*scopeTx, *episodic.Conversation) error) error {
	return a.lock(ctx, lease.Scope.ID(), func(s *scopeTx) error {
		return s.underLease(ctx, lease, func(c *episodic.Conversation) error { return change(s, c) })
	})
}

func (a *App) renew(ctx context.Context, lease *Lease, ttl time.Duration) (expires time.Time, err error) {
	err = a.changeLease(ctx, lease, func(s *scopeTx, c *episodic.Conversation) error {
		expires = s.now.Add(ttl)
		c.DigestDue = expires
		return nil
	})
	return expires, err
}

// release gives a range back untried, at shutdown.
func (a *App) release(ctx context.Context, lease *Lease) error {
	return a.changeLease(ctx, lease, func(s *scopeTx, c *episodic.Conversation) error {
		c.VoidLease(s.now)
		return nil
	})
}

// failure is why an attempt came to nothing.
type failure struct {
	extractor memory.Origin
	cause     string
	outage    bool
	usage
}

// fail gives a range back to be tried after a pause, or parks it if that was the last attempt.
func (a *App) fail(ctx context.Context, lease *Lease, f failure) (parked bool, err error) {
	defer a.progress.fire(lease.Scope.ID())
	err = a.changeLease(ctx, lease, func(s *scopeTx, c *episodic.Conversation) error {
		f.charge(c)
		c.LeaseID, c.LastError = "", memory.CleanText(f.cause)
		c.DigestDue = s.now.Add(min(firstPause<<(c.Attempts-1), longestPause))
		if parked = c.Attempts >= maxOutageAttempts || (c.Attempts >= maxAttempts && !f.outage); !parked {
			return nil
		}
		return s.endRange(ctx, c, episodic.DigestFailed, f.extractor)
	})
	return parked, err
}

// endRange records how the leased range ended, and moves past it and any later ranges that ended before it was replayed.
func (s *scopeTx) endRange(ctx context.Context, c *episodic.Conversation, status episodic.DigestStatus, extractor memory.Origin) error {
	ended := episodic.Digest{
		Conversation: c.ID, FromSeq: c.DigestedSeq + 1, ToSeq: c.LeaseToSeq, Status: status, Extractor: extractor,
		Attempts: c.Attempts, Error: c.LastError, InputTokens: c.InputTokens, OutputTokens: c.OutputTokens, EndedAt: s.now,
	}
	if err := episodic.InsertDigest(ctx, s.tx, s.ID, ended); err != nil {
		return err
	}
	c.DigestedSeq, c.DigestDue, c.Effort = ended.ToSeq, s.now, episodic.Effort{}
	for c.DigestedSeq < c.LastSeq {
		next, found, err := episodic.NextDigest(ctx, s.tx, s.ID, episodic.Position{Conversation: c.ID, Seq: c.DigestedSeq})
		if err != nil || !found || next.FromSeq != c.DigestedSeq+1 {
			return err
		}
		c.DigestedSeq = next.ToSeq
	}
	return nil
}
