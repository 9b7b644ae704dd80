package importer

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"google.golang.org/grpc"

	"github.com/carryover-memory/carryover/client"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func (s *sender) sendEvents(ctx context.Context, group []*pending) error {
	c := group[0].conversation
	req := &pb.AppendEventsRequest{
		User: group[0].user, Conversation: c.id, Agent: c.agent, Wait: s.summary.Digested,
		Imported: &pb.Imported{File: s.file, Title: c.title, Standalone: c.standalone, HashChained: c.chain != nil, DryRun: s.DryRun},
	}
	if c.chain != nil {
		if req.Conversation = cmp.Or(c.chain.conversation, group[0].event.Id); c.chain.lastSent != nil {
			req.Events = append(req.Events, c.chain.lastSent)
		}
	}
	overlap := len(req.Events)
	for _, p := range group {
		req.Events = append(req.Events, p.event)
	}
	resp, err := patiently(ctx, s.server.AppendEvents, req)
	if refusal := refusalOf(err); refusal != "" {
		for _, p := range group {
			p.outcome.Result, p.outcome.Reason, p.outcome.Conversation = Skipped, refusal, req.Conversation
		}
		return nil
	} else if err != nil {
		return err
	} else if resp.Erased {
		return errors.New("the user was erased during the import")
	}
	// Once a wait has failed, more of them would only take as long to fail.
	s.summary.Digested = resp.Digested
	placed := resp.Imported
	if c.chain != nil {
		c.chain.conversation, c.chain.lastSent = placed.GetConversation(), group[len(group)-1].event
	}
	for i, p := range group {
		p.outcome.Type, p.outcome.Result, p.outcome.Conversation, p.outcome.EventID = "event", Imported, placed.GetConversation(), p.event.Id
		if _, known := slices.BinarySearch(placed.GetExistingIndexes(), int32(i+overlap)); known {
			p.outcome.Result = Known
		}
		if id, renamed := placed.GetRenamedIds()[p.event.Id]; renamed {
			p.outcome.EventID, p.outcome.Reason = id, "under a new id, because its own is that of a different message"
		}
	}
	return nil
}

func (s *sender) sendFacts(ctx context.Context, group []*pending) error {
	req := &pb.ImportFactsRequest{User: group[0].user, File: s.file, DryRun: s.DryRun}
	for _, p := range group {
		req.Records = append(req.Records, p.fact)
	}
	resp, err := patiently(ctx, s.server.ImportFacts, req)
	if err != nil {
		return err
	}
	for i, result := range resp.Results {
		group[i].outcome.describe(result)
	}
	return nil
}

// patiently makes a call again for as long as the server says when to, as it does under a rate limit.
func patiently[Req, Resp any](ctx context.Context, call func(context.Context, Req, ...grpc.CallOption) (Resp, error), req Req) (Resp, error) {
	for {
		resp, err := call(ctx, req)
		delay, limited := client.RetryDelay(err)
		if !limited {
			return resp, err
		}
		select {
		case <-time.After(delay):
		case <-ctx.Done():
			return resp, ctx.Err()
		}
	}
}
