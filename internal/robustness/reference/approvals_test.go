package reference

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"pgregory.net/rapid"

	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

const (
	pending = pb.ApprovalStatus_APPROVAL_STATUS_PENDING
	granted = pb.ApprovalStatus_APPROVAL_STATUS_GRANTED
	denied  = pb.ApprovalStatus_APPROVAL_STATUS_DENIED
	claimed = pb.ApprovalStatus_APPROVAL_STATUS_CLAIMED
	void    = pb.ApprovalStatus_APPROVAL_STATUS_VOID
)

var (
	authority      = &pb.Authority{PolicyVersion: "1", Authorization: "clerk"}
	otherAuthority = &pb.Authority{PolicyVersion: "1", Authorization: "intern"}
)

type approval struct {
	*pb.Approval
	denialClaimed bool
}

func describeApproval(a *pb.Approval) string {
	return fmt.Sprint(a.Id, " ", a.Conversation, " ", a.AtSeq, " ", a.Status)
}

func (a *approval) voidIfLive() {
	if a.Status == pending || a.Status == granted {
		a.Status = void
	}
}

// voidApprovals follows a cut, which also voids a run that paused just before the first event to go.
func (u *user) voidApprovals(conversation string, cutFrom int64) {
	for _, a := range u.approvals {
		if a.Conversation == conversation && a.AtSeq >= cutFrom-1 {
			a.voidIfLive()
		}
	}
}

// anyApproval draws an id, and gives its approval if there is one.
func (u *user) anyApproval(t *rapid.T) (string, *approval) {
	id := oneOf(t, "approval", "p", "q", "r")
	if i := slices.IndexFunc(u.approvals, func(a *approval) bool { return a.Id == id }); i >= 0 {
		return id, u.approvals[i]
	}
	return id, nil
}

func (u *user) requestApproval(t *rapid.T) {
	id, existing := u.anyApproval(t)
	req := &pb.RequestApprovalRequest{User: u.name, Conversation: anyConversation(t), Id: id, Action: "Pay.", State: []byte(id), Authority: authority, RequestId: unique("request")}
	if _, ok := write(u, t, unless(existing == nil, codes.FailedPrecondition), u.client.RequestApproval, req); ok {
		requested := &pb.Approval{Id: id, Conversation: req.Conversation, Status: pending, AtSeq: u.enter(req.Conversation).lastSeq}
		u.approvals = slices.Insert(u.approvals, 0, &approval{Approval: requested})
	}
}

func (u *user) decideApproval(t *rapid.T) {
	id, a := u.anyApproval(t)
	req := &pb.DecideApprovalRequest{User: u.name, Id: id, Grant: new(oneOf(t, "grant", true, true, false)), RequestId: unique("request")}
	switch {
	case a == nil:
		write(u, t, codes.NotFound, u.client.DecideApproval, req)
	case a.Status == void: // nothing is written, so a retry would be a first try
		got, err := u.client.DecideApproval(u.ctx, req)
		require.NoError(t, err)
		require.Equal(t, void, got.Approval.Status)
	default:
		if _, ok := write(u, t, unless(a.Status == pending, codes.FailedPrecondition), u.client.DecideApproval, req); ok {
			a.Status = map[bool]pb.ApprovalStatus{true: granted, false: denied}[*req.Grant]
		}
	}
}

func (u *user) claimApproval(t *rapid.T) {
	id, a := u.anyApproval(t)
	req := &pb.ClaimApprovalRequest{User: u.name, Id: id, Authority: authority, RequestId: unique("request")}
	if oneOf(t, "the authority has changed", false, false, false, true) {
		req.Authority = otherAuthority
	}
	got, ok := write(u, t, unless(a != nil, codes.NotFound), u.client.ClaimApproval, req)
	if !ok {
		return
	}
	if req.Authority != authority {
		a.voidIfLive()
	}
	require.Equal(t, a.Status == granted, got.Claimed)
	require.Equal(t, a.Status == denied && !a.denialClaimed, got.DenialClaimed)
	switch {
	case got.Claimed:
		require.Equal(t, id, string(got.State))
		a.Status = claimed
	case got.DenialClaimed:
		a.denialClaimed = true
	default:
		require.Empty(t, got.State)
		u.retries = u.retries[:len(u.retries)-1] // a claim that lost may win when it is sent again
	}
}

func (u *user) checkApprovals(t *rapid.T) {
	want := describeAll(u.approvals, func(a *approval) string { return describeApproval(a.Approval) })
	require.Equal(t, want, described(t, u.client.Approvals(u.ctx, &pb.ListApprovalsRequest{User: u.name, PageSize: pageSize(t)}), describeApproval))
}

func describeEffect(e *pb.Effect) string {
	return fmt.Sprint(e.Key, " ", e.Conversation, " ", e.Status, " ", e.Result)
}

func (u *user) changeEffect(t *rapid.T) {
	key, known := oneOf(t, "effect", "x", "y", "z"), (*pb.Effect)(nil)
	at := slices.IndexFunc(u.effects, func(e *pb.Effect) bool { return e.Key == key })
	if at >= 0 {
		known = u.effects[at]
	}
	exists, done := unless(known != nil, codes.NotFound), known.GetStatus() == pb.EffectStatus_EFFECT_STATUS_DONE
	switch oneOf(t, "change", "begin", "complete", "abandon") {
	case "begin":
		conversation := anyConversation(t)
		got, err := u.client.BeginEffect(u.ctx, &pb.BeginEffectRequest{User: u.name, Conversation: conversation, Key: key})
		require.NoError(t, err)
		require.Equal(t, cmp.Or(known.GetStatus(), pb.EffectStatus_EFFECT_STATUS_NEW), got.Status)
		require.Equal(t, known.GetResult(), got.Result)
		if known == nil {
			u.enter(conversation)
			u.effects = slices.Insert(u.effects, 0, &pb.Effect{Key: key, Conversation: conversation, Status: pb.EffectStatus_EFFECT_STATUS_STARTED})
		}
	case "complete":
		result := oneOf(t, "result", "sent", "")
		_, err := u.client.CompleteEffect(u.ctx, &pb.CompleteEffectRequest{User: u.name, Key: key, Result: result})
		require.Equal(t, cmp.Or(exists, unless(!done || known.Result == result, codes.FailedPrecondition)), status.Code(err), err)
		if err == nil {
			known.Status, known.Result = pb.EffectStatus_EFFECT_STATUS_DONE, result
		}
	default:
		req := &pb.AbandonEffectRequest{User: u.name, Key: key, RequestId: unique("request")}
		if _, ok := write(u, t, cmp.Or(exists, unless(!done, codes.FailedPrecondition)), u.client.AbandonEffect, req); ok {
			u.effects = slices.Delete(u.effects, at, at+1)
		}
	}
}

func (u *user) checkEffects(t *rapid.T) {
	got := u.client.Effects(u.ctx, &pb.ListEffectsRequest{User: u.name, PageSize: pageSize(t)})
	require.Equal(t, describeAll(u.effects, describeEffect), described(t, got, describeEffect))
}
