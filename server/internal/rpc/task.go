package rpc

import (
	"context"

	"github.com/carryover-memory/carryover/internal/app"
	"github.com/carryover-memory/carryover/internal/store/working"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

type taskService struct {
	pb.UnsafeTaskServiceServer
	app *app.App
}

func (s taskService) PutTask(ctx context.Context, req *pb.PutTaskRequest) (*pb.PutTaskResponse, error) {
	task, err := s.app.PutTask(ctx, app.TaskChange{User: req.User, Revision: req.Revision, Request: requestOf(req), Task: memory.Task{
		ID: req.Id, Conversation: req.Conversation, Title: req.Title, Status: fromEnum[memory.TaskStatus](req.Status),
		Steps: each(req.Steps, func(s *pb.Step) memory.Step { return memory.Step{Text: s.Text, Done: s.Done, Note: s.Note} }),
	}})
	return &pb.PutTaskResponse{Task: toTask(task)}, err
}

func (s taskService) GetTask(ctx context.Context, req *pb.GetTaskRequest) (*pb.GetTaskResponse, error) {
	task, err := s.app.GetTask(ctx, req.User, req.Id)
	return &pb.GetTaskResponse{Task: toTask(task)}, err
}

func (s taskService) ListTasks(ctx context.Context, req *pb.ListTasksRequest) (*pb.ListTasksResponse, error) {
	page, err := s.app.ListTasks(ctx, req.User, workListing(fromEnum[string](req.Status), req.Conversation), pageOf(req))
	return &pb.ListTasksResponse{Tasks: each(page.Items, toTask), NextPageToken: page.NextToken}, err
}

func (s taskService) TakeOverTask(ctx context.Context, req *pb.TakeOverTaskRequest) (*pb.TakeOverTaskResponse, error) {
	task, err := s.app.TakeOverTask(ctx, app.TaskChange{
		User: req.User, Revision: req.Revision, Request: requestOf(req), Task: memory.Task{ID: req.Id, Conversation: req.Conversation},
	})
	return &pb.TakeOverTaskResponse{Task: toTask(task)}, err
}

func workListing(status, conversation string) working.Listing {
	if conversation == "" {
		return working.Listing{Status: status}
	}
	return working.Listing{Status: status, Conversations: []string{conversation}}
}

func toTask(t working.Task) *pb.Task {
	return &pb.Task{
		Id: t.ID, Conversation: t.Conversation, Title: t.Title, Status: toEnum[pb.TaskStatus](t.Status), Revision: t.Revision,
		Steps:      each(t.Steps, func(s memory.Step) *pb.Step { return &pb.Step{Text: s.Text, Done: s.Done, Note: s.Note} }),
		CreateTime: toTimestamp(t.CreatedAt), UpdateTime: toTimestamp(t.UpdatedAt),
	}
}
