package client

import (
	"context"
	"crypto/rand"
	mathrand "math/rand/v2"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
)

var retryPauses = []time.Duration{100 * time.Millisecond, 400 * time.Millisecond, time.Second}

// limitPatience is how long a call with no deadline waits out a rate limit or an overload.
const limitPatience = 30 * time.Second

// retry repeats a call that found the server unavailable, if it is a read, can
// be repeated as it is, or carries a request id. BeginEffect is none of those.
// It repeats any call that was refused with a delay, because that one did nothing.
func retry(ctx context.Context, method string, req, reply any, cc *grpc.ClientConn, invoke grpc.UnaryInvoker, opts ...grpc.CallOption) error {
	req, identified := withRequestID(req)
	var pauses []time.Duration
	if identified || isRepeatable(method) {
		pauses = retryPauses
	}
	deadline, ok := ctx.Deadline()
	if !ok {
		deadline = time.Now().Add(limitPatience)
	}
	for {
		err := invoke(ctx, method, req, reply, cc, opts...)
		pause, limited := RetryDelay(err)
		switch spare := time.Until(deadline) - pause; {
		case limited && spare > 0:
			pause += mathrand.N(max(min(pause, spare)/4, 0) + time.Millisecond) // so that callers who share a key do not come back together
		case status.Code(err) == codes.Unavailable && len(pauses) > 0:
			pause, pauses = pauses[0], pauses[1:]
		default:
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(pause):
		}
	}
}

// isRepeatable reports whether the proto marks an RPC as a read, or as idempotent.
func isRepeatable(method string) bool {
	name := protoreflect.FullName(strings.ReplaceAll(strings.TrimPrefix(method, "/"), "/", "."))
	rpc, err := protoregistry.GlobalFiles.FindDescriptorByName(name)
	if err != nil {
		return false
	}
	options, _ := rpc.Options().(*descriptorpb.MethodOptions)
	return options.GetIdempotencyLevel() != descriptorpb.MethodOptions_IDEMPOTENCY_UNKNOWN
}

// withRequestID fills in an empty request id, on a shallow copy so that the
// caller can send the same message again as a new request.
func withRequestID(req any) (_ any, identified bool) {
	message, ok := req.(proto.Message)
	if !ok {
		return req, false
	}
	original := message.ProtoReflect()
	field := original.Descriptor().Fields().ByName("request_id")
	if field == nil || original.Has(field) {
		return req, field != nil
	}
	clone := original.New()
	for f, value := range original.Range {
		clone.Set(f, value)
	}
	clone.SetUnknown(original.GetUnknown())
	clone.Set(field, protoreflect.ValueOfString(rand.Text()))
	return clone.Interface(), true
}
