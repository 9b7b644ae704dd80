package client

import (
	"context"
	"crypto/rand"
	"path"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

var retryPauses = []time.Duration{100 * time.Millisecond, 400 * time.Millisecond, time.Second}

// retry repeats a call that found the server unavailable, if it is a read, can
// be repeated as it is, or carries a request id. BeginEffect is none of those.
func retry(ctx context.Context, method string, req, reply any, cc *grpc.ClientConn, invoke grpc.UnaryInvoker, opts ...grpc.CallOption) error {
	req, identified := withRequestID(req)
	err := invoke(ctx, method, req, reply, cc, opts...)
	if !identified && !isRepeatable(method) {
		return err
	}
	for _, pause := range retryPauses {
		if status.Code(err) != codes.Unavailable {
			break
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(pause):
		}
		err = invoke(ctx, method, req, reply, cc, opts...)
	}
	return err
}

func isRepeatable(method string) bool {
	name := path.Base(method)
	return slices.ContainsFunc([]string{"Get", "List", "Find", "Search", "Recall", "OpenConversation", "CompleteEffect"}, func(prefix string) bool {
		return strings.HasPrefix(name, prefix)
	})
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
