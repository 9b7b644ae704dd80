package server_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/internal/servertest"
	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/store/control"
	"github.com/carryover-memory/carryover/internal/store/postgres"
	"github.com/carryover-memory/carryover/internal/store/sqlite"
	"github.com/carryover-memory/carryover/internal/testenv"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
	"github.com/carryover-memory/carryover/server"
)

// databaseOf opens a server's database, to look behind the API.
func databaseOf(t *testing.T, config server.Config) *store.DB {
	t.Helper()
	open, source := postgres.Open, config.DatabaseURL
	if source == "" {
		open, source = sqlite.Open, config.DataDir
	}
	db := must(open(t.Context(), source))
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	return db
}

// incompressible returns printable bytes that depend only on the seed.
func incompressible(seed uint64, size int) []byte {
	random, data := rand.New(rand.NewPCG(seed, 0)), make([]byte, size)
	for i := range data {
		data[i] = byte('!' + random.IntN('~'-'!'))
	}
	return data
}

func typed[Data string | []byte](data Data) *pb.TypedBytes {
	return &pb.TypedBytes{Type: "bytes", Data: []byte(data)}
}

// plantCheckpoints marks every table of checkpoints.
func plantCheckpoints(t *testing.T, c *client.Client, user, marker string) {
	t.Helper()
	for _, planted := range []*pb.Checkpoint{
		{Thread: "t", Id: "1", RunId: "run", Body: typed(marker), Channels: []*pb.Channel{{Name: "c", Version: "1", Value: typed(strings.Repeat(marker, 4000))}}},
		{Thread: "t", Id: "2", ParentId: "1"},
		{Thread: marker, Namespace: marker, Id: marker},
	} {
		must(c.PutCheckpoint(t.Context(), &pb.PutCheckpointRequest{User: user, Checkpoint: planted}))
	}
	must(c.PutCheckpointWrites(t.Context(), &pb.PutCheckpointWritesRequest{
		User: user, Thread: "t", CheckpointId: "1", Writes: []*pb.PendingWrite{{TaskId: marker, Channel: "c", Value: typed(marker)}},
	}))
}

func putCheckpoint(t *testing.T, c *client.Client, checkpoint *pb.Checkpoint) {
	t.Helper()
	must(c.PutCheckpoint(t.Context(), &pb.PutCheckpointRequest{User: ada, Checkpoint: checkpoint}))
}

// putWrites writes after a checkpoint of the thread "t".
func putWrites(t *testing.T, c *client.Client, id string, writes ...*pb.PendingWrite) {
	t.Helper()
	must(c.PutCheckpointWrites(t.Context(), &pb.PutCheckpointWritesRequest{User: ada, Thread: "t", CheckpointId: id, Writes: writes}))
}

func getCheckpoint(t *testing.T, c *client.Client, thread, id string) (*pb.SavedCheckpoint, error) {
	t.Helper()
	got, err := c.GetCheckpoint(t.Context(), &pb.GetCheckpointRequest{User: ada, Thread: thread, Id: id})
	return got.GetSaved(), err
}

// listedCheckpoints names what a list gives, as "thread/namespace/id".
func listedCheckpoints(t *testing.T, c *client.Client, req *pb.ListCheckpointsRequest) string {
	t.Helper()
	var names []string
	req.User = ada
	for _, saved := range collect(c.Checkpoints(t.Context(), req)) {
		names = append(names, saved.Checkpoint.Thread+"/"+saved.Checkpoint.Namespace+"/"+saved.Checkpoint.Id)
	}
	return strings.Join(names, " ")
}

