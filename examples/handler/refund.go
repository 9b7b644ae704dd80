package main

import (
	"context"
	"errors"

	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

const waiting = "Your refund is waiting for approval."

// pauseRefund asks for an approval, and keeps a task with the same id for a later request to find.
func (h handler) pauseRefund(ctx context.Context, req request, order string) (turn, error) {
	id, title := "refund-"+req.id, "Refund order "+order
	_, err := h.memory.RequestApproval(ctx, &pb.RequestApprovalRequest{
		User: req.user, Conversation: req.conversation, Id: id, Action: title,
		State: []byte(order), Authority: h.authority(req), RequestId: req.id + "/ask",
	})
	if err != nil {
		return turn{}, err
	}
	steps := []*pb.Step{{Text: "Get approval"}, {Text: "Pay the money back"}}
	return turn{reply: waiting}, h.putTask(ctx, req, &pb.Task{Id: id, Title: title, Steps: steps})
}

// resumeRefund acts only on a claim that it wins, whatever the transcript says.
// It has no reply if another request won.
func (h handler) resumeRefund(ctx context.Context, req request, task *pb.Task) (turn, error) {
	// A retry of this request learns that it won earlier, and the ledger makes it safe to go on.
	claim, err := h.memory.ClaimApproval(ctx, &pb.ClaimApprovalRequest{
		User: req.user, Id: task.Id, Authority: h.authority(req), RequestId: req.id + "/claim",
	})
	if err != nil {
		return turn{}, err
	}
	if claim.GetClaimed() || claim.GetClaimedEarlier() {
		return h.finishRefund(ctx, req, task, string(claim.GetState()))
	}
	switch approval := claim.GetApproval(); approval.GetStatus() {
	case pb.ApprovalStatus_APPROVAL_STATUS_DENIED:
		task.Status = pb.TaskStatus_TASK_STATUS_ABANDONED
		return turn{"Your refund was denied.", task}, nil
	case pb.ApprovalStatus_APPROVAL_STATUS_VOID:
		task.Status = pb.TaskStatus_TASK_STATUS_ABANDONED
		return turn{"The approval no longer holds. " + approval.GetReason() + " Please ask again.", task}, nil
	case pb.ApprovalStatus_APPROVAL_STATUS_CLAIMED:
		return turn{}, nil
	default:
		return turn{reply: waiting}, nil
	}
}

func (h handler) finishRefund(ctx context.Context, req request, task *pb.Task, order string) (turn, error) {
	task.Steps[0].Done = true
	receipt, err := h.refundOnce(ctx, req, order)
	if errors.Is(err, errOutcomeUnknown) { // the task stays open, and 'carryover effects list' shows the effect
		return turn{"The refund may have gone through, so it must be checked by hand.", task}, nil
	} else if err != nil {
		return turn{}, err
	}
	task.Steps[1].Done, task.Steps[1].Note, task.Status = true, receipt, pb.TaskStatus_TASK_STATUS_DONE
	return turn{"Order " + order + " is refunded: " + receipt + ".", task}, nil
}

var errOutcomeUnknown = errors.New("an earlier attempt began the refund and never recorded its outcome")

// refundOnce keys the effect by the order, and not by the request or the
// conversation, so that it also holds in a fork and under a second approval.
func (h handler) refundOnce(ctx context.Context, req request, order string) (receipt string, err error) {
	key := "refund/" + order
	effect, err := h.memory.BeginEffect(ctx, &pb.BeginEffectRequest{User: req.user, Conversation: req.conversation, Key: key})
	switch {
	case err != nil:
		return "", err
	case effect.GetStatus() == pb.EffectStatus_EFFECT_STATUS_DONE:
		return effect.GetResult(), nil
	case effect.GetStatus() != pb.EffectStatus_EFFECT_STATUS_NEW:
		return "", errOutcomeUnknown
	}
	if receipt, err = h.refund(ctx, order); err != nil {
		return "", err // the money may have moved even so, and so the effect stays started
	}
	_, err = h.memory.CompleteEffect(ctx, &pb.CompleteEffectRequest{User: req.user, Key: key, Result: receipt})
	return receipt, err
}
