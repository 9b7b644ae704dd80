package rpc

import (
	"context"

	"github.com/carryover-memory/carryover/internal/app"
	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/control"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

type erasureService struct {
	pb.UnimplementedErasureServiceServer
	app *app.App
}

func (s erasureService) EraseEvents(ctx context.Context, req *pb.EraseEventsRequest) (*pb.EraseEventsResponse, error) {
	receipt, err := s.app.EraseEvents(ctx, req.User, req.Conversation, req.EventIds, eraseOptions(req, req.Wait))
	return &pb.EraseEventsResponse{Receipt: toReceipt(receipt)}, err
}

func (s erasureService) EraseConversation(ctx context.Context, req *pb.EraseConversationRequest) (*pb.EraseConversationResponse, error) {
	receipt, err := s.app.EraseConversation(ctx, req.User, req.Conversation, eraseOptions(req, req.Wait))
	return &pb.EraseConversationResponse{Receipt: toReceipt(receipt)}, err
}

func (s erasureService) EraseUser(ctx context.Context, req *pb.EraseUserRequest) (*pb.EraseUserResponse, error) {
	receipt, err := s.app.EraseScope(ctx, app.Owner{User: req.User}, eraseOptions(req, req.Wait))
	return &pb.EraseUserResponse{Receipt: toReceipt(receipt)}, err
}

func (s erasureService) EraseSpace(ctx context.Context, req *pb.EraseSpaceRequest) (*pb.EraseSpaceResponse, error) {
	receipt, err := s.app.EraseScope(ctx, app.Owner{Space: req.Space}, eraseOptions(req, req.Wait))
	return &pb.EraseSpaceResponse{Receipt: toReceipt(receipt)}, err
}

func (s erasureService) EraseTenant(ctx context.Context, req *pb.EraseTenantRequest) (*pb.EraseTenantResponse, error) {
	receipt, err := s.app.EraseTenant(ctx, req.Tenant, eraseOptions(req, req.Wait))
	return &pb.EraseTenantResponse{Receipt: toReceipt(receipt)}, err
}

func (s erasureService) ListErasures(ctx context.Context, req *pb.ListErasuresRequest) (*pb.ListErasuresResponse, error) {
	page, err := s.app.ListErasures(ctx, req.Tenant, ownerOf(req), pageOf(req))
	return &pb.ListErasuresResponse{Erasures: each(page.Items, toErasure), NextPageToken: page.NextToken}, err
}

func eraseOptions(req interface {
	identified
	GetDryRun() bool
}, wait *bool,
) app.EraseOptions {
	return app.EraseOptions{DryRun: req.GetDryRun(), Wait: orElse(wait, true), Request: requestOf(req)}
}

func toReceipt(r app.Receipt) *pb.Receipt {
	receipt := &pb.Receipt{
		Id: r.ID, DryRun: r.DryRun, Purged: r.Purged, AlreadyDone: r.AlreadyDone, RelatedFactIds: r.Related,
		BeyondReach: each(r.Beyond, func(b app.BeyondReach) *pb.BeyondReach {
			return &pb.BeyondReach{Kind: b.Kind, Advice: b.Advice, Count: b.Count, Handles: each(b.Handles, toHandle), Files: b.Files}
		}),
	}
	for _, layer := range store.Layers {
		if count, found := r.Tally[layer]; found {
			receipt.Layers = append(receipt.Layers, &pb.LayerCount{Layer: string(layer), Deleted: count.Deleted, Rewritten: count.Rewritten})
		}
	}
	return receipt
}

func toErasure(e control.Erasure) *pb.Erasure {
	erasure := &pb.Erasure{Id: e.ID, Time: toTimestamp(e.Time), Kind: string(e.Kind), Targets: e.Targets}
	if e.Kind != control.ErasedTenant {
		erasure.ScopeId = e.Scope.String()
	}
	return erasure
}
