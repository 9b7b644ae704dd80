// Package intercept is what every call passes through on its way to a handler.
package intercept

import (
	"context"
	"log/slog"
	"slices"
	"strings"

	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors"
	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/auth"
	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/logging"
	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/recovery"
	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/selector"
	"golang.org/x/time/rate"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/peer"

	"github.com/carryover-memory/carryover/internal/app"
	"github.com/carryover-memory/carryover/internal/assistant"
)

// Chain returns the interceptors as server options.
func Chain(ad *Admission) []grpc.ServerOption {
	log := ad.log
	logged := []logging.Option{logging.WithLogOnEvents(logging.FinishCall), logging.WithLevels(logLevels())}
	recovered := recovery.WithRecoveryHandler(app.PanicError)
	return []grpc.ServerOption{
		grpc.InTapHandle(interruptible),
		grpc.ChainUnaryInterceptor(
			logging.UnaryServerInterceptor(callLogger(log), logged...), // first, so that refusals are logged
			translateErrors(log),
			recovery.UnaryServerInterceptor(recovered),
			boundDeadline, // before auth, which asks the database
			selector.UnaryServerInterceptor(auth.UnaryServerInterceptor(ad.withCaller), needsKey),
			selector.UnaryServerInterceptor(ad.unary, needsKey), // after auth, so that strangers are neither read nor told anything
		),
		grpc.ChainStreamInterceptor(
			logging.StreamServerInterceptor(callLogger(log), logged...),
			translateStreamErrors(log),
			recovery.StreamServerInterceptor(recovered),
			selector.StreamServerInterceptor(auth.StreamServerInterceptor(ad.withCaller), needsKey),
			selector.StreamServerInterceptor(ad.stream, needsKey),
		),
	}
}

// needsKey exempts only health and reflection, which hold nothing of any tenant's.
var needsKey = selector.MatchFunc(func(_ context.Context, call interceptors.CallMeta) bool {
	return !strings.HasPrefix(call.Service, "grpc.health.") && !strings.HasPrefix(call.Service, "grpc.reflection.")
})

func (ad *Admission) withCaller(ctx context.Context) (context.Context, error) {
	secret, _ := auth.AuthFromMD(ctx, "bearer") // Authenticate explains a missing key
	caller, err := ad.Authenticate(ctx, secret)
	if err == nil && len(metadata.ValueFromIncomingContext(ctx, assistant.AsAgentHeader)) > 0 {
		caller, err = caller.AsAgent()
	}
	return context.WithValue(app.WithCaller(ctx, caller), tenantKey{}, caller.Tenant), err
}

// loggedFields leaves out the error's text, which may quote the request.
var loggedFields = []string{"grpc.service", "grpc.method", "grpc.code", "grpc.time_ms"}

func callLogger(log *slog.Logger) logging.Logger {
	return logging.LoggerFunc(func(ctx context.Context, level logging.Level, message string, fields ...any) {
		if !log.Enabled(ctx, slog.Level(level)) {
			return
		}
		var kept []any
		for i := logging.Fields(fields).Iterator(); i.Next(); {
			if name, value := i.At(); slices.Contains(loggedFields, name) {
				kept = append(kept, name, value)
			}
		}
		log.Log(ctx, slog.Level(level), message, append(kept, "peer.address", peerAddress(ctx))...)
	})
}

// peerAddress sees through the gateway's pipe. The gateway adds its own peer last, so that one is not the caller's word.
func peerAddress(ctx context.Context) string {
	from, ok := peer.FromContext(ctx)
	if !ok {
		return ""
	}
	if forwarded := metadata.ValueFromIncomingContext(ctx, "x-forwarded-for"); len(forwarded) > 0 && from.Addr.Network() == "bufconn" {
		hops := strings.Split(forwarded[len(forwarded)-1], ",")
		return strings.TrimSpace(hops[len(hops)-1])
	}
	return from.Addr.String()
}

// logLevels shows one refusal for load each second, because logging them all would add to it.
func logLevels() logging.CodeToLevel {
	refusals := rate.NewLimiter(1, 1)
	return func(code codes.Code) logging.Level {
		if code == codes.OK || (code == codes.ResourceExhausted && !refusals.Allow()) {
			return logging.LevelDebug
		}
		return logging.DefaultServerCodeToLevel(code)
	}
}
