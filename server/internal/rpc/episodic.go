package rpc

import (
	"context"
	"fmt"
	"strings"

	"github.com/carryover-memory/carryover/internal/app"
	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

type episodicService struct {
	pb.UnsafeEpisodicServiceServer
	app *app.App
}

func (s episodicService) AppendEvents(ctx context.Context, req *pb.AppendEventsRequest) (*pb.AppendEventsResponse, error) {
	events, err := fromEvents("events", req.Events)
	if err != nil {
		return nil, err
	}
	if req.Imported != nil {
		return s.importEvents(ctx, req, events)
	}
	appended, err := s.app.AppendEvents(ctx, app.Append{
		User: req.User, Conversation: req.Conversation, Events: events, Request: requestOf(req), Wait: req.Wait, ExpectedSeq: req.ExpectedSeq,
		Assumed:  memory.Declaration{Agent: req.Agent, History: fromEnum[memory.HistoryOwner](req.HistoryOwner)},
		JoinKeys: fromJoinKeys(req.JoinKeys), Handle: fromHandle(req.Handle), Generation: req.Generation,
	})
	return toAppended(appended), err
}

func toAppended(a app.Appended) *pb.AppendEventsResponse {
	return &pb.AppendEventsResponse{Digested: a.Digested, Appended: int32(a.Count), LastSeq: a.LastSeq, Erased: a.Erased}
}

func (s episodicService) ReplaceEvents(ctx context.Context, req *pb.ReplaceEventsRequest) (*pb.ReplaceEventsResponse, error) {
	if _, byCount := req.Suffix.(*pb.ReplaceEventsRequest_Last); !byCount && req.GetFromSeq() == 0 {
		return nil, memory.Invalidf("from_seq", "is required, from 1, unless last is given")
	}
	events, err := fromEvents("events", req.Events)
	if err != nil {
		return nil, err
	}
	replaced, err := s.app.ReplaceEvents(ctx, app.Replacement{
		User: req.User, Conversation: req.Conversation, FromSeq: req.GetFromSeq(), Last: int(req.GetLast()), Events: events,
		ExpectedSeq: req.ExpectedSeq, KeepInMemory: req.KeepInMemory, Request: requestOf(req),
	})
	return &pb.ReplaceEventsResponse{
		Removed: replaced.Removed, LastRemoved: optional(replaced.LastRemoved, toEvent), Appended: int32(replaced.Appended), LastSeq: replaced.LastSeq,
	}, err
}

func (s episodicService) ListEvents(ctx context.Context, req *pb.ListEventsRequest) (*pb.ListEventsResponse, error) {
	page, err := s.app.ListEvents(ctx, req.User, req.Conversation, fromRange(req.Range), pageOf(req))
	return &pb.ListEventsResponse{Events: each(page.Items, toStoredEvent), NextPageToken: page.NextToken}, err
}

func (s episodicService) StreamEvents(req *pb.StreamEventsRequest, stream pb.EpisodicService_StreamEventsServer) error {
	return s.app.StreamEvents(stream.Context(), req.User, req.Conversation, fromRange(req.Range), func(events []episodic.Event) error {
		return stream.Send(&pb.StreamEventsResponse{Events: each(events, toStoredEvent)})
	})
}

func (s episodicService) WatchEvents(req *pb.WatchEventsRequest, stream pb.EpisodicService_WatchEventsServer) error {
	watch := app.Watch{User: req.User, Conversation: req.Conversation, Cursor: req.Cursor, AfterSeq: req.AfterSeq}
	return s.app.WatchEvents(stream.Context(), watch, func(change app.Change) error {
		message := &pb.WatchEventsResponse{Cursor: change.Cursor}
		switch {
		case change.Event != nil:
			message.Change = &pb.WatchEventsResponse_Event{Event: toEvent(*change.Event)}
		case change.CutFrom > 0:
			message.Change = &pb.WatchEventsResponse_CutFromSeq{CutFromSeq: change.CutFrom}
		case change.Closed:
			message.Change = &pb.WatchEventsResponse_Closed{Closed: true}
		}
		return stream.Send(message)
	})
}

func (s episodicService) ListSummaries(ctx context.Context, req *pb.ListSummariesRequest) (*pb.ListSummariesResponse, error) {
	page, err := s.app.ListSummaries(ctx, req.User, req.Conversation, pageOf(req))
	return &pb.ListSummariesResponse{Summaries: each(page.Items, toSummary), NextPageToken: page.NextToken}, err
}

func (s episodicService) ReplaceSummary(ctx context.Context, req *pb.ReplaceSummaryRequest) (*pb.ReplaceSummaryResponse, error) {
	summary, decision, err := s.app.ReplaceSummary(ctx, app.SummaryEdit{
		User: req.User, Conversation: req.Conversation, FromSeq: req.FromSeq, Text: req.Text, Reason: req.Reason, Request: requestOf(req),
	})
	return &pb.ReplaceSummaryResponse{Summary: toSummary(summary), Decision: toDecision(decision)}, err
}

func fromEvents(field string, given []*pb.Event) ([]app.NewEvent, error) {
	events := make([]app.NewEvent, len(given))
	for i, e := range given {
		said, err := parseTime(fmt.Sprintf("%s[%d].time", field, i), e.Time)
		if err != nil {
			return nil, err
		}
		if e.Reasoning && memory.Role(e.Role) != memory.RoleAssistant {
			return nil, memory.Invalidf(fmt.Sprintf("%s[%d].reasoning", field, i), "is only for an assistant's event")
		}
		if e.Metadata != "" && !strings.HasPrefix(strings.TrimSpace(e.Metadata), "{") {
			return nil, memory.Invalidf(fmt.Sprintf("%s[%d].metadata", field, i), "must be a JSON object")
		}
		events[i] = app.NewEvent{Scored: e.Importance != nil, Event: memory.Event{
			ID: e.Id, Role: memory.Role(e.Role), Speaker: e.Speaker, Text: e.Text, Time: said, Importance: e.GetImportance(),
			CallIDs: e.CallIds, Reasoning: e.Reasoning, Tags: e.Tags, Metadata: e.Metadata, Payload: e.Payload, PayloadFormat: e.PayloadFormat,
		}}
	}
	return events, nil
}

func fromRange(r *pb.EventRange) app.EventRange {
	if r == nil {
		return app.EventRange{}
	}
	return app.EventRange{After: r.AfterSeq, Before: r.BeforeSeq, Last: optionalInt(r.Last), Reverse: r.NewestFirst}
}

func toStoredEvent(e episodic.Event) *pb.Event { return toEvent(e.Event) }

func toSummary(s episodic.Summary) *pb.Summary {
	return &pb.Summary{
		FromSeq: s.FromSeq, ToSeq: s.ToSeq, Text: s.Text, Origin: toEnum[pb.Origin](s.Origin), Actor: s.Actor, UpdateTime: toTimestamp(s.UpdatedAt),
		Manifest: toManifest(s.Manifest),
	}
}
