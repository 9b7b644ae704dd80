package rpc

import (
	"context"
	"fmt"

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
	events := make([]app.NewEvent, len(req.Events))
	for i, e := range req.Events {
		said, err := parseTime(fmt.Sprintf("events[%d].time", i), e.Time)
		if err != nil {
			return nil, err
		}
		events[i] = app.NewEvent{Scored: e.Importance != nil, Event: memory.Event{
			ID: e.Id, Role: memory.Role(e.Role), Speaker: e.Speaker, Text: e.Text, Time: said, Importance: e.GetImportance(),
			CallID: e.CallId, Payload: e.Payload, PayloadFormat: e.PayloadFormat,
		}}
	}
	appended, err := s.app.AppendEvents(ctx, app.Append{
		User: req.User, Conversation: req.Conversation, Events: events, Request: requestOf(req), Wait: req.Wait,
	})
	return &pb.AppendEventsResponse{Digested: appended.Digested, Appended: int32(appended.Count), LastSeq: appended.LastSeq, Erased: appended.Erased}, err
}

func (s episodicService) ListEvents(ctx context.Context, req *pb.ListEventsRequest) (*pb.ListEventsResponse, error) {
	page, err := s.app.ListEvents(ctx, req.User, req.Conversation, pageOf(req))
	return &pb.ListEventsResponse{Events: each(page.Items, toStoredEvent), NextPageToken: page.NextToken}, err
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

func toStoredEvent(e episodic.Event) *pb.Event { return toEvent(e.Event) }

func toSummary(s episodic.Summary) *pb.Summary {
	return &pb.Summary{
		FromSeq: s.FromSeq, ToSeq: s.ToSeq, Text: s.Text, Origin: toEnum[pb.Origin](s.Origin), Actor: s.Actor, UpdateTime: toTimestamp(s.UpdatedAt),
	}
}
