package client

import (
	"context"
	"errors"
	"io"
	"strings"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/carryover-memory/carryover/memory"
)

var classes = map[codes.Code]error{
	codes.InvalidArgument:    memory.ErrInvalid,
	codes.NotFound:           memory.ErrNotFound,
	codes.Aborted:            memory.ErrConflict,
	codes.FailedPrecondition: memory.ErrPrecondition,
	codes.Unauthenticated:    memory.ErrUnauthenticated,
	codes.PermissionDenied:   memory.ErrDenied,
	codes.ResourceExhausted:  memory.ErrOverloaded,
	codes.Unavailable:        memory.ErrUnavailable,
	codes.DeadlineExceeded:   context.DeadlineExceeded,
	codes.Canceled:           context.Canceled,
}

// callError answers to errors.Is, to status.FromError, and to errors.As for a *memory.Error.
type callError struct {
	status *status.Status
	cause  *memory.Error
}

func (e callError) Error() string              { return e.status.Message() }
func (e callError) GRPCStatus() *status.Status { return e.status }
func (e callError) Unwrap() error              { return e.cause }

func classifyErrors(ctx context.Context, method string, req, reply any, cc *grpc.ClientConn, invoke grpc.UnaryInvoker, opts ...grpc.CallOption) error {
	return classify(invoke(ctx, method, req, reply, cc, opts...))
}

func classifyStreamErrors(ctx context.Context, desc *grpc.StreamDesc, cc *grpc.ClientConn, method string, open grpc.Streamer, opts ...grpc.CallOption) (grpc.ClientStream, error) {
	stream, err := open(ctx, desc, cc, method, opts...)
	if err != nil {
		return nil, classify(err)
	}
	return classifiedStream{stream}, nil
}

type classifiedStream struct{ grpc.ClientStream }

func (s classifiedStream) RecvMsg(m any) error { return classify(s.ClientStream.RecvMsg(m)) }

func classify(err error) error {
	if err == nil || errors.Is(err, io.EOF) {
		return err
	}
	failure := status.Convert(err)
	return callError{failure, explain(failure)}
}

// explain rebuilds the error that the server made. One that gRPC itself made has no reason.
func explain(failure *status.Status) *memory.Error {
	cause := &memory.Error{Class: classes[failure.Code()], Message: failure.Message()}
	for _, detail := range failure.Details() {
		switch detail := detail.(type) {
		case *errdetails.ErrorInfo:
			cause.Reason, cause.Details, cause.Field = detail.Reason, detail.Metadata, detail.Metadata["field"]
		case *errdetails.RetryInfo:
			cause.RetryAfter = detail.GetRetryDelay().AsDuration()
		}
	}
	if cause.Field != "" {
		cause.Message = strings.TrimPrefix(cause.Message, cause.Field+": ")
	}
	return cause
}

// RetryDelay reports whether the server refused a call for a rate limit or for load, and how long to wait.
// A Client waits by itself where it can, so this is for streams and for delays beyond the caller's deadline.
func RetryDelay(err error) (time.Duration, bool) {
	refusal := status.Convert(err)
	if refusal.Code() != codes.ResourceExhausted {
		return 0, false
	}
	delay := explain(refusal).RetryAfter
	return delay, delay > 0
}
