package rpc

import (
	"cmp"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func fromManifest(m *pb.Manifest) memory.Manifest {
	return memory.Manifest{
		Owner: m.GetOwner(), Lifetime: fromEnum[memory.Lifetime](m.GetLifetime()), Run: m.GetRunId(), TTL: m.GetTtl().AsDuration(),
		Sensitivity: m.GetSensitivity(), FreshFor: m.GetFreshFor().AsDuration(), Replay: fromEnum[memory.Replay](m.GetReplay()),
	}
}

// toManifest spells out what the zero value means.
func toManifest(m memory.Manifest) *pb.Manifest {
	return &pb.Manifest{
		Owner: m.Owner, Lifetime: toEnum[pb.Lifetime](cmp.Or(m.Lifetime, memory.LifetimeIndefinite)), RunId: m.Run, Ttl: toDuration(m.TTL),
		Sensitivity: m.Sensitivity, FreshFor: toDuration(m.FreshFor), Replay: toEnum[pb.Replay](cmp.Or(m.Replay, memory.ReplayAlways)),
	}
}

func toDuration(d time.Duration) *durationpb.Duration {
	if d == 0 {
		return nil
	}
	return durationpb.New(d)
}
