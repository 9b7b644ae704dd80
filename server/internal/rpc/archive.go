package rpc

import (
	"errors"
	"io"

	"github.com/carryover-memory/carryover/internal/app"
	"github.com/carryover-memory/carryover/internal/archive"
	"github.com/carryover-memory/carryover/internal/store/control"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

type archiveService struct {
	pb.UnimplementedArchiveServiceServer
	app *app.App
}

func (s archiveService) Export(req *pb.ExportRequest, stream pb.ArchiveService_ExportServer) error {
	selection := archive.Selection{User: req.GetUser(), Space: req.GetSpace(), Ledger: req.GetLedger()}
	records, err := s.app.Export(stream.Context(), selection, func(data []byte) error { return stream.Send(&pb.ExportResponse{Data: data}) })
	if err != nil {
		return err
	}
	return stream.Send(&pb.ExportResponse{Records: records})
}

func (s archiveService) Restore(stream pb.ArchiveService_RestoreServer) error {
	if err := s.app.MayRestore(stream.Context()); err != nil { // or any key could keep the few places for restores, by sending nothing
		return err
	}
	first, err := stream.Recv()
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	restored, err := s.app.Restore(stream.Context(), &upload{stream: stream, rest: first.GetData(), err: err}, first.GetForce())
	if err != nil {
		return err
	}
	return stream.SendAndClose(&pb.RestoreResponse{
		Restored: toTally(restored.Scopes[app.ScopeRestored]), AlreadyRestored: toTally(restored.Scopes[app.ScopeAlreadyRestored]),
		Erased: toTally(restored.Scopes[app.ScopeErased]), Occupied: toTally(restored.Scopes[app.ScopeOccupied]),
		Records: restored.Records, ReplayedErasures: restored.Replayed, PolicyDiffers: restored.PolicyDiffers, ModelDiffers: restored.ModelDiffers,
	})
}

// upload reads the bytes of a stream's messages.
type upload struct {
	stream pb.ArchiveService_RestoreServer
	rest   []byte
	err    error
}

func (u *upload) Read(p []byte) (int, error) {
	for len(u.rest) == 0 {
		if u.err != nil {
			return 0, u.err
		}
		var next *pb.RestoreRequest
		next, u.err = u.stream.Recv()
		u.rest = next.GetData()
	}
	n := copy(p, u.rest)
	u.rest = u.rest[n:]
	return n, nil
}

func toTally(scopes []control.ScopeName) *pb.ScopeTally {
	const maxNames = 100
	tally := &pb.ScopeTally{Count: int64(len(scopes))}
	for _, scope := range scopes[:min(len(scopes), maxNames)] {
		if scope.Kind == control.SpaceScope {
			tally.Spaces = append(tally.Spaces, scope.Name)
		} else {
			tally.Users = append(tally.Users, scope.Name)
		}
	}
	return tally
}
