package rpc

import (
	"context"

	"github.com/carryover-memory/carryover/internal/app"
	"github.com/carryover-memory/carryover/internal/store/semantic"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
	"github.com/carryover-memory/carryover/writepolicy"
)

type semanticService struct {
	pb.UnsafeSemanticServiceServer
	app *app.App
}

func (s semanticService) AddFact(ctx context.Context, req *pb.AddFactRequest) (*pb.AddFactResponse, error) {
	stated, err := parseTime("time", req.Time)
	if err != nil {
		return nil, err
	}
	result, err := s.app.AddFact(ctx, app.NewFact{
		Owner: ownerOf(req), Manifest: fromManifest(req.Manifest), Tags: req.Tags, Conversation: req.Conversation, Request: requestOf(req),
		Proposal: writepolicy.Proposal{
			Text: req.Text, Kind: fromEnum[memory.Kind](req.Kind), Subject: req.Subject, Key: req.Key, Importance: req.Importance,
			Data: req.Data, Source: fromEnum[memory.Source](req.Source), StatedAt: stated, Remember: req.Remember,
		},
	})
	return &pb.AddFactResponse{Fact: optional(result.Fact, toFact), Decision: toDecision(result.Decision)}, err
}

func (s semanticService) GetFact(ctx context.Context, req *pb.GetFactRequest) (*pb.GetFactResponse, error) {
	fact, err := s.app.GetFact(ctx, ownerOf(req), req.Id)
	return &pb.GetFactResponse{Fact: toFact(fact)}, err
}

func (s semanticService) ListFacts(ctx context.Context, req *pb.ListFactsRequest) (*pb.ListFactsResponse, error) {
	page, err := s.app.ListFacts(ctx, ownerOf(req), app.FactQuery{
		Statuses: each(req.Statuses, fromEnum[memory.Status, pb.FactStatus]), Kind: fromEnum[memory.Kind](req.Kind), Conflicting: req.Conflicting,
		ValidAt: fromTimestamp(req.ValidAt), BelievedAt: fromTimestamp(req.BelievedAt), Words: req.Query, NewestFirst: req.NewestFirst,
	}, pageOf(req))
	return &pb.ListFactsResponse{Facts: each(page.Items, toFact), NextPageToken: page.NextToken}, err
}

func (s semanticService) GetFactHistory(ctx context.Context, req *pb.GetFactHistoryRequest) (*pb.GetFactHistoryResponse, error) {
	history, err := s.app.GetFactHistory(ctx, ownerOf(req), req.Id)
	return &pb.GetFactHistoryResponse{
		Versions: each(history.Versions, toFact), Periods: each(history.Periods, toPeriod), Decisions: each(history.Decisions, toDecision),
	}, err
}

func (s semanticService) SupersedeFact(ctx context.Context, req *pb.SupersedeFactRequest) (*pb.SupersedeFactResponse, error) {
	result, err := s.app.SupersedeFact(ctx, actOf(req), writepolicy.Proposal{
		Text: req.Text, Importance: req.Importance, Data: req.Data, Source: fromEnum[memory.Source](req.Source), Remember: req.Remember,
	})
	return &pb.SupersedeFactResponse{Fact: optional(result.Fact, toFact), Decision: toDecision(result.Decision)}, err
}

func (s semanticService) RetractFact(ctx context.Context, req *pb.RetractFactRequest) (*pb.RetractFactResponse, error) {
	result, err := s.app.RetractFact(ctx, actOf(req))
	return &pb.RetractFactResponse{Fact: optional(result.Fact, toFact), Decision: toDecision(result.Decision)}, err
}

func (s semanticService) RestoreFact(ctx context.Context, req *pb.RestoreFactRequest) (*pb.RestoreFactResponse, error) {
	result, err := s.app.RestoreFact(ctx, actOf(req))
	return &pb.RestoreFactResponse{Fact: optional(result.Fact, toFact), Decision: toDecision(result.Decision)}, err
}

