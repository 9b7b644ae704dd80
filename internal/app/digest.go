package app

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/carryover-memory/carryover/internal/admit"
	"github.com/carryover-memory/carryover/internal/llm"
	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/internal/telemetry"
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy"
)

const (
	// workerLease is short and renewed, so that a killed server's work is soon taken up again.
	workerLease     = 6 * time.Second
	renewalInterval = workerLease / 4
	handBackTimeout = 3 * time.Second
	// factsPerCommit keeps a range that is dense with facts from holding up other writers.
	factsPerCommit = 24
)

// findings is what an extractor made of a range.
type findings struct {
	extractor memory.Origin
	offers    []offer
	summary   string // of the whole lease; empty to have the server write one
	through   int64  // the last event that the offers account for; 0 for the whole lease
	usage
}

type usage struct{ inputTokens, outputTokens int64 }

func (u usage) charge(c *episodic.Conversation) {
	c.InputTokens += u.inputTokens
	c.OutputTokens += u.outputTokens
}

// digest claims a conversation's next range, extracts from it and commits the result.
// It holds no connection while a model runs.
func (a *App) digest(ctx context.Context, ref episodic.Ref, extractor memory.Origin) error {
	lease, policy, err := a.claim(ctx, ref, extractor, workerLease)
	if err != nil || lease == nil {
		return err
	}
	defer a.progress.fire(ref.Scope)

	var found findings
	err = a.whileRenewing(ctx, lease, func(ctx context.Context) (err error) {
		found, err = a.extract(ctx, policy, lease.Batch)
		return err
	})
	if err == nil {
		err = contained(func() error { return a.commitInParts(ctx, lease, policy, found) })
	}
	if err == nil || errors.Is(err, errLeaseLost) {
		return nil
	}
	return a.handBack(ctx, lease, found, err)
}

// commitInParts ends the range a few events at a time, keeping the lease on the rest.
func (a *App) commitInParts(ctx context.Context, lease *Lease, policy tenantPolicy, found findings) error {
	slices.SortStableFunc(found.offers, func(a, b offer) int { return cmp.Compare(a.evidence().Seq, b.evidence().Seq) })
	for more := true; more; {
		var part findings
		part, found, more = found.split()
		if err := a.lock(ctx, lease.Scope.ID(), func(s *scopeTx) error {
			_, err := (&ledger{scopeTx: s, policy: policy}).commit(ctx, lease, part)
			return err
		}); err != nil {
			return err
		}
	}
	return nil
}

// split takes about factsPerCommit facts from the front, up to the end of an event.
func (f findings) split() (first, rest findings, more bool) {
	facts := 0
	for i, o := range f.offers {
		if facts >= factsPerCommit && o.evidence().Seq > f.offers[i-1].evidence().Seq {
			first = findings{extractor: f.extractor, offers: f.offers[:i], summary: f.summary, through: o.evidence().Seq - 1}
			f.offers = f.offers[i:]
			return first, f, true
		}
		if o.Outcome != memory.OutcomeReject {
			facts++
		}
	}
	return f, findings{}, false
}

// handBack ends a lease whose work failed or was interrupted.
func (a *App) handBack(ctx context.Context, lease *Lease, found findings, cause error) (err error) {
	stopping := ctx.Err() != nil
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), handBackTimeout)
	defer cancel()
	if stopping {
		err = a.release(ctx, lease)
	} else {
		a.telemetry.DigestFailed(cmp.Or(found.extractor, memory.OriginBuiltin))
		var parked bool
		outage := errors.Is(cause, memory.ErrUnavailable) || errors.Is(cause, errNoLLM) || llm.Transient(cause)
		firstLine, _, _ := strings.Cut(cause.Error(), "\n")
		parked, err = a.fail(ctx, lease, failure{extractor: found.extractor, cause: firstLine, outage: outage, usage: found.usage})
		a.log.WarnContext(ctx, "a digest failed", "scope", lease.Scope.ID(), "attempt", lease.Attempt, "parked", parked, "error", cause)
	}
	if errors.Is(err, errLeaseLost) {
		return nil
	}
	return err
}

