// Package rpc holds the gRPC handlers. Each translates its request, calls one use case and translates the answer.
package rpc

import (
	"crypto/sha256"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/carryover-memory/carryover/internal/app"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

// Register adds every Carryover service to a server. model is the embedding model's name, for the status.
func Register(server grpc.ServiceRegistrar, a *app.App, model string) {
	pb.RegisterEpisodicServiceServer(server, episodicService{app: a})
	pb.RegisterConversationServiceServer(server, conversationService{app: a})
	pb.RegisterResumeServiceServer(server, resumeService{app: a})
	pb.RegisterTaskServiceServer(server, taskService{app: a})
	pb.RegisterApprovalServiceServer(server, approvalService{app: a})
	pb.RegisterEffectServiceServer(server, effectService{app: a})
	pb.RegisterSemanticServiceServer(server, semanticService{app: a})
	pb.RegisterWorkingServiceServer(server, workingService{app: a})
	pb.RegisterRecallServiceServer(server, recallService{app: a})
	pb.RegisterSummarizerServiceServer(server, summarizerService{app: a})
	pb.RegisterAdminServiceServer(server, adminService{app: a, model: model})
	pb.RegisterSessionServiceServer(server, sessionService{app: a})
	pb.RegisterAccessServiceServer(server, accessService{app: a})
	pb.RegisterErasureServiceServer(server, erasureService{app: a})
	pb.RegisterArchiveServiceServer(server, archiveService{app: a})
	pb.RegisterImportServiceServer(server, importService{app: a})
	pb.RegisterDocumentServiceServer(server, documentService{app: a})
	pb.RegisterCheckpointServiceServer(server, checkpointService{app: a})
}

type identified interface {
	proto.Message
	GetRequestId() string
}

// requestOf fingerprints what a write asks for. Whether to wait is no part of that, and nor is
// the expected sequence, which a stateless caller reads anew before it retries.
func requestOf(req identified) app.Request {
	if req.GetRequestId() == "" {
		return app.Request{}
	}
	asked := req.ProtoReflect().New()
	for field, value := range req.ProtoReflect().Range {
		if field.Name() != "wait" && field.Name() != "expected_seq" {
			asked.Set(field, value)
		}
	}
	// It was unmarshalled a moment ago, so it marshals.
	encoded, _ := proto.MarshalOptions{Deterministic: true}.MarshalAppend([]byte(proto.MessageName(req)), asked.Interface())
	fingerprint := sha256.Sum256(encoded)
	return app.Request{ID: req.GetRequestId(), Fingerprint: fingerprint[:]}
}

func pageOf(req interface {
	GetPageSize() int32
	GetPageToken() string
},
) app.Page {
	return app.Page{Size: int(req.GetPageSize()), Token: req.GetPageToken()}
}

type owned interface {
	GetUser() string
	GetSpace() string
}

func ownerOf(req owned) app.Owner { return app.Owner{User: req.GetUser(), Space: req.GetSpace()} }