func TestACheckpointIsRebuiltFromTheVersionsOfItsChannels(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		first := &pb.Checkpoint{Thread: "t", Id: "B", Body: typed("\x00\xff"), Channels: []*pb.Channel{
			{Name: "dropped", Version: "1", Value: typed("x")}, {Name: "empty", Version: "1", Value: &pb.TypedBytes{}}, {Name: "same", Version: "1", Value: typed("kept")},
		}}
		second := &pb.Checkpoint{
			Thread: "t", Id: "a", ParentId: "B", RunId: "r", Body: typed("body"), Metadata: `{"n":  9007199254740993, "s": "\u0000"}`, DeltaChannels: []string{"none"},
			Channels: []*pb.Channel{{Name: "empty", Version: "1"}, {Name: "none", Version: "2"}, {Name: "same", Version: "1"}},
		}
		putCheckpoint(t, s.Client, &pb.Checkpoint{Thread: "t", Id: "a", Metadata: `"replaced"`})
		putCheckpoint(t, s.Client, second)
		putCheckpoint(t, s.Client, first)
		putCheckpoint(t, s.Client, &pb.Checkpoint{Thread: "t", Id: "A", Channels: []*pb.Channel{{Name: "same", Version: "1", Value: typed("ignored")}}})
		putCheckpoint(t, s.Client, &pb.Checkpoint{Thread: "t", Namespace: "sub", Id: "z", Channels: []*pb.Channel{{Name: "none", Version: "2", Value: typed("apart")}}})

		second.Channels[0].Value, second.Channels[2].Value = &pb.TypedBytes{}, typed("kept")
		latest := must(getCheckpoint(t, s.Client, "t", "")).Checkpoint
		assert.True(t, proto.Equal(second, latest), "the latest has the greatest id, byte by byte: %v", latest)
		assert.True(t, proto.Equal(first, must(getCheckpoint(t, s.Client, "t", "B")).Checkpoint))
		_, err := getCheckpoint(t, s.Client, "t", "z")
		require.ErrorIs(t, err, memory.ErrNotFound)
	})
}

func TestAnInlineValueIsSmallAndBelongsToItsCheckpointAlone(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		inline := func(name string, value *pb.TypedBytes) *pb.Channel {
			return &pb.Channel{Name: name, Version: "1", Value: value, Inline: true}
		}
		first := &pb.Checkpoint{Thread: "t", Id: "1", Channels: []*pb.Channel{inline("empty", &pb.TypedBytes{}), inline("largest", typed(incompressible(1, 1024)))}}
		putCheckpoint(t, s.Client, first)
		putCheckpoint(t, s.Client, &pb.Checkpoint{Thread: "t", Id: "2", Channels: []*pb.Channel{inline("largest", nil)}})
		for i, channel := range must(getCheckpoint(t, s.Client, "t", "1")).Checkpoint.Channels {
			assert.True(t, proto.Equal(first.Channels[i].Value, channel.Value), channel.Name)
		}
		assert.Nil(t, must(getCheckpoint(t, s.Client, "t", "2")).Checkpoint.Channels[0].Value)
		assert.Empty(t, s.Dump()["channel_values"])

		first.Channels[1].Value = typed(incompressible(1, 1025))
		_, err := s.PutCheckpoint(t.Context(), &pb.PutCheckpointRequest{User: ada, Checkpoint: first})
		assert.Equal(t, "checkpoint.channels[1].value", blamedField(err))
	})
}

func TestPendingWritesMayComeFirstAndAreOrdered(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		write := func(path, task string, index int32, value string, overwrite bool) *pb.PendingWrite {
			return &pb.PendingWrite{TaskPath: path, TaskId: task, Index: index, Channel: "c", Value: typed(value), Overwrite: overwrite}
		}
		putWrites(t, s.Client, "1", write("b", "A", 0, "6", false), write("a", "b", 10, "5", false), write("a", "b", 2, "4", false), write("a", "b", -3, "lost", true))
		_, err := getCheckpoint(t, s.Client, "t", "")
		require.ErrorIs(t, err, memory.ErrNotFound)
		putCheckpoint(t, s.Client, &pb.Checkpoint{Thread: "t", Id: "1"})
		putWrites(t, s.Client, "1", write("a", "b", 2, "lost", false), write("a", "b", -3, "lost", true), write("a", "b", -3, "3", true),
			write("a", "C", 0, "2", false), write("a", "C", 0, "lost", false), write("", "z", 0, "1", false))

		var got []string
		for _, w := range must(getCheckpoint(t, s.Client, "t", "")).Writes {
			got = append(got, fmt.Sprintf("%s:%d", w.Value.Data, w.Index))
		}
		assert.Equal(t, []string{"1:0", "2:0", "3:-3", "4:2", "5:10", "6:0"}, got)
	})
}

