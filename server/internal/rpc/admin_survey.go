package rpc

import (
	"context"

	"github.com/carryover-memory/carryover/internal/app"
	"github.com/carryover-memory/carryover/internal/store/control"
	"github.com/carryover-memory/carryover/internal/store/semantic"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func (s adminService) ListScopes(ctx context.Context, req *pb.ListScopesRequest) (*pb.ListScopesResponse, error) {
	kind := control.UserScope
	if req.Shared {
		kind = control.SpaceScope
	}
	page, err := s.app.ListScopes(ctx, kind, req.Query, pageOf(req))
	return &pb.ListScopesResponse{Scopes: each(page.Items, toScope), NextPageToken: page.NextToken}, err
}

func (s adminService) ListReviews(ctx context.Context, req *pb.ListReviewsRequest) (*pb.ListReviewsResponse, error) {
	page, err := s.app.ListReviews(ctx, fromEnum[semantic.ReviewKind](req.Kind), pageOf(req))
	return &pb.ListReviewsResponse{
		Reviews: each(page.Items, toReview), NextPageToken: page.NextToken,
		Held: page.Counts[semantic.ReviewHeld], Conflicts: page.Counts[semantic.ReviewConflict], Unconfirmed: page.Counts[semantic.ReviewUnconfirmed],
	}, err
}

func (s adminService) CountDecisions(ctx context.Context, req *pb.CountDecisionsRequest) (*pb.CountDecisionsResponse, error) {
	counts, err := s.app.CountDecisions(ctx, int(req.Days))
	return &pb.CountDecisionsResponse{Counts: each(counts, func(c semantic.DecisionCount) *pb.DecisionCount {
		return &pb.DecisionCount{Day: toTimestamp(c.Day), Outcome: toEnum[pb.Outcome](c.Outcome), Count: c.Count}
	})}, err
}

func toScope(s app.ScopeSummary) *pb.Scope {
	return &pb.Scope{
		User: s.User, Space: s.Space, CurrentFacts: s.CurrentFacts, HeldFacts: s.HeldFacts, Conversations: s.Conversations, ActiveTime: toTimestamp(s.ActiveAt),
	}
}

func toReview(r app.Review) *pb.Review {
	return &pb.Review{User: r.User, Space: r.Space, Fact: toFact(r.Fact), Rivals: each(r.Rivals, toFact), Decision: optional(r.Decision, toDecision)}
}
