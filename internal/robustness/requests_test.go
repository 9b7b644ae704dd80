//go:build unix

package robustness

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/internal/robustness/history"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

// request is an operation, with what the server knows its About by.
type request struct {
	history.Op
	revision int64
	factID   string
}

const (
	workConversation = "work" // of approvals and effects
	wholePage        = 1000
)

var (
	authority = &pb.Authority{PolicyVersion: "1", Authorization: "clerk"}
	// Each is one sentence. The write policy keeps the first two.
	sentences = []string{"I live in %s.", "My dog is called %s.", "Thanks, %s!"}

	approvalStatuses = map[pb.ApprovalStatus]string{
		pb.ApprovalStatus_APPROVAL_STATUS_PENDING: history.Pending,
		pb.ApprovalStatus_APPROVAL_STATUS_GRANTED: history.Granted,
		pb.ApprovalStatus_APPROVAL_STATUS_CLAIMED: history.Claimed,
	}
	effectStatuses = map[pb.EffectStatus]string{pb.EffectStatus_EFFECT_STATUS_STARTED: history.Started, pb.EffectStatus_EFFECT_STATUS_DONE: history.Completed}
)

// send makes one try. A read leaves in the request what a write that follows it must name.
func (r *request) send(ctx context.Context, c *client.Client) (history.Answer, error) {
	id := fmt.Sprint("request-", cmp.Or(r.Repeats, r.ID))
	answer := history.Answer{Outcome: history.Done}
	var err error
	switch r.Kind {
	case history.Append, history.ReadLog, history.Recall, history.EraseConversation:
		err = r.onConversation(ctx, c, id, &answer)
	case history.Swap, history.ReadState:
		err = r.onState(ctx, c, id, &answer)
	case history.AddFact, history.Supersede, history.Forget, history.ReadFact:
		err = r.onFact(ctx, c, id, &answer)
	case history.Request, history.Grant, history.Claim, history.ReadApproval:
		err = r.onApproval(ctx, c, id, &answer)
	case history.Begin, history.Complete, history.ReadEffect:
		err = r.onEffect(ctx, c, &answer)
	case history.EraseUser:
		_, err = c.EraseUser(ctx, &pb.EraseUserRequest{User: r.User, RequestId: id})
	}
	return answer, err
}

func (r *request) onConversation(ctx context.Context, c *client.Client, id string, answer *history.Answer) error {
	switch r.Kind {
	case history.Append:
		var events []*pb.Event // without ids, so that only the request id can tell a retry
		for _, marker := range r.Markers {
			events = append(events, &pb.Event{Role: "user", Text: fmt.Sprintf(sentences[numberOf(marker)%len(sentences)], marker), Tags: []string{marker}})
		}
		got, err := c.AppendEvents(ctx, &pb.AppendEventsRequest{User: r.User, Conversation: r.Object, Events: events, RequestId: id})
		if answer.Receipt = strconv.FormatInt(got.GetLastSeq(), 10); got.GetErased() {
			answer.Outcome = history.Erased
		}
		return err
	case history.ReadLog:
		got, err := c.ListEvents(ctx, &pb.ListEventsRequest{User: r.User, Conversation: r.Object, PageSize: wholePage})
		for _, event := range got.GetEvents() {
			answer.Seen = append(answer.Seen, event.Tags...)
		}
		return err
	case history.Recall:
		got, err := c.Recall(ctx, &pb.RecallRequest{User: r.User, Query: r.About, Tiers: []pb.Tier{pb.Tier_TIER_EPISODIC}, Limit: new(int32(20))})
		for _, item := range got.GetItems() {
			answer.Seen = append(answer.Seen, item.Tags...)
		}
		return err
	default:
		_, err := c.EraseConversation(ctx, &pb.EraseConversationRequest{User: r.User, Conversation: r.Object, RequestId: id})
		return err
	}
}

func (r *request) onState(ctx context.Context, c *client.Client, id string, answer *history.Answer) error {
	if r.Kind == history.Swap {
		got, err := c.PutState(ctx, &pb.PutStateRequest{User: r.User, Key: r.Object, Value: r.Markers[0], Revision: &r.revision, RequestId: id})
		answer.Receipt = strconv.FormatInt(got.GetEntry().GetRevision(), 10)
		return err
	}
	got, err := c.GetState(ctx, &pb.GetStateRequest{User: r.User, Key: r.Object})
	answer.Seen, r.revision = markersIn(got.GetEntry().GetValue()), got.GetEntry().GetRevision()
	if reasonOf(err) == "STATE_NOT_FOUND" {
		return nil
	}
	return err
}