func TestABatchIsStoredAsIfItsPartsCameOneAtATime(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		writes := func(thread, value string, overwrite bool) *pb.CheckpointWrites {
			return &pb.CheckpointWrites{Thread: thread, CheckpointId: "2", Writes: []*pb.PendingWrite{{TaskId: "a", Channel: "c", Value: typed(value), Overwrite: overwrite}}}
		}
		checkpoint := func(thread, id, text string) *pb.Checkpoint {
			return &pb.Checkpoint{Thread: thread, Id: id, Body: typed(text), Channels: []*pb.Channel{{Name: "c", Version: id, Value: typed(text)}}}
		}
		batch := &pb.BatchPutCheckpointsRequest{
			User: ada, KeepLast: 1,
			Checkpoints: []*pb.Checkpoint{checkpoint("t", "1", "old"), checkpoint("t", "2", "first"), checkpoint("u", "2", "other"), checkpoint("t", "2", "second")},
			Writes: []*pb.CheckpointWrites{
				writes("t", "first", false), writes("t", "second", false), writes("u", "first", true), writes("u", "second", true), writes("u", "third", false),
				{Thread: "v", CheckpointId: "1", Namespace: "\x00"},
			},
		}
		_, err := s.BatchPutCheckpoints(t.Context(), batch)
		require.ErrorContains(t, err, "writes[5].namespace")
		assert.Empty(t, listedCheckpoints(t, s.Client, &pb.ListCheckpointsRequest{}))

		batch.Writes = batch.Writes[:5]
		for range 2 {
			must(s.BatchPutCheckpoints(t.Context(), batch))
			assert.Equal(t, "u//2 t//2", listedCheckpoints(t, s.Client, &pb.ListCheckpointsRequest{}))
			for thread, want := range map[string]string{"t": "second first first", "u": "other other second"} {
				got := must(getCheckpoint(t, s.Client, thread, ""))
				assert.Equal(t, want, fmt.Sprintf("%s %s %s", got.Checkpoint.Body.Data, got.Checkpoint.Channels[0].Value.Data, got.Writes[0].Value.Data))
			}
		}
		assert.Empty(t, s.Dump()["requests"])
	})
}

func TestAWriteSharesItsBytesWithTheValueThatItBecomes(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		const size = 200_000
		shared, pending := incompressible(1, size), incompressible(2, size)
		putCheckpoint(t, s.Client, &pb.Checkpoint{Thread: "t", Id: "1"})
		putWrites(t, s.Client, "1", &pb.PendingWrite{TaskId: "a", Channel: "c", Value: typed(shared)})
		putCheckpoint(t, s.Client, &pb.Checkpoint{Thread: "t", Id: "2", Channels: []*pb.Channel{{Name: "c", Version: "2", Value: typed(shared)}}})
		dump := s.Dump()
		assert.Less(t, len(dump["checkpoint_writes"])+len(dump["channel_values"])+len(dump["channel_chunks"]), size*5/4)

		putWrites(t, s.Client, "2", &pb.PendingWrite{TaskId: "a", Channel: "c", Value: typed(pending)})
		must(s.PruneThreads(t.Context(), &pb.PruneThreadsRequest{User: ada, Threads: []string{"t"}}))
		got := must(getCheckpoint(t, s.Client, "t", ""))
		assert.True(t, bytes.Equal(shared, got.Checkpoint.Channels[0].Value.Data))
		assert.True(t, bytes.Equal(pending, got.Writes[0].Value.Data), "pruning keeps the chunks that only a write holds")
	})
}

