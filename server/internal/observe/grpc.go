// Package observe counts, times and traces what arrives over gRPC and HTTP.
package observe

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"go.opentelemetry.io/otel/attribute"
	spancodes "go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"
	"google.golang.org/genproto/googleapis/rpc/code"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/stats"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/carryover-memory/carryover/internal/telemetry"
)

// w3c carries a trace from one process, or one end of the pipe, to the next. Baggage is left behind, since it may hold anything.
var w3c propagation.TraceContext

// methods labels each of Carryover's own methods, by its full name. Others go unobserved, so a caller cannot make up a label.
var methods = sync.OnceValue(func() map[string]string {
	labels := map[string]string{}
	protoregistry.GlobalFiles.RangeFilesByPackage("carryover.v1", func(file protoreflect.FileDescriptor) bool {
		for i := range file.Services().Len() {
			service := file.Services().Get(i)
			for j := range service.Methods().Len() {
				name := service.Methods().Get(j).Name()
				labels[fmt.Sprintf("/%s/%s", service.FullName(), name)] = fmt.Sprintf("%s/%s", service.Name(), name)
			}
		}
		return true
	})
	return labels
})

// Calls observes a gRPC server. As a stats handler, it also sees the calls that no interceptor does, such as those that are too large.
func Calls(t *telemetry.Telemetry) grpc.ServerOption { return grpc.StatsHandler(calls{t}) }

type calls struct{ telemetry *telemetry.Telemetry }

type methodKey struct{}

func (c calls) TagRPC(ctx context.Context, info *stats.RPCTagInfo) context.Context {
	method, ours := methods()[info.FullMethodName]
	if !ours {
		return ctx
	}
	if tracer := c.telemetry.Tracer(); tracer != nil {
		incoming, _ := metadata.FromIncomingContext(ctx)
		name := strings.TrimPrefix(info.FullMethodName, "/")
		ctx, _ = tracer.Start(w3c.Extract(ctx, carrier(incoming)), name, trace.WithSpanKind(trace.SpanKindServer), //nolint:spancheck // HandleRPC ends it
			trace.WithAttributes(attribute.String("rpc.system.name", "grpc"), attribute.String("rpc.method", name)))
	}
	return context.WithValue(ctx, methodKey{}, method)
}

func (c calls) HandleRPC(ctx context.Context, event stats.RPCStats) {
	end, ended := event.(*stats.End)
	if !ended {
		return
	}
	method, ours := ctx.Value(methodKey{}).(string)
	if !ours {
		return
	}
	result := status.Convert(end.Error)
	name, reason := code.Code(result.Code()).String(), reasonOf(result) //nolint:gosec // a code is small
	c.telemetry.CallEnded(method, name, reason, end.EndTime.Sub(end.BeginTime))

	if span := trace.SpanFromContext(ctx); span.IsRecording() {
		span.SetAttributes(attribute.String("rpc.response.status_code", name))
		if reason != "" {
			span.SetAttributes(attribute.String("carryover.reason", reason))
		}
		if slices.Contains(serverFaults, result.Code()) {
			span.SetStatus(spancodes.Error, "")
		}
		span.End()
	}
}

// serverFaults are the codes that OpenTelemetry's conventions count against a server.
var serverFaults = []codes.Code{codes.Unknown, codes.DeadlineExceeded, codes.Unimplemented, codes.Internal, codes.Unavailable, codes.DataLoss}

func (calls) TagConn(ctx context.Context, _ *stats.ConnTagInfo) context.Context { return ctx }
func (calls) HandleConn(context.Context, stats.ConnStats)                       {}

func reasonOf(result *status.Status) string {
	for _, detail := range result.Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok {
			return info.GetReason()
		}
	}
	return ""
}

// Propagate has a client's calls go on with the trace of their context.
func Propagate(t *telemetry.Telemetry) grpc.DialOption {
	if t.Tracer() == nil {
		return grpc.EmptyDialOption{}
	}
	return grpc.WithPerRPCCredentials(traceHeaders{})
}

// traceHeaders takes the form of credentials because they add metadata to every call, unary or streaming.
type traceHeaders struct{}

func (traceHeaders) RequireTransportSecurity() bool { return false }

func (traceHeaders) GetRequestMetadata(ctx context.Context, _ ...string) (map[string]string, error) {
	headers := propagation.MapCarrier{}
	w3c.Inject(ctx, headers)
	return headers, nil
}

func carrier(incoming metadata.MD) propagation.MapCarrier {
	headers := propagation.MapCarrier{}
	for _, name := range w3c.Fields() {
		headers[name] = strings.Join(incoming.Get(name), ",")
	}
	return headers
}
