package client

import (
	"context"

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

// callError answers to both errors.Is and status.FromError.
type callError struct{ status *status.Status }

func (e callError) Error() string              { return e.status.Message() }
func (e callError) GRPCStatus() *status.Status { return e.status }
func (e callError) Unwrap() error              { return classes[e.status.Code()] }

func classifyErrors(ctx context.Context, method string, req, reply any, cc *grpc.ClientConn, invoke grpc.UnaryInvoker, opts ...grpc.CallOption) error {
	if err := invoke(ctx, method, req, reply, cc, opts...); err != nil {
		return callError{status.Convert(err)}
	}
	return nil
}
