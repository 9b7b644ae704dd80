package console

import (
	"slices"

	"golang.org/x/sync/errgroup"

	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

const (
	// leadIn is how many turns come before the one that evidence points at.
	leadIn      = 10
	turnMargin  = 4 << 10
	judgedBytes = 80
	longestList = 1000
)

func (v *visit) showConversations() error {
	listed, err := v.conversations.ListConversations(v.ctx, &pb.ListConversationsRequest{User: v.Owner.User, PageSize: pageSize, PageToken: v.Form.Get("page")})
	if err != nil {
		return err
	}
	return v.render("conversations", listed)
}

type conversationPage struct {
	*pb.GetConversationResponse
	Turns []turn
	// Earlier and Later are the sequences that the pages on each side end before and begin after, or 0.
	Earlier, Later int64

	Forks                 []*pb.Conversation
	Subagents             *pb.ListConversationsResponse
	Summaries             *pb.ListSummariesResponse
	State, StateOfTheUser *pb.ListStateEntriesResponse
	Tasks                 *pb.ListTasksResponse
	Approvals             *pb.ListApprovalsResponse
}

type turn struct {
	*pb.Event
	Words     excerpt
	Cited     bool
	Decisions []*pb.Decision
	Forks     []*pb.Conversation // those that part from the conversation here
}

func (v *visit) showConversation() error {
	var (
		user, id = v.Owner.User, v.Form.Get("id")
		p        conversationPage
		siblings *pb.ListConversationsResponse
		calls    errgroup.Group
	)
	fetch(v, &calls, &p.GetConversationResponse, v.conversations.GetConversation, &pb.GetConversationRequest{User: user, Conversation: id})
	fetch(v, &calls, &siblings, v.conversations.ListConversations, &pb.ListConversationsRequest{User: user, PageSize: longestList})
	fetch(v, &calls, &p.Subagents, v.conversations.ListConversations, &pb.ListConversationsRequest{User: user, Parent: id})
	fetch(v, &calls, &p.Summaries, v.episodic.ListSummaries, &pb.ListSummariesRequest{User: user, Conversation: id, PageSize: longestList})
	fetch(v, &calls, &p.State, v.working.ListStateEntries, &pb.ListStateEntriesRequest{User: user, Conversation: id})
	fetch(v, &calls, &p.StateOfTheUser, v.working.ListStateEntries, &pb.ListStateEntriesRequest{User: user})
	fetch(v, &calls, &p.Tasks, v.tasks.ListTasks, &pb.ListTasksRequest{User: user, Conversation: id})
	fetch(v, &calls, &p.Approvals, v.approvals.ListApprovals, &pb.ListApprovalsRequest{User: user, Conversation: id})
	if err := calls.Wait(); err != nil {
		return err
	}
	p.Forks = slices.DeleteFunc(siblings.GetConversations(), func(c *pb.Conversation) bool { return c.GetForkedFrom() != id })
	if err := v.readTranscript(&p); err != nil {
		return err
	}
	return v.render("conversation", p)
}

// readTranscript reads outwards from the place that the address names, so that a page always has the cited turn.
func (v *visit) readTranscript(p *conversationPage) error {
	read := func(size int32, r *pb.EventRange) (*pb.ListEventsResponse, error) {
		return v.episodic.ListEvents(v.ctx, &pb.ListEventsRequest{User: v.Owner.User, Conversation: p.GetConversation().GetId(), PageSize: size, Range: r})
	}
	cited := v.number("seq")
	from, back, forth := v.number("after")+1, int32(0), int32(pageSize)
	if before := v.number("before"); before > 0 {
		from, back, forth = before, pageSize, 0
	} else if cited > 0 {
		from, back = cited, leadIn
	}
	// Each side reads at least one turn, to learn whether there is a page that way.
	earlier, err := read(max(back, 1), &pb.EventRange{BeforeSeq: from, NewestFirst: true})
	if err != nil {
		return err
	}
	later, err := read(max(forth, 1), &pb.EventRange{AfterSeq: from - 1})
	if err != nil {
		return err
	}
	before, moreBefore := taken(earlier, back)
	after, moreAfter := taken(later, forth)
	slices.Reverse(before)
	events := slices.Concat(before, after)
	if len(events) == 0 {
		return nil
	}
	first, last := events[0].GetSeq(), events[len(events)-1].GetSeq()
	if moreBefore {
		p.Earlier = first
	}
	if moreAfter {
		p.Later = last
	}
	p.Summaries.Summaries = slices.DeleteFunc(p.Summaries.Summaries, func(s *pb.Summary) bool { return s.GetToSeq() < first || s.GetFromSeq() > last })
	decided, err := v.semantic.ListDecisions(v.ctx, &pb.ListDecisionsRequest{
		User: v.Owner.User, Conversation: p.GetConversation().GetId(), AfterSeq: first - 1, BeforeSeq: last + 1, PageSize: longestList,
	})
	for _, event := range events {
		p.Turns = append(p.Turns, v.turnOf(event, decided.GetDecisions(), p.Forks))
	}
	return err
}

func taken(page *pb.ListEventsResponse, wanted int32) (events []*pb.Event, more bool) {
	if wanted == 0 {
		return nil, len(page.GetEvents()) > 0
	}
	return page.GetEvents(), page.GetNextPageToken() != ""
}

func (v *visit) turnOf(event *pb.Event, decisions []*pb.Decision, forks []*pb.Conversation) turn {
	t := turn{Event: event, Cited: event.GetSeq() == v.number("seq"), Words: excerptOf(event.GetText(), 0, 0, turnMargin)}
	if t.Cited {
		t.Words = excerptOf(event.GetText(), int(v.number("start")), int(v.number("end")), len(event.GetText()))
	}
	for _, d := range slices.Backward(decisions) {
		if d.GetEvidence().GetSeq() == event.GetSeq() {
			t.Decisions = append(t.Decisions, d)
		}
	}
	for _, fork := range forks {
		if fork.GetForkedAtSeq() == event.GetSeq() {
			t.Forks = append(t.Forks, fork)
		}
	}
	return t
}

// Clipped reports whether the turn is too long to show until it is asked for.
func (t turn) Clipped() bool { return !t.Cited && len(t.GetText()) > turnMargin }

// Judged is the words that a decision is about, if the turn has several to tell apart.
func (t turn) Judged(d *pb.Decision) string {
	if len(t.Decisions) < 2 {
		return ""
	}
	return clip(judgedBytes, excerptOf(t.GetText(), int(d.GetEvidence().GetStart()), int(d.GetEvidence().GetEnd()), 0).Span)
}
