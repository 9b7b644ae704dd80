package rpc

import (
	"context"

	"github.com/carryover-memory/carryover/internal/app"
	"github.com/carryover-memory/carryover/internal/store/episodic"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

const (
	defaultWindowTokens = 8000
	defaultWindowEvents = 1000
	snapshotVersion     = 1
)

type conversationService struct {
	pb.UnsafeConversationServiceServer
	app *app.App
}

func (s conversationService) CreateConversation(ctx context.Context, req *pb.CreateConversationRequest) (*pb.CreateConversationResponse, error) {
	snapshot, err := fromSnapshot(req.Snapshot)
	if err != nil {
		return nil, err
	}
	c, err := s.app.CreateConversation(ctx, app.NewConversation{
		User: req.User, Name: req.Conversation, Title: req.Title, Handle: fromHandle(req.Handle), JoinKeys: fromJoinKeys(req.JoinKeys),
		Snapshot: snapshot, LearnFromSnapshot: req.LearnFromSnapshot, Request: requestOf(req),
		Declaration: memory.Declaration{
			Agent: req.Agent, History: fromEnum[memory.HistoryOwner](req.HistoryOwner), KeepCopy: req.KeepCopy, Standalone: req.Standalone,
			Parent: req.Parent, ParentCallID: req.ParentCallId,
		},
	})
	return &pb.CreateConversationResponse{Conversation: toConversation(c)}, err
}

func (s conversationService) GetConversation(ctx context.Context, req *pb.GetConversationRequest) (*pb.GetConversationResponse, error) {
	c, err := s.app.GetConversation(ctx, req.User, req.Conversation)
	return &pb.GetConversationResponse{Conversation: toConversation(c)}, err
}

func (s conversationService) ListConversations(ctx context.Context, req *pb.ListConversationsRequest) (*pb.ListConversationsResponse, error) {
	page, err := s.app.ListConversations(ctx, req.User, episodic.ConversationListing{Agent: req.Agent, Parent: req.Parent, OpenOnly: req.OpenOnly}, pageOf(req))
	return &pb.ListConversationsResponse{Conversations: each(page.Items, toConversation), NextPageToken: page.NextToken}, err
}

func (s conversationService) FindConversations(ctx context.Context, req *pb.FindConversationsRequest) (*pb.FindConversationsResponse, error) {
	page, err := s.app.FindConversations(ctx, req.User, req.JoinKey, pageOf(req))
	return &pb.FindConversationsResponse{Conversations: each(page.Items, toConversation), NextPageToken: page.NextToken}, err
}

func (s conversationService) UpdateConversation(ctx context.Context, req *pb.UpdateConversationRequest) (*pb.UpdateConversationResponse, error) {
	c, err := s.app.UpdateConversation(ctx, app.ConversationUpdate{
		User: req.User, Name: req.Conversation, Title: req.Title, Handle: fromHandle(req.Handle), JoinKeys: fromJoinKeys(req.JoinKeys), Request: requestOf(req),
	})
	return &pb.UpdateConversationResponse{Conversation: toConversation(c)}, err
}

func (s conversationService) ForkConversation(ctx context.Context, req *pb.ForkConversationRequest) (*pb.ForkConversationResponse, error) {
	c, err := s.app.ForkConversation(ctx, app.Fork{
		User: req.User, From: req.Conversation, AtSeq: req.AtSeq, Name: req.Fork, Title: req.Title, Request: requestOf(req),
	})
	return &pb.ForkConversationResponse{Conversation: toConversation(c)}, err
}

func (s conversationService) CloseConversation(ctx context.Context, req *pb.CloseConversationRequest) (*pb.CloseConversationResponse, error) {
	c, err := s.app.CloseConversation(ctx, req.User, req.Conversation, requestOf(req))
	return &pb.CloseConversationResponse{Conversation: toConversation(c)}, err
}

func (s conversationService) GetWindow(ctx context.Context, req *pb.GetWindowRequest) (*pb.GetWindowResponse, error) {
	window, err := s.app.GetWindow(ctx, req.User, req.Conversation, int(orElse(req.TokenBudget, defaultWindowTokens)), int(orElse(req.MaxEvents, defaultWindowEvents)))
	return &pb.GetWindowResponse{Window: toWindow(window)}, err
}

func (s conversationService) CompactConversation(ctx context.Context, req *pb.CompactConversationRequest) (*pb.CompactConversationResponse, error) {
	summary, err := s.app.CompactConversation(ctx, app.Compaction{
		User: req.User, Conversation: req.Conversation, ToSeq: req.ToSeq, Summary: req.Summary, Manifest: fromManifest(req.Manifest), Request: requestOf(req),
	})
	return &pb.CompactConversationResponse{Summary: toSummary(summary)}, err
}

func (s conversationService) GetSnapshot(ctx context.Context, req *pb.GetSnapshotRequest) (*pb.GetSnapshotResponse, error) {
	snapshot, err := s.app.GetSnapshot(ctx, req.User, req.Conversation)
	return &pb.GetSnapshotResponse{Snapshot: &pb.Snapshot{
		Version: snapshotVersion, Summary: snapshot.Summary, SummarizedEvents: int32(snapshot.Summarized),
		Events: each(snapshot.Events, func(e app.NewEvent) *pb.Event { return toEvent(e.Event) }),
	}}, err
}

func fromSnapshot(s *pb.Snapshot) (*app.Snapshot, error) {
	if s == nil {
		return nil, nil
	}
	events, err := fromEvents("snapshot.events", s.Events)
	return &app.Snapshot{Events: events, Summary: s.Summary, Summarized: int(s.SummarizedEvents)}, err
}

func fromJoinKeys(keys *pb.JoinKeys) app.JoinKeys {
	return app.JoinKeys{Run: keys.GetRunId(), Trace: keys.GetTraceId(), Provider: keys.GetProviderId()}
}

func fromHandle(h *pb.ProviderHandle) *memory.Handle {
	if h == nil {
		return nil
	}
	return &memory.Handle{Provider: h.Provider, ConversationID: h.ConversationId, ResponseID: h.ResponseId, Manifest: fromManifest(h.Manifest)}
}

func toHandle(h memory.Handle) *pb.ProviderHandle {
	if !h.IsSet() {
		return nil
	}
	return &pb.ProviderHandle{Provider: h.Provider, ConversationId: h.ConversationID, ResponseId: h.ResponseID, Manifest: toManifest(h.Manifest)}
}

func toConversation(c app.Conversation) *pb.Conversation {
	return &pb.Conversation{
		User: c.User, Id: c.Name, Title: c.Title, Agent: c.Agent, HistoryOwner: toEnum[pb.HistoryOwner](c.History), KeepCopy: c.KeepCopy,
		Standalone: c.Standalone, Handle: toHandle(c.Handle), Parent: c.Parent, ParentCallId: c.ParentCallID,
		ForkedFrom: c.ForkedFrom, ForkedAtSeq: c.ForkedAtSeq, LastSeq: c.LastSeq, ImportedFrom: c.ImportedFrom,
		CreateTime: toTimestamp(c.CreatedAt), ActiveTime: toTimestamp(c.ActiveAt), CloseTime: toTimestamp(c.ClosedAt),
	}
}

func toWindow(w app.Window) *pb.Window {
	return &pb.Window{
		Summary: w.Summary, Events: each(w.Events, toEvent), UnansweredCalls: each(w.Unanswered, toEvent), OrphanResults: each(w.Orphans, toEvent),
		StrandedResults: each(w.Stranded, toEvent), Tokens: int32(w.Tokens), Truncated: w.Truncated,
	}
}
