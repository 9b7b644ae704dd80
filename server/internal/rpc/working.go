package rpc

import (
	"cmp"
	"context"

	"github.com/carryover-memory/carryover/internal/app"
	"github.com/carryover-memory/carryover/internal/store/working"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

type workingService struct {
	pb.UnsafeWorkingServiceServer
	app *app.App
}

func (s workingService) GetState(ctx context.Context, req *pb.GetStateRequest) (*pb.GetStateResponse, error) {
	entry, err := s.app.GetState(ctx, req.User, req.Conversation, req.Key)
	return &pb.GetStateResponse{Entry: toStateEntry(entry)}, err
}

func (s workingService) PutState(ctx context.Context, req *pb.PutStateRequest) (*pb.PutStateResponse, error) {
	manifest, replay := fromManifest(req.Manifest), fromEnum[memory.Replay](req.Replay)
	if manifest.Replay = cmp.Or(manifest.Replay, replay); replay != "" && replay != manifest.Replay {
		return nil, memory.Invalidf("replay", "differs from manifest.replay")
	}
	entry, err := s.app.PutState(ctx, app.StateChange{
		User: req.User, Revision: req.Revision, Request: requestOf(req),
		Entry: memory.StateEntry{Conversation: req.Conversation, Key: req.Key, Value: req.Value, Manifest: manifest},
	})
	entry.Value = "" // the caller has it, and it may be large
	return &pb.PutStateResponse{Entry: toStateEntry(entry)}, err
}

func (s workingService) DeleteState(ctx context.Context, req *pb.DeleteStateRequest) (*pb.DeleteStateResponse, error) {
	err := s.app.DeleteState(ctx, app.StateChange{
		User: req.User, Revision: req.Revision, Request: requestOf(req),
		Entry: memory.StateEntry{Conversation: req.Conversation, Key: req.Key},
	})
	return &pb.DeleteStateResponse{}, err
}

func (s workingService) ListStateEntries(ctx context.Context, req *pb.ListStateEntriesRequest) (*pb.ListStateEntriesResponse, error) {
	page, err := s.app.ListStateEntries(ctx, req.User, req.Conversation, pageOf(req))
	return &pb.ListStateEntriesResponse{NextPageToken: page.NextToken, Items: each(page.Items, func(e working.Sized) *pb.ListStateEntriesResponse_Item {
		return &pb.ListStateEntriesResponse_Item{Entry: toStateEntry(e.StateEntry), ValueBytes: int64(e.Size)}
	})}, err
}

func toStateEntry(e memory.StateEntry) *pb.StateEntry {
	return &pb.StateEntry{
		Conversation: e.Conversation, Key: e.Key, Value: e.Value, Revision: e.Revision, Manifest: toManifest(e.Manifest),
		UpdateTime: toTimestamp(e.UpdatedAt), ExpireTime: toTimestamp(e.ExpiresAt),
	}
}
