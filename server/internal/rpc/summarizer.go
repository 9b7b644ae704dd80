package rpc

import (
	"context"

	"github.com/carryover-memory/carryover/internal/app"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
	"github.com/carryover-memory/carryover/writepolicy"
)

type summarizerService struct {
	pb.UnsafeSummarizerServiceServer
	app *app.App
}

func (s summarizerService) LeaseRange(ctx context.Context, req *pb.LeaseRangeRequest) (*pb.LeaseRangeResponse, error) {
	lease, err := s.app.LeaseRange(ctx, req.User, req.Ttl.AsDuration())
	return &pb.LeaseRangeResponse{Lease: toLease(lease)}, err
}

func (s summarizerService) RenewLease(ctx context.Context, req *pb.RenewLeaseRequest) (*pb.RenewLeaseResponse, error) {
	expires, err := s.app.RenewLease(ctx, leaseOf(req), req.Ttl.AsDuration())
	return &pb.RenewLeaseResponse{ExpireTime: toTimestamp(expires)}, err
}

func (s summarizerService) SubmitNotes(ctx context.Context, req *pb.SubmitNotesRequest) (*pb.SubmitNotesResponse, error) {
	decisions, err := s.app.SubmitNotes(ctx, leaseOf(req), each(req.Notes, fromNote), req.Summary, requestOf(req))
	return &pb.SubmitNotesResponse{Decisions: each(decisions, toDecision)}, err
}

func (s summarizerService) FailLease(ctx context.Context, req *pb.FailLeaseRequest) (*pb.FailLeaseResponse, error) {
	parked, err := s.app.FailLease(ctx, leaseOf(req), req.Reason)
	return &pb.FailLeaseResponse{Parked: parked}, err
}

type leaseRequest interface {
	GetUser() string
	GetConversation() string
	GetLeaseId() string
}

func leaseOf(req leaseRequest) app.LeaseRef {
	return app.LeaseRef{User: req.GetUser(), Conversation: req.GetConversation(), ID: req.GetLeaseId()}
}

func fromNote(n *pb.Note) writepolicy.Proposal {
	return writepolicy.Proposal{
		Text: n.Text, EventID: n.EventId, Quote: n.Quote, Kind: fromEnum[memory.Kind](n.Kind), Subject: n.Subject, Key: n.Key, Importance: n.Importance,
	}
}

func toLease(l *app.Lease) *pb.Lease {
	if l == nil {
		return nil
	}
	return &pb.Lease{
		Id: l.ID, User: l.Scope.Name, Conversation: l.Conversation, Events: each(l.Events, toEvent), EarlierEvents: each(l.Before, toEvent),
		Attempt: int32(l.Attempt), ExpireTime: toTimestamp(l.ExpiresAt),
	}
}
