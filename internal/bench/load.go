package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

const (
	conversationLength = 20
	// scratch is the conversation that takes the timed appends.
	scratch      = "scratch"
	pollInterval = 100 * time.Millisecond
)

// conversation is one that a workload's user has.
type conversation struct {
	user           string
	number, length int
	// share is how far through its workload it comes, and age how far back in its user's history, from 0 to 1.
	share, age float64
}

func conversationID(number int) string { return fmt.Sprint("c", number) }

func (w workload) conversationsEach() int {
	return (w.Records + conversationLength - 1) / conversationLength
}

// interleave spreads each workload over the whole load, because the server works on one scope's conversations one at a time.
func interleave(workloads []workload) (all []conversation) {
	for _, w := range workloads {
		each := w.conversationsEach()
		for i := range w.Users * each {
			number := i / w.Users
			all = append(all, conversation{
				user: w.user(i), number: number, length: min(conversationLength, w.Records-number*conversationLength),
				share: float64(i) / float64(w.Users*each), age: 1 - float64(number)/float64(each),
			})
		}
	}
	slices.SortStableFunc(all, func(a, b conversation) int { return cmp.Compare(a.share, b.share) })
	return all
}

// load appends the conversations that are missing, so it also resumes a run that was interrupted.
func (r *run) load(ctx context.Context) error {
	if err := r.restart(ctx); err != nil {
		return err
	}
	conversations, records := interleave(append(r.workloads(), warmUp)), 0
	for _, c := range conversations {
		records += c.length
	}
	progress, start := r.Progress("loading", records), time.Now()
	var loaded atomic.Int64
	err := inParallel(ctx, 4*runtime.GOMAXPROCS(0), len(conversations), func(ctx context.Context, i int) error {
		c := conversations[i]
		defer progress(c.length)
		if r.place.reused {
			if _, err := r.server.client.GetConversation(ctx, &pb.GetConversationRequest{User: c.user, Conversation: conversationID(c.number)}); !errors.Is(err, memory.ErrNotFound) {
				return err
			}
		}
		loaded.Add(int64(c.length))
		_, err := r.server.client.AppendEvents(ctx, &pb.AppendEventsRequest{User: c.user, Conversation: conversationID(c.number), Events: c.events(start), Wait: true})
		return err
	})
	if err == nil {
		err = r.awaitBacklog(ctx)
	}
	if err != nil {
		return fmt.Errorf("loading: %w", err)
	}
	r.report.Load = Load{Records: int(loaded.Load()), Reused: records - int(loaded.Load()), Seconds: time.Since(start).Seconds()}
	if r.place.reused {
		for _, w := range r.workloads() {
			if err := r.clearScratch(ctx, w); err != nil {
				return err
			}
		}
	}
	return nil
}

// rest leaves large scopes as a returning user finds them: last recalled a while ago, so that the server has stored their indexes.
func (r *run) rest(ctx context.Context) error {
	const large, atLeast, perRecord = 500, 5 * time.Second, 60 * time.Microsecond
	var pause time.Duration
	for _, w := range r.workloads() {
		if w.Records < large {
			continue
		}
		if err := r.recallEach(ctx, w, func(int) {}); err != nil {
			return err
		}
		pause = max(pause, atLeast) + time.Duration(w.Users*w.Records)*perRecord
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pause):
		return nil
	}
}

func (r *run) recallEach(ctx context.Context, w workload, progress func(done int)) error {
	return inParallel(ctx, r.Clients, w.Users, func(ctx context.Context, n int) error {
		defer progress(1)
		_, err := r.server.client.Recall(ctx, &pb.RecallRequest{User: w.user(n), Limit: new(int32(1))})
		return err
	})
}

// clearScratch takes the timed appends out of recall again, so that kept scopes stay the size that they claim.
func (r *run) clearScratch(ctx context.Context, w workload) error {
	return inParallel(ctx, r.Clients, r.appendingUsers(w), func(ctx context.Context, i int) error {
		_, err := r.server.client.ReplaceEvents(ctx, &pb.ReplaceEventsRequest{
			User: w.user(i), Conversation: scratch, Suffix: &pb.ReplaceEventsRequest_FromSeq{FromSeq: 1},
		})
		if errors.Is(err, memory.ErrNotFound) {
			return nil
		}
		return err
	})
}

// awaitBacklog returns once the server has no background work.
func (r *run) awaitBacklog(ctx context.Context) error {
	for {
		status, err := r.server.status(ctx)
		unembedded := status.GetUnembeddedEvents() > 0 && status.GetModelState() == pb.ModelState_MODEL_STATE_READY
		if err != nil || (!unembedded && status.GetUndigestedEvents() == 0) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pollInterval):
		}
	}
}

// inParallel does steps 0 to n-1, starting them in order, and stops at an error.
func inParallel(ctx context.Context, workers, n int, step func(context.Context, int) error) error {
	var next atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for range min(workers, n) {
		group.Go(func() error {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				if err := step(ctx, i); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}
