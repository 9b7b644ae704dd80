package rpc

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/carryover-memory/carryover/internal/app"
	"github.com/carryover-memory/carryover/internal/checkpoint"
	"github.com/carryover-memory/carryover/internal/store/working"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

type checkpointService struct {
	pb.UnsafeCheckpointServiceServer
	app *app.App
}

func (s checkpointService) PutCheckpoint(ctx context.Context, req *pb.PutCheckpointRequest) (*pb.PutCheckpointResponse, error) {
	c, err := fromCheckpoint("checkpoint", req.Checkpoint)
	if err != nil {
		return nil, err
	}
	generation, err := s.app.PutCheckpoints(ctx, app.ThreadWriter{User: req.User, Generation: req.Generation, Request: requestOf(req)},
		[]checkpoint.Checkpoint{c}, nil, app.Retention{KeepLast: int(req.KeepLast), TTL: req.Ttl.AsDuration()})
	return &pb.PutCheckpointResponse{Generation: generation}, err
}

func (s checkpointService) PutCheckpointWrites(ctx context.Context, req *pb.PutCheckpointWritesRequest) (*pb.PutCheckpointWritesResponse, error) {
	writes, err := fromCheckpointWrites("", &pb.CheckpointWrites{Thread: req.Thread, Namespace: req.Namespace, CheckpointId: req.CheckpointId, Writes: req.Writes})
	if err != nil {
		return nil, err
	}
	generation, err := s.app.PutCheckpoints(ctx, app.ThreadWriter{User: req.User, Generation: req.Generation, Request: requestOf(req)},
		nil, []app.CheckpointWrites{writes}, app.Retention{})
	return &pb.PutCheckpointWritesResponse{Generation: generation}, err
}

func (s checkpointService) BatchPutCheckpoints(ctx context.Context, req *pb.BatchPutCheckpointsRequest) (_ *pb.BatchPutCheckpointsResponse, err error) {
	checkpoints, writes := make([]checkpoint.Checkpoint, len(req.Checkpoints)), make([]app.CheckpointWrites, len(req.Writes))
	for i, given := range req.Checkpoints {
		if checkpoints[i], err = fromCheckpoint(fmt.Sprintf("checkpoints[%d]", i), given); err != nil {
			return nil, err
		}
	}
	for i, given := range req.Writes {
		if writes[i], err = fromCheckpointWrites(fmt.Sprintf("writes[%d].", i), given); err != nil {
			return nil, err
		}
	}
	generation, err := s.app.PutCheckpoints(ctx, app.ThreadWriter{User: req.User, Generation: req.Generation},
		checkpoints, writes, app.Retention{KeepLast: int(req.KeepLast), TTL: req.Ttl.AsDuration()})
	return &pb.BatchPutCheckpointsResponse{Generation: generation}, err
}

func (s checkpointService) GetCheckpoint(ctx context.Context, req *pb.GetCheckpointRequest) (*pb.GetCheckpointResponse, error) {
	if err := checkGraphNamespace("namespace", req.Namespace); err != nil {
		return nil, err
	}
	c, generation, err := s.app.GetCheckpoint(ctx, req.User, req.Thread, checkpoint.Ref{Namespace: req.Namespace, ID: req.Id})
	return &pb.GetCheckpointResponse{Saved: toSavedCheckpoint(c), Generation: generation}, err
}

func (s checkpointService) ListCheckpoints(ctx context.Context, req *pb.ListCheckpointsRequest) (*pb.ListCheckpointsResponse, error) {
	if err := checkGraphNamespace("namespace", req.GetNamespace()); err != nil {
		return nil, err
	}
	listed, err := s.app.ListCheckpoints(ctx, app.CheckpointList{
		User: req.User, Filter: req.Filter, Limit: countOr(req.Limit, math.MaxInt),
		CheckpointQuery: working.CheckpointQuery{Thread: req.Thread, Namespace: req.Namespace, ID: req.Id, Before: req.Before},
	}, pageOf(req))
	saved := each(listed.Items, func(c app.ListedCheckpoint) *pb.SavedCheckpoint { return toSavedCheckpoint(c.Checkpoint) })
	return &pb.ListCheckpointsResponse{Checkpoints: saved, NextPageToken: listed.NextToken}, err
}

func (s checkpointService) ListChannelHistory(ctx context.Context, req *pb.ListChannelHistoryRequest) (*pb.ListChannelHistoryResponse, error) {
	if err := checkGraphNamespace("namespace", req.Namespace); err != nil {
		return nil, err
	}
	listed, err := s.app.ListChannelHistory(ctx, app.ChannelHistory{
		User: req.User, Thread: req.Thread, Checkpoint: checkpoint.Ref{Namespace: req.Namespace, ID: req.CheckpointId}, Channels: req.Channels,
	}, pageOf(req))
	steps := each(listed.Items, func(step app.HistoryStep) *pb.ChannelHistoryStep {
		return &pb.ChannelHistoryStep{CheckpointId: step.ID, Seeds: toChannels(step.Seeds, step.Versions, step.Values), Writes: each(step.Writes, toPendingWrite)}
	})
	return &pb.ListChannelHistoryResponse{Steps: steps, NextPageToken: listed.NextToken}, err
}

func (s checkpointService) CopyThread(ctx context.Context, req *pb.CopyThreadRequest) (*pb.CopyThreadResponse, error) {
	return &pb.CopyThreadResponse{}, s.app.CopyThread(ctx, app.ThreadWriter{User: req.User, Request: requestOf(req)}, req.Source, req.Target)
}

