package intercept

import (
	"fmt"
	"slices"
	"sync"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"

	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

// recallCalls count as reads, though they may write a little.
var recallCalls = []string{
	pb.RecallService_Recall_FullMethodName,
	pb.ResumeService_OpenConversation_FullMethodName,
	pb.DocumentService_SearchDocuments_FullMethodName,
}

// method is what admission needs to know of an RPC.
type method struct {
	reads    bool
	long     bool // it may wait for a digest, a purge, a language model or its reader
	archives bool
	uploads  bool // it takes a stream of requests
}

// methods has every RPC by its full name.
var methods = sync.OnceValue(func() map[string]method {
	all := map[string]method{}
	protoregistry.GlobalFiles.RangeFilesByPackage(pb.File_carryover_v1_rules_proto.Package(), func(file protoreflect.FileDescriptor) bool {
		for i := range file.Services().Len() {
			service := file.Services().Get(i)
			for j := range service.Methods().Len() {
				rpc := service.Methods().Get(j)
				name := fmt.Sprintf("/%s/%s", service.FullName(), rpc.Name())
				options, _ := rpc.Options().(*descriptorpb.MethodOptions)
				all[name] = method{
					reads:    slices.Contains(recallCalls, name) || options.GetIdempotencyLevel() == descriptorpb.MethodOptions_NO_SIDE_EFFECTS,
					long:     rpc.IsStreamingServer() || slices.Contains(longCalls, name),
					archives: string(service.FullName()) == pb.ArchiveService_ServiceDesc.ServiceName,
					uploads:  rpc.IsStreamingClient(),
				}
			}
		}
		return true
	})
	return all
})

func (m method) mayWait(req any) bool {
	if appending, ok := req.(*pb.AppendEventsRequest); ok {
		return appending.GetWait()
	}
	return m.long
}

// ownerOf tells a tenant's users and spaces apart. It is empty for a request that names neither.
func ownerOf(req any) string {
	if r, ok := req.(interface{ GetUser() string }); ok && r.GetUser() != "" {
		return "user " + r.GetUser()
	}
	if r, ok := req.(interface{ GetSpace() string }); ok && r.GetSpace() != "" {
		return "space " + r.GetSpace()
	}
	return ""
}
