// Package app holds Carryover's use cases. Each one authorizes its caller and
// owns its transaction. Models run before a transaction, never inside one.
package app

import (
	"context"
	"log/slog"
	"time"

	"github.com/google/uuid"
	"go.opentelemetry.io/otel/trace"
	"golang.org/x/sync/semaphore"

	"github.com/carryover-memory/carryover/internal/llm"
	"github.com/carryover-memory/carryover/internal/oidc"
	"github.com/carryover-memory/carryover/internal/ratelimit"
	"github.com/carryover-memory/carryover/internal/store"
	"github.com/carryover-memory/carryover/internal/telemetry"
)

// Config is what an App is made from.
type Config struct {
	DB          *store.DB
	OperatorKey string
	Tokens      *oidc.Verifier // nil if only keys are accepted
	CacheBytes  int64
	LLM         *llm.Extractor // nil if there is none
	Reranker    Reranker       // nil if there is none
	Log         *slog.Logger
	Traces      trace.TracerProvider // nil if there are none
}

// App is the service, less its transports. Its background work runs under Work.
type App struct {
	db           *store.DB
	llm          *llm.Extractor
	reranker     Reranker
	log          *slog.Logger
	telemetry    *telemetry.Telemetry
	operatorHash []byte
	tokens       *oidc.Verifier
	rates        *ratelimit.Limiter

	rerankerSilence silence

	model     modelHolder
	cores     *cores
	snapshots *semaphore.Weighted // bounds the connections that exports hold
	scrubbing *semaphore.Weighted
	policies  policyCache
	residents *residents
	imaging   imageAgenda
	writers   writerQueues
	progress  signals // fires when a scope's conversations or background work advance
	lanes     []*lane

	draining context.Context // ends when callers should stop waiting for background work
	drain    context.CancelFunc
}

// New returns an App whose model is still loading.
func New(config Config) *App {
	a := &App{
		db:           config.DB,
		llm:          config.LLM,
		reranker:     config.Reranker,
		log:          config.Log,
		telemetry:    telemetry.New(config.Traces),
		operatorHash: hashSecret(config.OperatorKey),
		tokens:       config.Tokens,
		rates:        ratelimit.New(maxLimitedCallers),
		cores:        newCores(),
		snapshots:    semaphore.NewWeighted(maxSnapshots),
		scrubbing:    semaphore.NewWeighted(1),
		residents:    newResidents(config.CacheBytes),
	}
	a.draining, a.drain = context.WithCancel(context.Background())
	a.lanes = a.newLanes()
	a.observe()
	return a
}

// Drain releases the callers that wait for background work, ahead of a shutdown.
func (a *App) Drain() { a.drain() }

// now is as precise as the database, so that a time reads back equal.
func now() time.Time { return time.Now().UTC().Truncate(time.Microsecond) }

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// expiryAfter gives the zero time, which is never, for a zero ttl.
func expiryAfter(from time.Time, ttl time.Duration) time.Time {
	if ttl == 0 {
		return time.Time{}
	}
	return from.Add(ttl).Truncate(time.Microsecond)
}

// soonest returns the earlier of two deadlines, where zero means none.
func soonest(a, b time.Time) time.Time {
	if a.IsZero() || (!b.IsZero() && b.Before(a)) {
		return b
	}
	return a
}

// newID returns an id that sorts by when it was made.
func newID() string { return uuid.Must(uuid.NewV7()).String() }

func mapSlice[From, To any](from []From, convert func(From) To) []To {
	to := make([]To, len(from))
	for i, item := range from {
		to[i] = convert(item)
	}
	return to
}

// inTurn runs steps until one fails.
func inTurn(ctx context.Context, steps ...func(context.Context) error) error {
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}
