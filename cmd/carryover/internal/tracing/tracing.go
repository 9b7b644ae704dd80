// Package tracing exports traces over OTLP, as the standard OTEL_* variables ask.
package tracing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"strings"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"github.com/carryover-memory/carryover/internal/release"
)

const flushTimeout = 3 * time.Second

// FromEnvironment returns a nil provider unless the variables name an endpoint or an exporter.
// flush sends the last spans, and must follow them.
func FromEnvironment(ctx context.Context, log *slog.Logger) (provider trace.TracerProvider, flush func(), err error) {
	exporter, err := newExporter(ctx)
	if exporter == nil || err != nil {
		return nil, func() {}, err
	}
	// The SDK has no other way to say that an export failed.
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { log.WarnContext(ctx, "tracing failed", "error", err) }))
	process, err := resource.New(ctx, resource.WithTelemetrySDK(),
		resource.WithAttributes(attribute.String("service.name", "carryover"), attribute.String("service.version", release.Version())),
		resource.WithFromEnv())
	if err != nil {
		return nil, nil, fmt.Errorf("OTEL_RESOURCE_ATTRIBUTES: %w", err)
	}
	traces := sdk.NewTracerProvider(sdk.WithBatcher(exporter), sdk.WithResource(process))
	log.InfoContext(ctx, "exporting traces over OTLP")
	return traces, func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), flushTimeout)
		defer cancel()
		if err := traces.Shutdown(ctx); err != nil {
			log.WarnContext(ctx, "the last traces were not exported", "error", err)
		}
	}, nil
}

func newExporter(ctx context.Context) (sdk.SpanExporter, error) {
	name, endpoint := strings.ToLower(os.Getenv("OTEL_TRACES_EXPORTER")), otlpSetting("ENDPOINT")
	switch {
	case strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true"), name == "none", name == "" && endpoint == "":
		return nil, nil
	case name != "" && name != "otlp":
		return nil, fmt.Errorf("OTEL_TRACES_EXPORTER is %q: use otlp or none", name)
	case endpoint != "" && !isHTTP(endpoint): // the exporter would fall back to localhost
		return nil, errors.New("OTEL_EXPORTER_OTLP_ENDPOINT must start with http:// or https:// and a host, like http://collector:4318")
	}
	switch protocol := cmp.Or(otlpSetting("PROTOCOL"), "http/protobuf"); protocol {
	case "http/protobuf":
		return otlptracehttp.New(ctx)
	case "grpc":
		return otlptracegrpc.New(ctx)
	default:
		return nil, fmt.Errorf("OTEL_EXPORTER_OTLP_PROTOCOL is %q: use http/protobuf or grpc", protocol)
	}
}

func otlpSetting(name string) string {
	return strings.TrimSpace(cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name)))
}

func isHTTP(endpoint string) bool {
	address, err := url.Parse(endpoint)
	return err == nil && address.Host != "" && (address.Scheme == "http" || address.Scheme == "https")
}
