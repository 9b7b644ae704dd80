package reference

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"pgregory.net/rapid"

	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

var conversationNames = []string{"a", "a_", "A"}

type conversation struct {
	lastSeq int64
	events  []event
	retired map[string]bool // the ids of events that were erased
}

type event struct {
	*pb.Event               // shared with every fork's copy
	origin    *conversation // where it was first appended
	cut       bool
}

func describeEvent(e *pb.Event) string { return fmt.Sprintf("%d %s %x", e.Seq, e.Id, e.Payload) }

func (c *conversation) history() (events []*pb.Event) {
	for _, e := range c.events {
		if !e.cut {
			events = append(events, e.Event)
		}
	}
	return events
}

// add appends the events whose ids are new, and counts them.
func (c *conversation) add(events []*pb.Event) (added int32) {
	for _, e := range events {
		if !c.retired[e.Id] && !slices.ContainsFunc(c.history(), func(old *pb.Event) bool { return old.Id == e.Id }) {
			c.lastSeq, added = c.lastSeq+1, added+1
			c.events = append(c.events, event{Event: &pb.Event{Id: e.Id, Seq: c.lastSeq, Payload: e.Payload}, origin: c})
		}
	}
	return added
}

// peek gives a conversation, or an empty one that is not stored.
func (u *user) peek(name string) *conversation {
	return cmp.Or(u.conversations[name], &conversation{retired: map[string]bool{}})
}

// enter gives a conversation, which comes into being with its first write.
func (u *user) enter(name string) *conversation {
	u.conversations[name] = u.peek(name)
	return u.conversations[name]
}

func anyConversation(t *rapid.T) string { return oneOf(t, "conversation", conversationNames...) }

// anyEvents draws ids from so few that some have been used, cut or erased before.
func anyEvents(t *rapid.T, least int) (events []*pb.Event) {
	for _, id := range rapid.SliceOfNDistinct(rapid.IntRange(0, 40), least, 3, rapid.ID).Draw(t, "ids") {
		events = append(events, &pb.Event{Id: fmt.Sprint("e", id), Role: "user", Text: "ok", Payload: rapid.SliceOfN(rapid.Byte(), 0, 3).Draw(t, "payload")})
	}
	return events
}

// anyExpectation is none, the truth or a mistake, with the code that it earns.
func anyExpectation(t *rapid.T, truth int64) (*int64, codes.Code) {
	expected := oneOf(t, "expected", nil, nil, &truth, &truth, new(int64(0)), new(truth+1))
	return expected, unless(expected == nil || *expected == truth, codes.Aborted)
}

func (u *user) append(t *rapid.T) {
	name, events := anyConversation(t), anyEvents(t, 1)
	expected, want := anyExpectation(t, u.peek(name).lastSeq)
	req := &pb.AppendEventsRequest{User: u.name, Conversation: name, Events: events, ExpectedSeq: expected, RequestId: unique("request")}
	if got, ok := write(u, t, want, u.client.AppendEvents, req); ok {
		c := u.enter(name)
		require.Equal(t, c.add(events), got.Appended)
		require.Equal(t, c.lastSeq, got.LastSeq)
	}
}

// cut pops, clears or rewrites a suffix.
func (u *user) cut(t *rapid.T) {
	name := anyConversation(t)
	req := &pb.ReplaceEventsRequest{User: u.name, Conversation: name, Events: anyEvents(t, 0), KeepInMemory: rapid.Bool().Draw(t, "keep"), RequestId: unique("request")}
	c := u.enter(name)
	from, history := rapid.Int64Range(1, c.lastSeq+1).Draw(t, "from"), c.history()
	req.Suffix = &pb.ReplaceEventsRequest_FromSeq{FromSeq: from}
	if last := oneOf(t, "last", 1, 2, 0); last > 0 {
		if req.Suffix = (&pb.ReplaceEventsRequest_Last{Last: int32(last)}); len(history) > 0 {
			from = history[max(0, len(history)-last)].Seq
		}
	}
	got, _ := write(u, t, codes.OK, u.client.ReplaceEvents, req)

	for i := range c.events {
		c.events[i].cut = c.events[i].cut || c.events[i].Seq >= from
	}
	require.EqualValues(t, len(history)-len(c.history()), got.Removed)
	if got.Removed > 0 {
		require.Equal(t, describeEvent(history[len(history)-1]), describeEvent(got.LastRemoved))
		c.lastSeq++
		u.voidApprovals(name, from)
	}
	require.Equal(t, c.add(req.Events), got.Appended)
	require.Equal(t, c.lastSeq, got.LastSeq)
}

