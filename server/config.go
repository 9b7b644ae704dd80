// Package server runs Carryover: its gRPC services, the same services as JSON
// over HTTP, and the background work.
package server

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"strings"
	"time"

	"go.opentelemetry.io/otel/trace"

	"github.com/carryover-memory/carryover/internal/embed"
)

// The default addresses.
const (
	DefaultGRPCAddr    = "127.0.0.1:7411"
	DefaultHTTPAddr    = "127.0.0.1:7412"
	DefaultMonitorAddr = "127.0.0.1:7413" // of a worker
)

// NoModel turns off a Config's Model, which leaves recall by words alone, or its Reranker.
const NoModel = "none"

const (
	minAdminKeyLength = 24
	defaultCacheBytes = 256 << 20
)

// Config describes a server. It needs an AdminKey, and a DataDir or a DatabaseURL.
type Config struct {
	// DataDir holds the SQLite database. It is not used if DatabaseURL is set.
	DataDir string
	// DatabaseURL names a PostgreSQL database with pgvector.
	DatabaseURL string
	// NoMigrate refuses a schema that is not current, instead of bringing it up to date.
	NoMigrate bool
	// NoWorker leaves the background work to other servers, or to RunWorker.
	NoWorker bool

	// GRPCAddr and HTTPAddr are where to listen. Port 0 picks a free one.
	GRPCAddr, HTTPAddr string
	// MonitorAddr, if set, serves /healthz, /readyz and /metrics with no key and no TLS.
	MonitorAddr string
	// TLSCertFile and TLSKeyFile are PEM files that turn TLS on for gRPC and HTTP. They are read again when they change.
	TLSCertFile, TLSKeyFile string
	// TLSClientCAFile, if set, holds the PEM authorities that must have signed each client's certificate.
	TLSClientCAFile string
	// AllowPlaintext permits listening beyond loopback without TLS.
	AllowPlaintext bool

	// AdminKey is the operator's key, of 24 characters or more. It is an admin of
	// the tenant "default", and may manage the keys of every tenant.
	AdminKey string
	// OIDC names an issuer whose tokens are accepted as well as keys.
	OIDC OIDCConfig

	// Model is the embedding model: a Hugging Face name, a folder, or NoModel. Empty means this release's default.
	Model string
	// EmbeddingEndpoint, if it has a URL, is an OpenAI-compatible API that serves Model.
	EmbeddingEndpoint Endpoint
	// Reranker is the cross-encoder, named as Model is. It is loaded when a recall first asks for it.
	Reranker string
	// RerankEndpoint, if it has a URL, is an API that serves Reranker.
	RerankEndpoint Endpoint
	// Precision is that of the models that run in this process: "int8", which is the default, or "float32".
	Precision string
	// CacheBytes bounds the memory held by resident recall indexes. Zero means 256 MiB.
	CacheBytes int64
	// Limits bounds what the server takes on.
	Limits Limits
	// LLM serves the tenants whose policy says "extractor: llm".
	LLM LLMConfig

	// Logger receives no stored content and no keys. Nil means slog.Default.
	Logger *slog.Logger
	// TracerProvider receives spans, which hold no content either. Nil means no tracing.
	TracerProvider trace.TracerProvider
	// OnReady, if set, is called once the server is serving and the model has loaded or been given up on.
	OnReady func(Addrs)
}

// Addrs says where a process listens. An address is nil where it does not: a worker has only Monitor.
type Addrs struct {
	GRPC, HTTP, Monitor net.Addr
}

// Endpoint is where a model runs, if not in this process.
type Endpoint struct {
	// URL is the API's base, such as https://api.openai.com/v1.
	URL    string
	APIKey string
}

// LLMConfig names a language model. The zero value means none.
type LLMConfig struct {
	// Provider is "openai", for any OpenAI-compatible endpoint, or "anthropic". Empty means "openai".
	Provider string
	// URL is the endpoint's base. Empty means the provider's own.
	URL    string
	Model  string
	APIKey string
	// Timeout bounds one call. Zero means two minutes.
	Timeout time.Duration
	// CallsPerMinute is this process's budget. Zero means no limit.
	CallsPerMinute int
}

func (c Config) withDefaults() Config {
	c.GRPCAddr = cmp.Or(c.GRPCAddr, DefaultGRPCAddr)
	c.HTTPAddr = cmp.Or(c.HTTPAddr, DefaultHTTPAddr)
	c.Model = cmp.Or(c.Model, embed.DefaultModel)
	c.Reranker = cmp.Or(c.Reranker, embed.DefaultReranker)
	c.CacheBytes = cmp.Or(c.CacheBytes, defaultCacheBytes)
	c.Logger = cmp.Or(c.Logger, slog.Default())
	return c
}

// Validate reports the first thing that Run would refuse in the Config itself. It opens nothing.
func (c Config) Validate() error {
	c = c.withDefaults()
	_, llmErr := c.LLM.open()
	_, oidcErr := c.OIDC.open(c.Logger)
	_, grpcErr := resolve("--grpc-addr", c.GRPCAddr, c.loopbackOnly())
	_, httpErr := resolve("--http-addr", c.HTTPAddr, c.loopbackOnly())
	_, monitorErr := resolve("--monitor-addr", cmp.Or(c.MonitorAddr, DefaultMonitorAddr), false)
	return cmp.Or(c.validate(), llmErr, oidcErr, grpcErr, httpErr, monitorErr)
}

func (c Config) loopbackOnly() bool { return c.TLSCertFile == "" && !c.AllowPlaintext }

func (c Config) validate() error {
	switch {
	case len(c.AdminKey) < minAdminKeyLength:
		return fmt.Errorf("the admin key has %d characters and needs at least %d", len(c.AdminKey), minAdminKeyLength)
	case strings.ContainsFunc(c.AdminKey, func(r rune) bool { return r <= ' ' || r > '~' }):
		return errors.New("the admin key must be printable ASCII with no spaces, because it travels in a header")
	case (c.TLSCertFile == "") != (c.TLSKeyFile == ""):
		return errors.New("TLS needs both --tls-cert and --tls-key")
	case c.TLSClientCAFile != "" && c.TLSCertFile == "":
		return errors.New("--tls-client-ca needs --tls-cert and --tls-key")
	case c.CacheBytes < 0:
		return errors.New("the cache size cannot be negative")
	}
	return c.validateWorker()
}

func (c Config) validateWorker() error {
	if c.DataDir == "" && c.DatabaseURL == "" {
		return errors.New("there is nowhere to store memory: give --data or --database-url")
	}
	return c.checkModels()
}