func (s semanticService) ConfirmFact(ctx context.Context, req *pb.ConfirmFactRequest) (*pb.ConfirmFactResponse, error) {
	result, err := s.app.ConfirmFact(ctx, actOf(req))
	return &pb.ConfirmFactResponse{Fact: optional(result.Fact, toFact), Decision: toDecision(result.Decision)}, err
}

func (s semanticService) PinFact(ctx context.Context, req *pb.PinFactRequest) (*pb.PinFactResponse, error) {
	result, err := s.app.PinFact(ctx, actOf(req), !req.Unpin)
	return &pb.PinFactResponse{Fact: optional(result.Fact, toFact), Decision: toDecision(result.Decision)}, err
}

func (s semanticService) ApproveFact(ctx context.Context, req *pb.ApproveFactRequest) (*pb.ApproveFactResponse, error) {
	result, err := s.app.ApproveFact(ctx, actOf(req))
	return &pb.ApproveFactResponse{Fact: optional(result.Fact, toFact), Decision: toDecision(result.Decision)}, err
}

func (s semanticService) RejectFact(ctx context.Context, req *pb.RejectFactRequest) (*pb.RejectFactResponse, error) {
	result, err := s.app.RejectFact(ctx, actOf(req))
	return &pb.RejectFactResponse{Fact: optional(result.Fact, toFact), Decision: toDecision(result.Decision)}, err
}

func (s semanticService) ForgetFact(ctx context.Context, req *pb.ForgetFactRequest) (*pb.ForgetFactResponse, error) {
	receipt, err := s.app.ForgetFact(ctx, ownerOf(req), req.Id, eraseOptions(req, req.Wait))
	return &pb.ForgetFactResponse{Receipt: toReceipt(receipt)}, err
}

func (s semanticService) ListDecisions(ctx context.Context, req *pb.ListDecisionsRequest) (*pb.ListDecisionsResponse, error) {
	listing := semantic.DecisionListing{Outcome: fromEnum[memory.Outcome](req.Outcome), Conversation: req.Conversation, AfterSeq: req.AfterSeq, BeforeSeq: req.BeforeSeq}
	if req.FactId != "" {
		listing.FactIDs = []string{req.FactId}
	}
	page, err := s.app.ListDecisions(ctx, ownerOf(req), listing, pageOf(req))
	return &pb.ListDecisionsResponse{Decisions: each(page.Items, toDecision), NextPageToken: page.NextToken}, err
}

func (s semanticService) TryPolicy(ctx context.Context, req *pb.TryPolicyRequest) (*pb.TryPolicyResponse, error) {
	said, err := parseTime("time", req.Time)
	if err != nil {
		return nil, err
	}
	redacted, results, err := s.app.TryPolicy(ctx, app.Trial{
		Owner: ownerOf(req), Direct: req.Direct, Policy: req.Policy,
		Event: memory.Event{Role: memory.Role(req.Role), Speaker: req.Speaker, Text: req.Text, Time: said},
	})
	return &pb.TryPolicyResponse{RedactedText: redacted, Judgements: each(results, toJudgement)}, err
}

type factRequest interface {
	identified
	owned
	GetId() string
	GetReason() string
}

func actOf(req factRequest) app.FactAct {
	act := app.FactAct{Owner: ownerOf(req), ID: req.GetId(), Reason: req.GetReason(), Request: requestOf(req)}
	if sourced, ok := req.(interface{ GetSource() pb.Source }); ok {
		act.Source = fromEnum[memory.Source](sourced.GetSource())
	}
	return act
}

func toPeriod(p memory.Period) *pb.Period {
	return &pb.Period{FactId: p.FactID, ValidFrom: toTimestamp(p.From), ValidTo: toTimestamp(p.To), Status: toEnum[pb.FactStatus](p.Status)}
}

func toJudgement(r app.Result) *pb.Judgement {
	return &pb.Judgement{Decision: toDecision(r.Decision), Fact: optional(r.Fact, toFact)}
}
