package telemetry

import (
	"context"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"github.com/carryover-memory/carryover/internal/release"
)

// Tracer is nil if tracing is off.
func (t *Telemetry) Tracer() trace.Tracer { return t.tracer }

// Work times a piece of background work, which is a trace of its own.
func (t *Telemetry) Work(ctx context.Context, work string, do func(context.Context) error) error {
	began := time.Now()
	err := t.span(ctx, work, 0, do)
	t.workTime.WithLabelValues(work, outcome(err == nil)).Observe(time.Since(began).Seconds())
	return err
}

// Model is the job that a model does.
type Model string

// The models.
const (
	Embedding Model = "embedding"
	Reranker  Model = "reranker"
	LLM       Model = "llm"
)

// Call times a call that gives a model some texts.
func (t *Telemetry) Call(ctx context.Context, model Model, texts int, call func(context.Context) error) error {
	began := time.Now()
	err := t.span(ctx, "model "+string(model), texts, call)
	t.modelTexts.WithLabelValues(string(model)).Add(float64(texts))
	t.modelTime.WithLabelValues(string(model), outcome(err == nil)).Observe(time.Since(began).Seconds())
	return err
}

func (t *Telemetry) span(ctx context.Context, name string, texts int, do func(context.Context) error) error {
	if t.tracer == nil {
		return do(ctx)
	}
	ctx, span := t.tracer.Start(ctx, name)
	defer span.End()
	if texts > 0 {
		span.SetAttributes(attribute.Int("carryover.texts", texts))
	}
	err := do(ctx)
	if err != nil {
		span.SetStatus(codes.Error, "") // the error's text may quote what was sent
	}
	return err
}

// Stages returns a function that adds a finished stage to the trace of ctx's call. It is nil unless that call is being traced.
func Stages(ctx context.Context) func(stage string, began, ended time.Time) {
	call := trace.SpanFromContext(ctx)
	if !call.IsRecording() {
		return nil
	}
	tracer := tracerOf(call.TracerProvider())
	return func(stage string, began, ended time.Time) {
		_, span := tracer.Start(ctx, "stage "+stage, trace.WithTimestamp(began))
		span.End(trace.WithTimestamp(ended))
	}
}

func tracerOf(provider trace.TracerProvider) trace.Tracer {
	return provider.Tracer("github.com/carryover-memory/carryover", trace.WithInstrumentationVersion(release.Version()))
}