func TestCheckpointListsFilterBeforeTheyLimit(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		for step, name := range []string{"t//1", "t//2", "t/a:1|b/2", "u//2", "t//3", "u//4"} {
			parts := strings.Split(name, "/")
			putCheckpoint(t, s.Client, &pb.Checkpoint{Thread: parts[0], Namespace: parts[1], Id: parts[2], Metadata: fmt.Sprintf(`{"odd": %t}`, step%2 == 1)})
		}
		for want, req := range map[string]*pb.ListCheckpointsRequest{
			"u//4 t//3 u//2 t/a:1|b/2 t//2 t//1": {},
			"t//3 t/a:1|b/2 t//2 t//1":           {Thread: "t"},
			"t//3 t//2 t//1":                     {Thread: "t", Namespace: new("")},
			"t/a:1|b/2 t//2":                     {Thread: "t", Id: "2"},
			"t//1":                               {Before: "2"},
			"u//4 t//3 u//2":                     {Limit: new(int32(3))},
			"t//3 t/a:1|b/2":                     {Filter: `{"odd": false}`, Limit: new(int32(2))},
			"":                                   {Limit: new(int32(0))},
		} {
			for _, req.PageSize = range []int32{0, 1, 2} {
				assert.Equal(t, want, listedCheckpoints(t, s.Client, req))
			}
		}
		token := must(s.ListCheckpoints(t.Context(), &pb.ListCheckpointsRequest{User: ada, PageSize: 1})).NextPageToken
		for _, bad := range []*pb.ListCheckpointsRequest{
			{User: "eve", PageToken: token}, {User: ada, PageToken: token, Namespace: new("")},
			{User: ada, Limit: new(int32(-1))}, {User: ada, Filter: `{"odd": {"$is": 1}}`}, {User: ada, Namespace: new("\x00")},
		} {
			_, err := s.ListCheckpoints(t.Context(), bad)
			require.ErrorIs(t, err, memory.ErrInvalid)
		}
	})
}

func TestLargeCheckpointsWithLongIdsArePagedByBytes(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx := t.Context()
		long := func(seed uint64, size int) string { return string(incompressible(seed, size)) }
		thread, namespace, channel := long(1, 512), long(2, 1024), long(3, 512)
		values, parent := [][]byte{incompressible(4, 5<<20), nil, nil, nil, nil}, ""
		for i, value := range values {
			c := &pb.Checkpoint{Thread: thread, Namespace: namespace, Id: fmt.Sprint(i, long(5, 511)), ParentId: parent, Channels: []*pb.Channel{{Name: channel, Version: fmt.Sprint(i)}}}
			if value != nil {
				c.Channels[0].Value = typed(value)
			}
			putCheckpoint(t, s.Client, c)
			must(s.PutCheckpointWrites(ctx, &pb.PutCheckpointWritesRequest{User: ada, Thread: thread, Namespace: namespace, CheckpointId: c.Id, Writes: []*pb.PendingWrite{
				{TaskId: long(6, 512), Channel: channel, Value: typed(make([]byte, 1<<20))},
			}}))
			parent = c.Id
		}

		list := &pb.ListCheckpointsRequest{User: ada}
		assert.Len(t, must(s.ListCheckpoints(ctx, list)).Checkpoints, 2)
		all := collect(s.Checkpoints(ctx, list))
		require.Len(t, all, 5)
		assert.True(t, bytes.Equal(values[0], all[4].Checkpoint.Channels[0].Value.Data))

		history := &pb.ListChannelHistoryRequest{User: ada, Thread: thread, Namespace: namespace, CheckpointId: parent, Channels: []string{channel}}
		page := must(s.ListChannelHistory(ctx, history))
		require.Len(t, page.Steps, 1)
		assert.True(t, bytes.Equal(values[0], page.Steps[0].Seeds[0].Value.Data))
		assert.Len(t, collect(s.ChannelHistory(ctx, history)), 4)
		must(s.DeleteThread(ctx, &pb.DeleteThreadRequest{User: ada, Thread: thread}))
		history.PageToken = page.NextPageToken
		_, err := s.ListChannelHistory(ctx, history)
		require.ErrorIs(t, err, memory.ErrConflict, "half a history must not pass for a whole one")
	})
}

