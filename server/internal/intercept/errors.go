package intercept

import (
	"cmp"
	"context"
	"errors"
	"log/slog"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/protoadapt"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/carryover-memory/carryover/memory"
)

const errorDomain = "carryover"

var codeOfClass = map[error]codes.Code{
	memory.ErrInvalid:         codes.InvalidArgument,
	memory.ErrNotFound:        codes.NotFound,
	memory.ErrConflict:        codes.Aborted,
	memory.ErrPrecondition:    codes.FailedPrecondition,
	memory.ErrUnauthenticated: codes.Unauthenticated,
	memory.ErrDenied:          codes.PermissionDenied,
	memory.ErrOverloaded:      codes.ResourceExhausted,
	memory.ErrUnavailable:     codes.Unavailable,
}

func translateErrors(log *slog.Logger) grpc.UnaryServerInterceptor {
	return func(ctx context.Context, req any, info *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (any, error) {
		reply, err := handler(ctx, req)
		if err != nil {
			return nil, toStatus(ctx, log, info.FullMethod, err)
		}
		return reply, nil
	}
}

func translateStreamErrors(log *slog.Logger) grpc.StreamServerInterceptor {
	return func(server any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handler grpc.StreamHandler) error {
		if err := handler(server, stream); err != nil {
			return toStatus(stream.Context(), log, info.FullMethod, cmp.Or(context.Cause(stream.Context()), err))
		}
		return nil
	}
}

// toStatus shows the caller only what the domain meant it to see. Any other cause goes to the log.
func toStatus(ctx context.Context, log *slog.Logger, method string, err error) error {
	if known, ok := errors.AsType[*memory.Error](err); ok {
		if errors.Is(known, memory.ErrUnavailable) {
			log.ErrorContext(ctx, "a dependency is unavailable", "method", method, "error", err)
		}
		return domainStatus(known)
	}
	if _, ok := status.FromError(err); ok {
		return err
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return Status(codes.DeadlineExceeded, "DEADLINE_EXCEEDED", "the call ran out of time; a write may or may not have happened, so retry it with the same request id")
	case errors.Is(err, context.Canceled):
		return Status(codes.Canceled, "CANCELLED", "the call was cancelled")
	}
	log.ErrorContext(ctx, "a call failed", "method", method, "error", err)
	return Status(codes.Internal, "INTERNAL", "the server failed; its log has the cause")
}

// Refusal is the status for a request that could not be read.
func Refusal(err error) error {
	if known, ok := errors.AsType[*memory.Error](err); ok {
		return domainStatus(known)
	}
	return Refusal(errCutShort)
}

func domainStatus(known *memory.Error) error {
	info := &errdetails.ErrorInfo{Domain: errorDomain, Reason: known.Reason, Metadata: known.Details}
	if known.Field != "" {
		info.Metadata = map[string]string{"field": known.Field}
	}
	details := []protoadapt.MessageV1{info}
	if known.RetryAfter > 0 {
		details = append(details, &errdetails.RetryInfo{RetryDelay: durationpb.New(known.RetryAfter)})
	}
	return withDetails(codeOfClass[known.Class], known.Error(), details...)
}

// Status makes an error with an ErrorInfo.
func Status(code codes.Code, reason, message string) error {
	return withDetails(code, message, &errdetails.ErrorInfo{Domain: errorDomain, Reason: reason})
}

func withDetails(code codes.Code, message string, details ...protoadapt.MessageV1) error {
	plain := status.New(code, message)
	if detailed, err := plain.WithDetails(details...); err == nil {
		return detailed.Err()
	}
	return plain.Err()
}
