package rpc

import (
	"context"
	"time"

	"github.com/carryover-memory/carryover/internal/app"
	"github.com/carryover-memory/carryover/internal/release"
	"github.com/carryover-memory/carryover/internal/store/control"
	"github.com/carryover-memory/carryover/internal/store/episodic"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

type adminService struct {
	pb.UnsafeAdminServiceServer
	app   *app.App
	model string
}

func (s adminService) GetStatus(ctx context.Context, _ *pb.GetStatusRequest) (*pb.GetStatusResponse, error) {
	status, err := s.app.GetStatus(ctx)
	return &pb.GetStatusResponse{
		Version: release.Version(), Database: status.Database, Model: s.model, ModelState: toEnum[pb.ModelState](status.ModelState), ModelError: status.ModelProblem,
		Tenant: status.Tenant, PolicyVersion: status.PolicyVersion, Extractor: toEnum[pb.Origin](status.Extractor),
		Users: status.Users, Conversations: status.Episodic.Conversations, Events: status.Episodic.Events,
		CurrentFacts: status.Semantic.CurrentFacts, HeldFacts: status.Semantic.HeldFacts,
		UnembeddedEvents: status.Episodic.Unembedded, UndigestedEvents: status.Episodic.Undigested, FailedDigests: status.Episodic.FailedDigests,
		LlmInputTokens: status.Episodic.InputTokens, LlmOutputTokens: status.Episodic.OutputTokens,
		Spaces: status.Spaces, StateEntries: status.Working.StateEntries, OpenTasks: status.Working.OpenTasks, Documents: status.Working.Documents,
		ResidentBytes: status.Resident.Bytes, ResidentPassages: status.Resident.Passages,
	}, err
}

func (s adminService) GetPolicy(ctx context.Context, req *pb.GetPolicyRequest) (*pb.GetPolicyResponse, error) {
	policy, err := s.app.GetPolicy(ctx, req.Version)
	return &pb.GetPolicyResponse{Policy: toPolicy(policy)}, err
}

func (s adminService) SetPolicy(ctx context.Context, req *pb.SetPolicyRequest) (*pb.SetPolicyResponse, error) {
	policy, err := s.app.SetPolicy(ctx, app.PolicyChange{YAML: req.Yaml, ExpectedVersion: req.ExpectedVersion, DryRun: req.DryRun})
	return &pb.SetPolicyResponse{Policy: toPolicy(policy)}, err
}

func (s adminService) ListBacklog(ctx context.Context, req *pb.ListBacklogRequest) (*pb.ListBacklogResponse, error) {
	page, err := s.app.ListBacklog(ctx, req.User, pageOf(req))
	return &pb.ListBacklogResponse{Backlog: each(page.Items, toBacklog), NextPageToken: page.NextToken}, err
}

func (s adminService) ListDigests(ctx context.Context, req *pb.ListDigestsRequest) (*pb.ListDigestsResponse, error) {
	page, err := s.app.ListDigests(ctx, req.User, fromEnum[episodic.DigestStatus](req.Status), pageOf(req))
	return &pb.ListDigestsResponse{Digests: each(page.Items, toDigest), NextPageToken: page.NextToken}, err
}

func (s adminService) CancelDigest(ctx context.Context, req *pb.CancelDigestRequest) (*pb.CancelDigestResponse, error) {
	events, err := s.app.CancelDigest(ctx, req.User, req.Conversation)
	return &pb.CancelDigestResponse{Events: events}, err
}

func (s adminService) ReplayDigests(ctx context.Context, req *pb.ReplayDigestsRequest) (*pb.ReplayDigestsResponse, error) {
	ranges, err := s.app.ReplayDigests(ctx, req.User, req.Conversation)
	return &pb.ReplayDigestsResponse{Ranges: ranges}, err
}

func toPolicy(p control.Policy) *pb.Policy {
	return &pb.Policy{Version: p.Version, Yaml: p.YAML, Actor: p.Actor, CreateTime: toTimestamp(p.CreatedAt)}
}

func toBacklog(w episodic.Waiting) *pb.Backlog {
	return &pb.Backlog{
		User: w.User, Conversation: w.Name, FromSeq: w.DigestedSeq + 1, ToSeq: w.LastSeq,
		Running: w.LeaseID != "" && w.DigestDue.After(time.Now()), Attempts: int32(w.Attempts), Error: w.LastError, DueTime: toTimestamp(w.DigestDue),
	}
}

func toDigest(d episodic.ListedDigest) *pb.Digest {
	return &pb.Digest{
		User: d.User, Conversation: d.ConversationName, FromSeq: d.FromSeq, ToSeq: d.ToSeq,
		Status: toEnum[pb.DigestStatus](d.Status), Extractor: toEnum[pb.Origin](d.Extractor), Attempts: int32(d.Attempts), Error: d.Error,
		InputTokens: d.InputTokens, OutputTokens: d.OutputTokens, EndTime: toTimestamp(d.EndedAt),
	}
}