func TestAGrowingStateIsStoredOnce(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		const growth = 1000
		steps := testenv.Size(300, 1000)
		state := incompressible(1, steps*growth)
		valueAt := func(step int) []byte { return append(fmt.Append(nil, step), state[:step*growth]...) } // a list starts with its length
		for step := 1; step <= steps; step++ {
			c := &pb.Checkpoint{
				Thread: "t", Id: fmt.Sprintf("%04d", step), ParentId: fmt.Sprintf("%04d", step-1), Metadata: fmt.Sprintf(`{"step": %d}`, step),
				Channels: []*pb.Channel{{Name: "list", Version: fmt.Sprint(step), Value: typed(valueAt(step))}},
			}
			putCheckpoint(t, s.Client, c)
			putWrites(t, s.Client, c.Id, &pb.PendingWrite{TaskId: "task", Channel: "delta", Value: typed(c.Id)})
		}
		stored := func() int {
			dump := s.Dump()
			return len(dump["channel_values"]) + len(dump["channel_chunks"])
		}
		assert.Less(t, stored(), 4*len(state), "whole copies would take %d times its size", steps/2)
		for _, step := range []int{1, 9, 10, 150, steps} {
			assert.True(t, bytes.Equal(valueAt(step), must(getCheckpoint(t, s.Client, "t", fmt.Sprintf("%04d", step))).Checkpoint.Channels[0].Value.Data))
		}
		assert.Equal(t, "t//0002", listedCheckpoints(t, s.Client, &pb.ListCheckpointsRequest{Filter: `{"step": 2}`}))
		history := &pb.ListChannelHistoryRequest{User: ada, Thread: "t", CheckpointId: fmt.Sprintf("%04d", steps), Channels: []string{"delta"}}
		assert.Len(t, collect(s.ChannelHistory(t.Context(), history)), steps-1)

		last := &pb.Checkpoint{Thread: "t", Id: "last", Channels: []*pb.Channel{{Name: "list", Version: "last", Value: typed(valueAt(20))}}}
		must(s.PutCheckpoint(t.Context(), &pb.PutCheckpointRequest{User: ada, Checkpoint: last, KeepLast: 1}))
		assert.Less(t, stored(), 25*growth, "pruning frees the chunks that nothing holds")
		assert.True(t, bytes.Equal(valueAt(20), must(getCheckpoint(t, s.Client, "t", "")).Checkpoint.Channels[0].Value.Data))
	})
}

func TestThreadsAreCopiedDeletedAndExpireWhole(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx := t.Context()
		plantCheckpoints(t, s.Client, ada, "quokka")
		original := must(getCheckpoint(t, s.Client, "t", "1"))
		must(s.CopyThread(ctx, &pb.CopyThreadRequest{User: ada, Source: "unknown", Target: "copy"}))
		must(s.CopyThread(ctx, &pb.CopyThreadRequest{User: ada, Source: "t", Target: "copy"}))
		_, err := s.CopyThread(ctx, &pb.CopyThreadRequest{User: ada, Source: "quokka", Target: "copy"})
		require.ErrorIs(t, err, memory.ErrPrecondition)
		for _, unclear := range []*pb.PruneThreadsRequest{{KeepLast: new(int32(0))}, {KeepLast: new(int32(1)), KeepNone: true}} {
			unclear.User, unclear.Threads = ada, []string{"copy"}
			_, err = s.PruneThreads(ctx, unclear)
			require.ErrorContains(t, err, "keep_none")
		}
		must(s.PruneThreads(ctx, &pb.PruneThreadsRequest{User: ada, Threads: []string{"t", "quokka", "unknown"}, KeepNone: true}))
		assert.Equal(t, "copy//2 copy//1", listedCheckpoints(t, s.Client, &pb.ListCheckpointsRequest{}))
		original.Checkpoint.Thread = "copy"
		assert.True(t, proto.Equal(original, must(getCheckpoint(t, s.Client, "copy", "1"))))

		expire := &pb.PutCheckpointRequest{User: ada, Checkpoint: &pb.Checkpoint{Thread: "copy", Id: "3", Body: typed("quokka")}, Ttl: durationpb.New(time.Microsecond)}
		must(s.PutCheckpoint(ctx, expire))
		_, err = getCheckpoint(t, s.Client, "copy", "1")
		require.ErrorIs(t, err, memory.ErrNotFound)
		assert.Empty(t, listedCheckpoints(t, s.Client, &pb.ListCheckpointsRequest{}))
		putCheckpoint(t, s.Client, &pb.Checkpoint{Thread: "copy", Id: "0"})
		assert.Equal(t, "copy//0", listedCheckpoints(t, s.Client, &pb.ListCheckpointsRequest{}), "an expired thread does not come back")
		must(s.PutCheckpoint(ctx, expire))
		require.Eventually(t, func() bool { return tablesWith(s, "quokka") == nil && tablesWith(s, "copy") == nil }, patience, 5*glance)
	})
}

