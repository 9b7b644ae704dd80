package rpc

import (
	"context"

	"github.com/carryover-memory/carryover/internal/app"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

type sessionService struct {
	pb.UnsafeSessionServiceServer
	app *app.App
}

func (s sessionService) CreateSession(ctx context.Context, _ *pb.CreateSessionRequest) (*pb.CreateSessionResponse, error) {
	pass, err := s.app.CreateSession(ctx)
	return &pb.CreateSessionResponse{Token: pass.Secret, ExpireTime: toTimestamp(pass.ExpiresAt)}, err
}

func (s sessionService) CreateSignInCode(ctx context.Context, _ *pb.CreateSignInCodeRequest) (*pb.CreateSignInCodeResponse, error) {
	pass, err := s.app.CreateSignInCode(ctx)
	return &pb.CreateSignInCodeResponse{Code: pass.Secret, ExpireTime: toTimestamp(pass.ExpiresAt)}, err
}

func (s sessionService) GetSession(ctx context.Context, _ *pb.GetSessionRequest) (*pb.GetSessionResponse, error) {
	caller, err := s.app.GetSession(ctx)
	return &pb.GetSessionResponse{KeyId: caller.ID, Name: caller.Name, Role: string(caller.Role), Tenant: caller.Tenant}, err
}

func (s sessionService) DeleteSession(ctx context.Context, _ *pb.DeleteSessionRequest) (*pb.DeleteSessionResponse, error) {
	return &pb.DeleteSessionResponse{}, s.app.DeleteSession(ctx)
}