func (u *user) fork(t *rapid.T) {
	from, to := anyConversation(t), anyConversation(t)
	at := u.peek(from).lastSeq - rapid.Int64Range(0, u.peek(from).lastSeq).Draw(t, "left out")
	want := cmp.Or(unless(u.conversations[from] != nil, codes.NotFound), unless(u.conversations[to] == nil, codes.FailedPrecondition))
	if _, ok := write(u, t, want, u.client.ForkConversation, &pb.ForkConversationRequest{User: u.name, Conversation: from, Fork: to, AtSeq: &at, RequestId: unique("request")}); ok {
		fork := u.enter(to)
		fork.lastSeq, fork.events = at, slices.DeleteFunc(slices.Clone(u.conversations[from].events), func(e event) bool { return e.cut || e.Seq > at })
	}
}

// eraseEvent takes every event that has had an id in a conversation, with their originals and every copy.
func (u *user) eraseEvent(t *rapid.T) {
	name := anyConversation(t)
	events := u.peek(name).events
	if len(events) == 0 {
		t.Skip("there is no event")
	}
	id, doomed := events[rapid.IntRange(0, len(events)-1).Draw(t, "event")].Id, map[*pb.Event]bool{}
	for _, e := range events {
		doomed[e.Event] = e.Id == id
	}
	write(u, t, codes.OK, u.client.EraseEvents, &pb.EraseEventsRequest{User: u.name, Conversation: name, EventIds: []string{id}, RequestId: unique("request")})
	for _, c := range u.conversations {
		before := len(c.events)
		if c.events = slices.DeleteFunc(c.events, func(e event) bool { return doomed[e.Event] }); len(c.events) < before {
			c.retired[id] = true
		}
	}
}

func (u *user) eraseConversation(t *rapid.T) {
	name := anyConversation(t)
	erased := u.conversations[name]
	if _, ok := write(u, t, unless(erased != nil, codes.NotFound), u.client.EraseConversation, &pb.EraseConversationRequest{User: u.name, Conversation: name, RequestId: unique("request")}); !ok {
		return
	}
	delete(u.conversations, name)
	for _, c := range u.conversations {
		c.events = slices.DeleteFunc(c.events, func(e event) bool { return e.origin == erased })
	}
	maps.DeleteFunc(u.state, func(key stateKey, _ entry) bool { return key.conversation == name })
	u.approvals = slices.DeleteFunc(u.approvals, func(a *approval) bool { return a.Conversation == name })
	u.effects = slices.DeleteFunc(u.effects, func(e *pb.Effect) bool { return e.Conversation == name })
}

func (u *user) checkEvents(t *rapid.T) {
	for _, name := range conversationNames {
		c := u.peek(name)
		part := &pb.EventRange{NewestFirst: rapid.Bool().Draw(t, "newest first")}
		if oneOf(t, "a part", false, false, true) {
			part.AfterSeq, part.BeforeSeq = rapid.Int64Range(0, c.lastSeq).Draw(t, "after"), rapid.Int64Range(0, c.lastSeq+1).Draw(t, "before")
			part.Last = oneOf(t, "last", nil, new(int32(0)), new(int32(3)))
		}
		want := slices.DeleteFunc(c.history(), func(e *pb.Event) bool {
			return e.Seq <= part.AfterSeq || (part.BeforeSeq > 0 && e.Seq >= part.BeforeSeq)
		})
		if part.Last != nil {
			want = want[max(0, len(want)-int(*part.Last)):]
		}
		if part.NewestFirst {
			slices.Reverse(want)
		}
		got := u.client.Events(u.ctx, &pb.ListEventsRequest{User: u.name, Conversation: name, Range: part, PageSize: pageSize(t)})
		require.Equal(t, describeAll(want, describeEvent), described(t, got, describeEvent), "the events of %s", name)
	}
	listed := u.client.Conversations(u.ctx, &pb.ListConversationsRequest{User: u.name, PageSize: pageSize(t)})
	require.ElementsMatch(t, slices.Collect(maps.Keys(u.conversations)), described(t, listed, (*pb.Conversation).GetId))
}