// whileRenewing keeps a lease while work runs, and cancels the work if the lease is lost.
func (a *App) whileRenewing(ctx context.Context, lease *Lease, work func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	var renewals sync.WaitGroup
	defer renewals.Wait()
	defer cancel(nil)
	renewals.Go(func() {
		for sleep(ctx, renewalInterval) {
			if _, err := a.renew(ctx, lease, workerLease); errors.Is(err, errLeaseLost) {
				cancel(err)
			}
		}
	})
	err := contained(func() error { return work(ctx) })
	return cmp.Or(context.Cause(ctx), err)
}

// extract runs the policy's extractor, or the built-in one in a dry run for an outside summarizer.
func (a *App) extract(ctx context.Context, policy tenantPolicy, batch writepolicy.Batch) (found findings, err error) {
	var candidates []writepolicy.Candidate
	vectors := a.newMemo()
	if found.extractor = policy.Extractor(); found.extractor != memory.OriginLLM {
		found.extractor = memory.OriginBuiltin
		candidates, err = policy.Extract(ctx, batch, vectors.forClassifier(), now())
	} else if a.llm == nil {
		err = errNoLLM
	} else {
		admit.StepAside(ctx) // in a trial of the policy, a caller is waiting
		var answer llm.Result
		err = a.telemetry.Call(ctx, telemetry.LLM, len(batch.Events), func(ctx context.Context) (err error) {
			answer, err = a.llm.Extract(ctx, policy.Policy, batch)
			return err
		})
		a.telemetry.LLMUsed(answer.InputTokens, answer.OutputTokens)
		found.summary, found.usage = answer.Summary, usage{answer.InputTokens, answer.OutputTokens}
		candidates = policy.judgeAll(memory.OriginLLM, answer.Proposals, batch.Events)
	}
	if err != nil {
		return found, err
	}
	found.offers, err = vectors.offers(ctx, append(candidates, policy.Uncited(found.extractor, batch.Events, candidates)...))
	return found, err
}

// judgeAll passes an extractor's proposals through the gate.
func (p tenantPolicy) judgeAll(origin memory.Origin, proposals []writepolicy.Proposal, events []memory.Event) []writepolicy.Candidate {
	return mapSlice(proposals, func(proposal writepolicy.Proposal) writepolicy.Candidate {
		proposal.Origin, proposal.Text, proposal.Subject = origin, memory.CleanText(proposal.Text), memory.CleanText(proposal.Subject)
		return p.Judge(proposal, events, now())
	})
}

// commit applies the findings and ends the range, provided that the lease still holds. It returns a decision for each offer.
func (l *ledger) commit(ctx context.Context, lease *Lease, found findings) ([]memory.Decision, error) {
	err := l.underLease(ctx, lease, func(c *episodic.Conversation) error {
		status := episodic.DigestNothingToStore
		for _, o := range found.offers {
			if _, err := l.submit(ctx, o); err != nil {
				return err
			}
			if o.Outcome != memory.OutcomeReject {
				status = episodic.DigestStored
			}
		}
		if err := l.close(ctx); err != nil {
			return err
		}
		leasedTo := c.LeaseToSeq
		c.LeaseToSeq, c.LastError = cmp.Or(found.through, leasedTo), ""
		if err := l.summarize(ctx, lease, *c, found); err != nil {
			return err
		}
		found.charge(c)
		err := l.endRange(ctx, c, status, found.extractor)
		if found.through > 0 {
			c.Effort, c.DigestDue = episodic.Effort{LeaseID: lease.ID, LeaseToSeq: leasedTo, Attempts: lease.Attempt}, l.now.Add(workerLease)
		}
		return err
	})
	return l.decisions, err
}

// summarize covers the range that is ending. A model's summary is of the whole lease, so it waits for the last part.
func (l *ledger) summarize(ctx context.Context, lease *Lease, c episodic.Conversation, found findings) error {
	summary := memory.Summary{Conversation: c.Name, FromSeq: c.DigestedSeq + 1, ToSeq: c.LeaseToSeq, Text: found.summary, Origin: found.extractor, Actor: l.actor}
	if found.summary != "" && found.through > 0 {
		return nil
	} else if found.summary != "" && len(lease.Events) > 0 {
		summary.FromSeq = min(summary.FromSeq, lease.Events[0].Seq)
	}
	summaries, err := l.newSummaryWriter(ctx, l.policy)
	if err != nil {
		return err
	}
	return summaries.add(ctx, episodic.Summary{ConversationID: c.ID, Summary: summary})
}