func (r *request) onFact(ctx context.Context, c *client.Client, id string, answer *history.Answer) error {
	text := "The project is named " + strings.Join(r.Markers, "") + "."
	switch r.Kind {
	case history.AddFact:
		got, err := c.AddFact(ctx, &pb.AddFactRequest{User: r.User, Key: r.Object, Text: text, RequestId: id})
		if answer.Receipt = got.GetFact().GetId(); got.GetDecision().GetRule() == "erased" {
			answer.Outcome = history.Erased
		}
		return err
	case history.Supersede:
		got, err := c.SupersedeFact(ctx, &pb.SupersedeFactRequest{User: r.User, Id: r.factID, Text: text, RequestId: id})
		answer.Receipt = got.GetFact().GetId()
		return err
	case history.Forget:
		_, err := c.ForgetFact(ctx, &pb.ForgetFactRequest{User: r.User, Id: r.factID, RequestId: id})
		return err
	default:
		got, err := c.ListFacts(ctx, &pb.ListFactsRequest{
			User: r.User, Query: r.Object, PageSize: wholePage,
			Statuses: []pb.FactStatus{pb.FactStatus_FACT_STATUS_CURRENT, pb.FactStatus_FACT_STATUS_SUPERSEDED},
		})
		versions := got.GetFacts()
		slices.SortStableFunc(versions, func(a, b *pb.Fact) int { return a.ValidFrom.AsTime().Compare(b.ValidFrom.AsTime()) })
		for _, fact := range versions {
			if answer.Seen = append(answer.Seen, markersIn(fact.Text)...); fact.Status == pb.FactStatus_FACT_STATUS_CURRENT {
				answer.Status, r.factID = answer.Status+strings.Join(markersIn(fact.Text), ""), fact.Id
			}
		}
		return err
	}
}

func (r *request) onApproval(ctx context.Context, c *client.Client, id string, answer *history.Answer) error {
	switch r.Kind {
	case history.Request:
		_, err := c.RequestApproval(ctx, &pb.RequestApprovalRequest{
			User: r.User, Conversation: workConversation, Id: r.Object, Action: "Pay " + r.Markers[0], State: []byte(r.Markers[0]), Authority: authority, RequestId: id,
		})
		return err
	case history.Grant:
		_, err := c.DecideApproval(ctx, &pb.DecideApprovalRequest{User: r.User, Id: r.Object, Grant: new(true), RequestId: id})
		return err
	case history.Claim:
		got, err := c.ClaimApproval(ctx, &pb.ClaimApprovalRequest{User: r.User, Id: r.Object, Authority: authority, RequestId: id})
		if got.GetClaimed() {
			answer.Receipt = "go ahead"
		} else if !got.GetClaimedEarlier() {
			answer.Outcome = history.Refused
		}
		return err
	default:
		got, err := c.ListApprovals(ctx, &pb.ListApprovalsRequest{User: r.User})
		for _, approval := range got.GetApprovals() {
			if approval.Id == r.Object {
				answer.Seen, answer.Status = markersIn(approval.Action), cmp.Or(approvalStatuses[approval.Status], approval.Status.String())
			}
		}
		return err
	}
}

func (r *request) onEffect(ctx context.Context, c *client.Client, answer *history.Answer) error {
	switch r.Kind {
	case history.Begin:
		got, err := c.BeginEffect(ctx, &pb.BeginEffectRequest{User: r.User, Conversation: workConversation, Key: r.Object})
		if got.GetStatus() != pb.EffectStatus_EFFECT_STATUS_NEW {
			answer.Outcome = history.Refused
		}
		return err
	case history.Complete:
		_, err := c.CompleteEffect(ctx, &pb.CompleteEffectRequest{User: r.User, Key: r.Object, Result: r.Markers[0]})
		return err
	default:
		got, err := c.ListEffects(ctx, &pb.ListEffectsRequest{User: r.User})
		for _, effect := range got.GetEffects() {
			if effect.Key == r.Object {
				answer.Seen, answer.Status = markersIn(effect.Result), effectStatuses[effect.Status]
			}
		}
		return err
	}
}
