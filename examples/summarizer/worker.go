package main

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

// worker digests one leased range at a time. It keeps no state: if it dies,
// its lease runs out and the range goes to another.
type worker struct {
	client    *client.Client
	summarize func(context.Context, *pb.Lease) (notes []*pb.Note, summary string, err error)
	ttl       time.Duration // of a lease
	pause     time.Duration // when nothing waits
}

// run works until ctx ends, or the server refuses in a way that waiting cannot mend.
func (w worker) run(ctx context.Context) error {
	for ctx.Err() == nil {
		found, err := w.digestNext(ctx)
		switch {
		case ctx.Err() != nil: // stopping is no failure
		case errors.Is(err, memory.ErrUnauthenticated), errors.Is(err, memory.ErrDenied), errors.Is(err, memory.ErrPrecondition):
			return err
		case err != nil:
			slog.Warn("could not digest", "error", err)
		case found:
			continue
		}
		select {
		case <-ctx.Done():
		case <-time.After(w.pause):
		}
	}
	return nil
}

func (w worker) digestNext(ctx context.Context) (found bool, err error) {
	leased, err := w.client.LeaseRange(ctx, &pb.LeaseRangeRequest{Ttl: durationpb.New(w.ttl)})
	lease := leased.GetLease()
	if lease == nil {
		return false, err
	}

	held, release := context.WithCancelCause(ctx)
	go func() { release(w.renew(held, lease)) }()
	notes, summary, err := w.summarize(held, lease)
	lost := context.Cause(held)
	release(nil)

	if lost != nil {
		return true, lost
	}
	if err == nil {
		err = w.submit(ctx, lease, notes, summary)
	}
	if err != nil && !errors.Is(err, memory.ErrConflict) {
		// Admins read the reason, so it should not quote the conversation.
		_, failed := w.client.FailLease(ctx, &pb.FailLeaseRequest{
			User: lease.User, Conversation: lease.Conversation, LeaseId: lease.Id, Reason: err.Error(),
		})
		err = errors.Join(err, failed)
	}
	return true, err
}

// renew keeps the lease until ctx ends, or until the server says that it has
// passed to someone else. After any other failure there is time to try again.
func (w worker) renew(ctx context.Context, lease *pb.Lease) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(w.ttl / 3):
		}
		_, err := w.client.RenewLease(ctx, &pb.RenewLeaseRequest{
			User: lease.User, Conversation: lease.Conversation, LeaseId: lease.Id, Ttl: durationpb.New(w.ttl),
		})
		if errors.Is(err, memory.ErrConflict) {
			return err
		}
	}
}

func (w worker) submit(ctx context.Context, lease *pb.Lease, notes []*pb.Note, summary string) error {
	submitted, err := w.client.SubmitNotes(ctx, &pb.SubmitNotesRequest{
		User: lease.User, Conversation: lease.Conversation, LeaseId: lease.Id, Notes: notes, Summary: summary,
	})
	for _, decision := range submitted.GetDecisions() {
		slog.Info("the policy judged a note", "outcome", decision.Outcome, "rule", decision.Rule)
	}
	return err
}
