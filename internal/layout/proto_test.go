package layout

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"

	_ "github.com/carryover-memory/carryover/proto/carryover/v1" // registers the API's descriptors
)

// notRetried has the RPCs that the clients never repeat, since a second try would act again or cannot be given the first answer.
var notRetried = []protoreflect.Name{
	"BeginEffect", "LeaseRange", "FailLease",
	"CreateKey", "UpdateKey", "RotateKey", "RevokeKey", "CreateSession", "CreateSignInCode",
	"SetPolicy", "CancelDigest", "ReplayDigests",
}

func everyRPC(t *testing.T) (rpcs []protoreflect.MethodDescriptor) {
	t.Helper()
	protoregistry.GlobalFiles.RangeFilesByPackage("carryover.v1", func(file protoreflect.FileDescriptor) bool {
		for s := range file.Services().Len() {
			methods := file.Services().Get(s).Methods()
			for m := range methods.Len() {
				rpcs = append(rpcs, methods.Get(m))
			}
		}
		return true
	})
	require.NotEmpty(t, rpcs)
	return rpcs
}

func has(message protoreflect.MessageDescriptor, field protoreflect.Name) bool {
	return message.Fields().ByName(field) != nil
}

func TestEveryRPCSaysWhetherItCanBeRetried(t *testing.T) {
	for _, rpc := range everyRPC(t) {
		options, _ := rpc.Options().(*descriptorpb.MethodOptions)
		retried := has(rpc.Input(), "request_id") || options.GetIdempotencyLevel() != descriptorpb.MethodOptions_IDEMPOTENCY_UNKNOWN
		assert.NotEqual(t, retried, slices.Contains(notRetried, rpc.Name()), "%s needs a request_id or an idempotency_level, or else a place in notRetried", rpc.Name())
	}
}

func TestEveryListHasPages(t *testing.T) {
	for _, rpc := range everyRPC(t) {
		if name := string(rpc.Name()); strings.HasPrefix(name, "List") || strings.HasPrefix(name, "Find") || strings.HasPrefix(name, "Search") {
			byToken := has(rpc.Input(), "page_size") && has(rpc.Input(), "page_token") && has(rpc.Output(), "next_page_token")
			byOffset := has(rpc.Input(), "offset") && has(rpc.Output(), "next_offset")
			assert.True(t, byToken || byOffset, name)
		}
	}
}
