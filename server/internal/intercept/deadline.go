package intercept

import (
	"context"
	"slices"
	"time"

	"google.golang.org/grpc"

	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

const (
	usualDeadline = time.Minute
	longDeadline  = 11 * time.Minute
)

// longCalls may wait for a digest, a purge or a language model, or load a long history.
var longCalls = []string{
	pb.EpisodicService_AppendEvents_FullMethodName,
	pb.ConversationService_CreateConversation_FullMethodName,
	pb.SemanticService_ForgetFact_FullMethodName,
	pb.SemanticService_TryPolicy_FullMethodName,
	pb.ErasureService_EraseEvents_FullMethodName,
	pb.ErasureService_EraseConversation_FullMethodName,
	pb.ErasureService_EraseUser_FullMethodName,
	pb.ErasureService_EraseSpace_FullMethodName,
	pb.ErasureService_EraseTenant_FullMethodName,
	pb.ImportService_ImportFacts_FullMethodName,
	pb.AdminService_ReplayDigests_FullMethodName,
}

// boundDeadline caps every call. A caller's own deadline holds if it is sooner.
func boundDeadline(ctx context.Context, req any, info *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (any, error) {
	limit := usualDeadline
	if slices.Contains(longCalls, info.FullMethod) {
		limit = longDeadline
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	reply, err := handler(ctx, req)
	if err != nil && ctx.Err() != nil {
		return nil, context.Cause(ctx) // whatever a driver made of being interrupted
	}
	return reply, err
}
