package rpc

import (
	"context"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/carryover-memory/carryover/internal/app"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
	"github.com/carryover-memory/carryover/retrieval"
)

const defaultRecallLimit = 10

type recallService struct {
	pb.UnsafeRecallServiceServer
	app *app.App
}

func (s recallService) Recall(ctx context.Context, req *pb.RecallRequest) (*pb.RecallResponse, error) {
	query := app.RecallQuery{
		User: req.User, Spaces: req.Spaces, Conversation: req.Conversation, Text: req.Query,
		Tiers: each(req.Tiers, fromEnum[memory.Tier, pb.Tier]), Limit: int(orElse(req.Limit, defaultRecallLimit)),
		Now: fromTimestamp(req.Now), Weights: retrieval.DefaultWeights(),
	}
	if req.TokenBudget != nil {
		query.TokenBudget = new(int(*req.TokenBudget))
	}
	if given, defaults := req.Weights, query.Weights; given != nil {
		query.Weights = retrieval.Weights{
			Relevance:  orElse(given.Relevance, defaults.Relevance),
			Recency:    orElse(given.Recency, defaults.Recency),
			Importance: orElse(given.Importance, defaults.Importance),
		}
	}
	if query.Weights == (retrieval.Weights{}) {
		return nil, memory.Invalidf("weights", "cannot all be zero")
	}
	recalled, err := s.app.Recall(ctx, query)
	return &pb.RecallResponse{
		Items:   each(recalled.Items, func(item retrieval.Item) *pb.RecallItem { return toRecallItem(item, recalled.Now) }),
		Context: recalled.Text, ContextTokens: int32(recalled.Tokens), PendingEvents: recalled.PendingEvents, WordsOnly: recalled.WordsOnly,
	}, err
}

func orElse[T any](given *T, otherwise T) T {
	if given == nil {
		return otherwise
	}
	return *given
}

func toRecallItem(item retrieval.Item, now time.Time) *pb.RecallItem {
	return &pb.RecallItem{
		Tier: toEnum[pb.Tier](item.Tier), Text: item.Text, Trust: pb.Trust_TRUST_UNVERIFIED, Outdated: item.Outdated,
		Evidence: toLatestEvidence(item.Evidence), Source: toEnum[pb.Source](item.Source),
		Time: toTimestamp(item.Time), Age: durationpb.New(max(0, now.Sub(item.Time))),
		Fact: toOptionalFact(item.Fact), Role: string(item.Role), Speaker: item.Speaker, Space: item.Space, Truncated: item.Truncated,
		Score: &pb.Score{
			Total: item.Score.Total, Relevance: item.Score.Relevance, Recency: item.Score.Recency, Importance: item.Score.Importance,
			Words: item.Score.Words, Similarity: item.Score.Similarity,
		},
	}
}
