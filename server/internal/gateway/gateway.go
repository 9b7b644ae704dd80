// Package gateway serves the gRPC services as JSON over HTTP. It calls them over
// a connection, so that its requests pass the same interceptors as any other.
package gateway

import (
	"context"
	"errors"
	"math"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	routes "github.com/carryover-memory/carryover/server/internal/gateway/carryover/v1"
	"github.com/carryover-memory/carryover/server/internal/intercept"
)

// The library keeps its parser in a global, which a second server in this process must not write while the first reads it.
var parseQueriesStrictly = sync.OnceFunc(func() { runtime.NewServeMux(runtime.SetQueryParameterParser(strictQuery{})) })

// New returns the handler of the routes in proto/http.yaml. It belongs behind Guard, which bounds the bodies.
func New(ctx context.Context, conn *grpc.ClientConn) (http.Handler, error) {
	parseQueriesStrictly()
	mux := runtime.NewServeMux(
		runtime.WithMarshalerOption(runtime.MIMEWildcard, newStrictJSON()),
		runtime.WithDisablePathLengthFallback(),
		runtime.WithWriteContentLength(),
		runtime.WithIncomingHeaderMatcher(noHeaders), // Authorization always passes
		runtime.WithOutgoingHeaderMatcher(noHeaders),
		runtime.WithErrorHandler(writeError),
		runtime.WithRoutingErrorHandler(writeRoutingError),
	)
	err := errors.Join(
		routes.RegisterEpisodicServiceHandler(ctx, mux, conn),
		routes.RegisterConversationServiceHandler(ctx, mux, conn),
		routes.RegisterResumeServiceHandler(ctx, mux, conn),
		routes.RegisterTaskServiceHandler(ctx, mux, conn),
		routes.RegisterApprovalServiceHandler(ctx, mux, conn),
		routes.RegisterEffectServiceHandler(ctx, mux, conn),
		routes.RegisterSemanticServiceHandler(ctx, mux, conn),
		routes.RegisterWorkingServiceHandler(ctx, mux, conn),
		routes.RegisterRecallServiceHandler(ctx, mux, conn),
		routes.RegisterSummarizerServiceHandler(ctx, mux, conn),
		routes.RegisterAdminServiceHandler(ctx, mux, conn),
		routes.RegisterSessionServiceHandler(ctx, mux, conn),
		routes.RegisterAccessServiceHandler(ctx, mux, conn),
		routes.RegisterErasureServiceHandler(ctx, mux, conn),
		routes.RegisterImportServiceHandler(ctx, mux, conn),
		routes.RegisterDocumentServiceHandler(ctx, mux, conn),
		routes.RegisterCheckpointServiceHandler(ctx, mux, conn),
	)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		if key := bearer(r); key == "" || strings.ContainsFunc(key, func(r rune) bool { return r < ' ' || r > '~' }) {
			// Guard has checked no key for this body, and found it no room.
			writeError(r.Context(), mux, newStrictJSON(), w, r,
				intercept.Status(codes.Unauthenticated, "KEY_MISSING", `the request has no usable key: send "Authorization: Bearer KEY"`))
			return
		}
		mux.ServeHTTP(w, r)
	}), err
}

func noHeaders(string) (string, bool) { return "", false }

// writeError gives the gateway's own refusals the same shape as the services', and a retry delay its header.
func writeError(ctx context.Context, mux *runtime.ServeMux, marshaler runtime.Marshaler, w http.ResponseWriter, r *http.Request, err error) {
	refusal := status.Convert(err)
	if refusal.Code() == codes.InvalidArgument && len(refusal.Details()) == 0 {
		err = intercept.Status(codes.InvalidArgument, "MALFORMED_REQUEST", refusal.Message())
	}
	setRetryAfter(w, refusal)
	runtime.DefaultHTTPErrorHandler(ctx, mux, marshaler, w, r, err)
}

func setRetryAfter(w http.ResponseWriter, refusal *status.Status) {
	for _, detail := range refusal.Details() {
		if retry, ok := detail.(*errdetails.RetryInfo); ok {
			w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(retry.GetRetryDelay().AsDuration().Seconds()))))
		}
	}
}

func writeRoutingError(ctx context.Context, mux *runtime.ServeMux, marshaler runtime.Marshaler, w http.ResponseWriter, r *http.Request, httpStatus int) {
	message := "there is no such route"
	if httpStatus == http.StatusMethodNotAllowed {
		message = "the route does not take that method"
	}
	err := &runtime.HTTPStatusError{HTTPStatus: httpStatus, Err: intercept.Status(codes.Unimplemented, "NO_SUCH_ROUTE", message)}
	runtime.DefaultHTTPErrorHandler(ctx, mux, marshaler, w, r, err)
}
