package main

import (
	"context"
	"fmt"

	"github.com/carryover-memory/carryover/client"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

// handler keeps nothing between requests, so any replica can take the next one.
type handler struct {
	memory        *client.Client
	policyVersion string
	model         func(ctx context.Context, recalled, said string) (decision, error)
	refund        func(ctx context.Context, order string) (receipt string, err error)
}

// request is one message from a user. A retry of it has the same id.
type request struct {
	id, user, conversation, rights, text string
}

func (r request) replyID() string { return r.id + "/reply" }

// decision is what the model wants: to say something, or to refund an order.
type decision struct{ say, refundOrder string }

// turn is what a run leaves to be saved.
type turn struct {
	reply string
	task  *pb.Task // nil unless it has changed
}

// handle answers one request. After any error, call it again with the same request.
func (h handler) handle(ctx context.Context, req request) (reply string, err error) {
	opened, err := h.memory.OpenConversation(ctx, &pb.OpenConversationRequest{
		User: req.user, Conversation: req.conversation, Query: req.text, Authority: h.authority(req),
		JoinKeys: &pb.JoinKeys{RunId: req.id, TraceId: req.id},
	})
	if err != nil {
		return "", fmt.Errorf("load: %w", err)
	}
	for _, event := range opened.GetWindow().GetEvents() {
		if event.GetId() == req.replyID() { // this is a retry, and only the answer was lost
			return event.GetText(), nil
		}
	}
	t, err := h.run(ctx, req, opened)
	if err != nil {
		return "", fmt.Errorf("run: %w", err)
	}
	if err := h.save(ctx, req, opened.GetConversation().GetLastSeq(), t); err != nil {
		return "", fmt.Errorf("save: %w", err)
	}
	return t.reply, nil
}

// authority is what an approval rests on. If either part changes, the approval is void.
func (h handler) authority(req request) *pb.Authority {
	return &pb.Authority{PolicyVersion: h.policyVersion, Authorization: req.rights}
}

// run carries on with a paused refund if there is one, and otherwise asks the model.
func (h handler) run(ctx context.Context, req request, opened *pb.OpenConversationResponse) (turn, error) {
	if task := opened.GetTask(); task != nil {
		if t, err := h.resumeRefund(ctx, req, task); err != nil || t.reply != "" {
			return t, err
		}
	}
	d, err := h.model(ctx, opened.GetContext(), req.text)
	if err != nil || d.refundOrder == "" {
		return turn{reply: d.say}, err
	}
	return h.pauseRefund(ctx, req, d.refundOrder)
}

// save appends the turn, unless another request has appended since this one loaded.
// A resumed task is written last, so that until the reply is safe a retry finds it as it was.
func (h handler) save(ctx context.Context, req request, loadedSeq int64, t turn) error {
	_, err := h.memory.AppendEvents(ctx, &pb.AppendEventsRequest{
		User: req.user, Conversation: req.conversation, ExpectedSeq: &loadedSeq, RequestId: req.id + "/append",
		Events: []*pb.Event{
			{Id: req.id, Role: "user", Text: req.text},
			{Id: req.replyID(), Role: "assistant", Text: t.reply},
		},
	})
	if err != nil || t.task == nil {
		return err
	}
	return h.putTask(ctx, req, t.task)
}

// putTask writes a task under the revision that was read, which is 0 for a new one.
func (h handler) putTask(ctx context.Context, req request, task *pb.Task) error {
	_, err := h.memory.PutTask(ctx, &pb.PutTaskRequest{
		User: req.user, Conversation: req.conversation,
		Id: task.Id, Title: task.Title, Steps: task.Steps, Status: task.Status, Revision: &task.Revision,
	})
	return err
}
