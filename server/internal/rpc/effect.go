package rpc

import (
	"context"

	"github.com/carryover-memory/carryover/internal/app"
	"github.com/carryover-memory/carryover/internal/store/working"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

type effectService struct {
	pb.UnsafeEffectServiceServer
	app *app.App
}

func (s effectService) BeginEffect(ctx context.Context, req *pb.BeginEffectRequest) (*pb.BeginEffectResponse, error) {
	effect, err := s.app.BeginEffect(ctx, req.User, req.Conversation, req.Key)
	return &pb.BeginEffectResponse{Status: toEnum[pb.EffectStatus](effect.Status), Result: effect.Result}, err
}

func (s effectService) CompleteEffect(ctx context.Context, req *pb.CompleteEffectRequest) (*pb.CompleteEffectResponse, error) {
	err := s.app.CompleteEffect(ctx, req.User, req.Key, req.Result)
	return &pb.CompleteEffectResponse{}, err
}

func (s effectService) AbandonEffect(ctx context.Context, req *pb.AbandonEffectRequest) (*pb.AbandonEffectResponse, error) {
	err := s.app.AbandonEffect(ctx, req.User, req.Key, requestOf(req))
	return &pb.AbandonEffectResponse{}, err
}

func (s effectService) ListEffects(ctx context.Context, req *pb.ListEffectsRequest) (*pb.ListEffectsResponse, error) {
	page, err := s.app.ListEffects(ctx, req.User, workListing(fromEnum[string](req.Status), req.Conversation), pageOf(req))
	return &pb.ListEffectsResponse{Effects: each(page.Items, toEffect), NextPageToken: page.NextToken}, err
}

func toEffect(e working.Effect) *pb.Effect {
	return &pb.Effect{
		Key: e.Key, Conversation: e.Conversation, Status: toEnum[pb.EffectStatus](e.Status), Result: e.Result,
		BeginTime: toTimestamp(e.BegunAt), CompleteTime: toTimestamp(e.CompletedAt),
	}
}