func (s checkpointService) DeleteThread(ctx context.Context, req *pb.DeleteThreadRequest) (*pb.DeleteThreadResponse, error) {
	return &pb.DeleteThreadResponse{}, s.app.PruneThreads(ctx, app.ThreadWriter{User: req.User, Request: requestOf(req)}, []string{req.Thread}, 0)
}

func (s checkpointService) PruneThreads(ctx context.Context, req *pb.PruneThreadsRequest) (*pb.PruneThreadsResponse, error) {
	keep := countOr(req.KeepLast, 1)
	switch {
	case req.KeepNone && req.KeepLast != nil:
		return nil, memory.Invalidf("keep_last", "cannot be given with keep_none")
	case req.KeepNone:
		keep = 0
	case keep == 0:
		return nil, memory.Invalidf("keep_last", "must be 1 or more; keep_none deletes the threads")
	}
	return &pb.PruneThreadsResponse{}, s.app.PruneThreads(ctx, app.ThreadWriter{User: req.User, Request: requestOf(req)}, req.Threads, keep)
}

func (s checkpointService) DeleteRunCheckpoints(ctx context.Context, req *pb.DeleteRunCheckpointsRequest) (*pb.DeleteRunCheckpointsResponse, error) {
	return &pb.DeleteRunCheckpointsResponse{}, s.app.DeleteRunCheckpoints(ctx, app.ThreadWriter{User: req.User, Request: requestOf(req)}, req.RunIds)
}

// checkGraphNamespace does what the rule for ids cannot, because a namespace may be empty and grows with each nested graph.
func checkGraphNamespace(field, namespace string) error {
	if strings.Contains(namespace, "\x00") {
		return memory.Invalidf(field, "contains NUL, which an id cannot")
	}
	return nil
}

// fromCheckpointWrites names a field at fault after the given prefix.
func fromCheckpointWrites(prefix string, given *pb.CheckpointWrites) (app.CheckpointWrites, error) {
	return app.CheckpointWrites{
		Thread: given.Thread, After: checkpoint.Ref{Namespace: given.Namespace, ID: given.CheckpointId}, Writes: each(given.Writes, fromPendingWrite),
	}, checkGraphNamespace(prefix+"namespace", given.Namespace)
}

func fromCheckpoint(field string, given *pb.Checkpoint) (checkpoint.Checkpoint, error) {
	c := checkpoint.Checkpoint{
		Link: checkpoint.Link{
			Ref: checkpoint.Ref{Namespace: given.Namespace, ID: given.Id}, Parent: given.ParentId, RunID: given.RunId,
			Versions: map[string]string{}, Inline: checkpoint.Inline{}, DeltaChannels: given.DeltaChannels,
		},
		Thread: given.Thread, Metadata: given.Metadata, Body: fromTypedBytes(given.Body), Values: map[string]checkpoint.Value{},
	}
	for i, channel := range given.Channels {
		if _, repeated := c.Versions[channel.Name]; repeated {
			return c, memory.Invalidf(fmt.Sprintf("%s.channels[%d].name", field, i), "is that of an earlier channel")
		}
		c.Versions[channel.Name] = channel.Version
		switch size := len(channel.Value.GetData()); {
		case channel.Value == nil:
		case !channel.Inline:
			c.Values[channel.Name] = fromTypedBytes(channel.Value)
		case size > checkpoint.MaxInlineBytes:
			return c, memory.Invalidf(fmt.Sprintf("%s.channels[%d].value", field, i), "is %d bytes, over the limit of %d for an inline one", size, checkpoint.MaxInlineBytes)
		default:
			c.Inline[channel.Name] = fromTypedBytes(channel.Value)
		}
	}
	return c, checkGraphNamespace(field+".namespace", given.Namespace)
}

func toSavedCheckpoint(c checkpoint.Checkpoint) *pb.SavedCheckpoint {
	return &pb.SavedCheckpoint{
		Checkpoint: &pb.Checkpoint{
			Thread: c.Thread, Namespace: c.Namespace, Id: c.ID, ParentId: c.Parent, Body: toTypedBytes(c.Body), Metadata: c.Metadata,
			Channels: toChannels(slices.Sorted(maps.Keys(c.Versions)), c.Versions, c.Values), DeltaChannels: c.DeltaChannels, RunId: c.RunID,
		},
		Writes: each(c.Writes, toPendingWrite),
	}
}

func toChannels(names []string, versions map[string]string, values map[string]checkpoint.Value) []*pb.Channel {
	return each(names, func(name string) *pb.Channel {
		channel := &pb.Channel{Name: name, Version: versions[name]}
		if value, stored := values[name]; stored {
			channel.Value = toTypedBytes(value)
		}
		return channel
	})
}

func fromPendingWrite(given *pb.PendingWrite) checkpoint.Write {
	return checkpoint.Write{
		TaskID: given.TaskId, TaskPath: given.TaskPath, Index: given.Index, Channel: given.Channel, Value: fromTypedBytes(given.Value), Overwrite: given.Overwrite,
	}
}

func toPendingWrite(w checkpoint.Write) *pb.PendingWrite {
	return &pb.PendingWrite{
		TaskId: w.TaskID, TaskPath: w.TaskPath, Index: w.Index, Channel: w.Channel, Value: toTypedBytes(w.Value),
	}
}

func fromTypedBytes(b *pb.TypedBytes) checkpoint.Value {
	return checkpoint.Value{Type: b.GetType(), Data: b.GetData()}
}

func toTypedBytes(v checkpoint.Value) *pb.TypedBytes {
	return &pb.TypedBytes{Type: v.Type, Data: v.Data}
}
