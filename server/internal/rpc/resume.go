package rpc

import (
	"context"

	"github.com/carryover-memory/carryover/internal/app"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

type resumeService struct {
	pb.UnsafeResumeServiceServer
	app *app.App
}

func (s resumeService) OpenConversation(ctx context.Context, req *pb.OpenConversationRequest) (*pb.OpenConversationResponse, error) {
	snapshot, err := fromSnapshot(req.Snapshot)
	if err != nil {
		return nil, err
	}
	opened, err := s.app.OpenConversation(ctx, app.Opening{
		User: req.User, Conversation: req.Conversation, Latest: req.Latest, Snapshot: snapshot,
		Assumed: memory.Declaration{Agent: req.Agent, History: fromEnum[memory.HistoryOwner](req.HistoryOwner)},
		Query:   req.Query, TokenBudget: int(orElse(req.TokenBudget, defaultWindowTokens)), Profile: req.Profile, Spaces: req.Spaces,
		Current:   each(req.CurrentFacts, func(f *pb.CurrentFact) memory.Fact { return memory.Fact{Key: f.Key, Subject: f.Subject, Text: f.Text} }),
		Authority: fromAuthority(req.Authority), JoinKeys: fromJoinKeys(req.JoinKeys),
		HistoryAsEvents: req.HistoryAsEvents, IncludeSensitive: req.IncludeSensitive,
	})
	return &pb.OpenConversationResponse{
		Context: opened.Context, Manifest: toOpenManifest(opened), Conversation: toConversation(opened.Conversation), Tokens: int32(opened.Tokens),
		Window: optional(opened.Window, toWindow), Handle: optional(opened.Handle, toHandle), Task: optional(opened.Task, toTask),
		State: each(opened.State, toStateEntry), Profile: toRecallItems(opened.Profile, opened.Now), Recalled: toRecallItems(opened.Recalled, opened.Now),
		Approvals: each(opened.Approvals, toApproval), OtherTasks: each(opened.OtherTasks, toTask),
	}, err
}

func toOpenManifest(opened app.Opened) *pb.OpenManifest {
	manifest := &pb.OpenManifest{ChangedFacts: each(opened.Changes, func(c app.FactChange) *pb.FactChange {
		return &pb.FactChange{FactId: c.ID, Status: toEnum[pb.FactStatus](c.Status), Key: c.Key, Time: toTimestamp(c.Time), Forgotten: c.Status == ""}
	})}
	for _, entry := range opened.Entries {
		list := &manifest.Withheld
		if entry.Bar == "" {
			list = &manifest.Replayed
		} else if entry.NeedsRefresh() {
			list = &manifest.Refresh
		}
		*list = append(*list, &pb.ManifestEntry{Kind: toEnum[pb.EntryKind](entry.Kind), Id: entry.ID, Reason: string(entry.Bar), Owner: entry.Owner})
	}
	return manifest
}