func TestARunInProgressCannotUndoAnErasure(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx := t.Context()
		put := &pb.PutCheckpointRequest{User: ada, Checkpoint: &pb.Checkpoint{Thread: "t", Id: "1", Body: typed("quokka")}}
		put.Generation = &must(s.PutCheckpoint(ctx, put)).Generation
		must(s.PutCheckpoint(ctx, put))
		must(s.EraseUser(ctx, &pb.EraseUserRequest{User: ada}))

		_, err := s.PutCheckpoint(ctx, put)
		require.ErrorIs(t, err, memory.ErrPrecondition)
		_, err = s.PutCheckpointWrites(ctx, &pb.PutCheckpointWritesRequest{
			User: ada, Thread: "t", CheckpointId: "1", Generation: put.Generation, Writes: []*pb.PendingWrite{{TaskId: "a", Channel: "c", Value: typed("quokka")}},
		})
		require.ErrorIs(t, err, memory.ErrPrecondition)
		_, err = s.BatchPutCheckpoints(ctx, &pb.BatchPutCheckpointsRequest{User: ada, Generation: put.Generation, Checkpoints: []*pb.Checkpoint{put.Checkpoint}})
		require.ErrorIs(t, err, memory.ErrPrecondition)
		_, err = s.ChangeDocuments(ctx, &pb.ChangeDocumentsRequest{
			User: ada, Generation: put.Generation, Changes: []*pb.DocumentChange{{Namespace: []string{"n"}, Key: "quokka", Value: new("1")}},
		})
		require.ErrorIs(t, err, memory.ErrPrecondition)
		turn := &pb.AppendEventsRequest{User: ada, Conversation: "t", Generation: put.Generation, Events: []*pb.Event{user("quokka")}}
		_, err = s.AppendEvents(ctx, turn)
		require.ErrorIs(t, err, memory.ErrPrecondition)
		assert.Empty(t, tablesWith(s, "quokka"))

		_, err = getCheckpoint(t, s.Client, "t", "")
		assert.Equal(t, fmt.Sprint(*put.Generation+1), errorDetail(err, "generation"), "a new run learns the generation before it writes")

		putCheckpoint(t, s.Client, &pb.Checkpoint{Thread: "t", Id: "fresh"})
		put.Generation = &must(s.GetCheckpoint(ctx, &pb.GetCheckpointRequest{User: ada, Thread: "t"})).Generation
		must(s.PutCheckpoint(ctx, put))
		turn.Generation = put.Generation
		assert.EqualValues(t, 1, must(s.AppendEvents(ctx, turn)).Appended)
	})
}

func TestDocumentsAndCheckpointsNeverStaleTheRecallIndex(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx := t.Context()
		plantDocuments(t, s.Client, ada, "quokka")
		plantCheckpoints(t, s.Client, ada, "quokka")
		must(s.DeleteDocument(ctx, &pb.DeleteDocumentRequest{User: ada, Namespace: []string{"n"}, Key: "k"}))
		must(s.DeleteRunCheckpoints(ctx, &pb.DeleteRunCheckpointsRequest{User: ada, RunIds: []string{"run"}}))
		must(s.DeleteThread(ctx, &pb.DeleteThreadRequest{User: ada, Thread: "t"}))
		scope, found, err := control.GetScope(ctx, databaseOf(t, s.Config).Direct(), control.ScopeName{Tenant: "default", Kind: control.UserScope, Name: ada}.ID())
		require.NoError(t, err)
		require.True(t, found)
		assert.Zero(t, scope.Revision)
		assert.Zero(t, scope.Epoch)
	})
}
