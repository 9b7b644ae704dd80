package rpc

import (
	"context"
	"fmt"

	"github.com/carryover-memory/carryover/internal/app"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
	"github.com/carryover-memory/carryover/writepolicy"
)

type importService struct {
	pb.UnsafeImportServiceServer
	app *app.App
}

func (s importService) ImportFacts(ctx context.Context, req *pb.ImportFactsRequest) (*pb.ImportFactsResponse, error) {
	records := make([]app.FactRecord, len(req.Records))
	for i, r := range req.Records {
		stated, err := parseTime(fmt.Sprintf("records[%d].time", i), r.Time)
		if err != nil {
			return nil, err
		}
		records[i] = app.FactRecord{
			ID: r.Id, Tags: r.Tags, ExpiresAt: fromTimestamp(r.ExpireTime),
			Replaced: r.Replaced != nil, ReplacedBy: r.Replaced.GetBy(), ReplacedAt: fromTimestamp(r.Replaced.GetTime()),
			Proposal: writepolicy.Proposal{
				Text: r.Text, Kind: fromEnum[memory.Kind](r.Kind), Subject: r.Subject, Key: r.Key, Importance: r.Importance,
				Data: r.Data, Source: fromEnum[memory.Source](r.Source), StatedAt: stated,
			},
		}
	}
	results, err := s.app.ImportFacts(ctx, app.ImportedFacts{User: req.User, File: req.File, Records: records, DryRun: req.DryRun, Request: requestOf(req)})
	return &pb.ImportFactsResponse{Results: each(results, toImportResult)}, err
}

func toImportResult(result app.Result) *pb.ImportFactsResponse_Result {
	if result.Decision.Outcome == "" {
		return &pb.ImportFactsResponse_Result{}
	}
	return &pb.ImportFactsResponse_Result{Decision: toDecision(result.Decision), Fact: optional(result.Fact, toFact)}
}

func (s episodicService) importEvents(ctx context.Context, req *pb.AppendEventsRequest, events []app.NewEvent) (*pb.AppendEventsResponse, error) {
	if req.ExpectedSeq != nil || req.Generation != nil || req.HistoryOwner != 0 || req.JoinKeys != nil || req.Handle != nil {
		return nil, memory.Invalidf("imported", "cannot be given with expected_seq, generation, history_owner, join_keys or handle")
	}
	from := req.Imported
	imported, err := s.app.ImportEvents(ctx, app.ImportedEvents{
		User: req.User, Conversation: req.Conversation, Events: events, Wait: req.Wait, Request: requestOf(req),
		File: from.File, Title: from.Title, Chained: from.HashChained, DryRun: from.DryRun,
		Declaration: memory.Declaration{Agent: req.Agent, Standalone: from.Standalone},
	})
	resp := toAppended(imported.Appended)
	resp.Imported = &pb.ImportedPlacement{Conversation: imported.Conversation, ExistingIndexes: imported.Known, RenamedIds: imported.Renamed}
	return resp, err
}
