package cli

import (
	"errors"
	"log/slog"
	"strings"

	"github.com/spf13/pflag"

	"github.com/carryover-memory/carryover/internal/embed"
	"github.com/carryover-memory/carryover/server"
)

const monitorUsage = "serve /healthz, /readyz and /metrics at this `address`, with no key and no TLS"

func (p *process) serverFlags(flags *pflag.FlagSet) {
	config := &p.config
	storageFlags(flags, config)
	flags.BoolVar(&config.NoWorker, "no-worker", false, "leave the background work to 'carryover worker'")
	flags.StringVar(&config.GRPCAddr, "grpc-addr", server.DefaultGRPCAddr, "the `address` for gRPC; port 0 picks a free one")
	flags.StringVar(&config.HTTPAddr, "http-addr", server.DefaultHTTPAddr, "the `address` for HTTP")
	flags.StringVar(&config.MonitorAddr, "monitor-addr", "", "also "+monitorUsage)
	flags.StringVar(&config.TLSCertFile, "tls-cert", "", "a PEM certificate `file`, which turns TLS on for gRPC and HTTP")
	flags.StringVar(&config.TLSKeyFile, "tls-key", "", "its private key `file`")
	flags.StringVar(&config.TLSClientCAFile, "tls-client-ca", "", "require client certificates, signed by an authority in this PEM `file`")
	flags.BoolVar(&config.AllowPlaintext, "allow-plaintext", false, "listen beyond loopback without TLS")
	flags.StringVar(&config.AdminKey, "admin-key", "", "the operator's `key`, of 24 characters or more; prefer the variable")
	modelFlags(flags, config)
	oidcFlags(flags, &config.OIDC)
	flags.Var(into(&p.cacheMB, "int", parsePositive[int32]), "cache-mb", "the `MiB` of memory for recall indexes (default 256)")
	limitFlags(flags, &config.Limits)
	llmFlags(flags, &config.LLM)
}

func (p *process) logFlags(flags *pflag.FlagSet) {
	flags.Var(chosen{into(&p.logLevel, "level", parseLevel), []string{"debug", "info", "warn", "error"}}, "log-level", "debug, info, warn or error (default info)")
	flags.Var(oneOf(&p.logFormat, "text", "json"), "log-format", "text or json (default text)")
}

func storageFlags(flags *pflag.FlagSet, config *server.Config) {
	flags.StringVar(&config.DataDir, "data", "", "the `folder` of the SQLite database (default: carryover in the user's data folder)")
	flags.StringVar(&config.DatabaseURL, "database-url", "", "use PostgreSQL with pgvector at this `URL` instead")
	noMigrateFlag(flags, config)
}

func noMigrateFlag(flags *pflag.FlagSet, config *server.Config) {
	flags.BoolVar(&config.NoMigrate, "no-migrate", false, "refuse an outdated schema instead of migrating it; see 'carryover migrate'")
}

func parseLevel(text string) (level slog.Level, err error) {
	err = level.UnmarshalText([]byte(text))
	return level, err
}

func modelFlag(flags *pflag.FlagSet, model *string) {
	flags.StringVar(model, "model", embed.DefaultModel, "the embedding model: a Hugging Face `name`, a folder, or none")
}

func precisionFlag(flags *pflag.FlagSet, precision *string) {
	flags.Var(oneOf(precision, "int8", "float32"), "precision", "int8 or float32, for the models that run in this process (default int8)")
}

func embeddingFlags(flags *pflag.FlagSet, config *server.Config) {
	modelFlag(flags, &config.Model)
	precisionFlag(flags, &config.Precision)
	flags.StringVar(&config.EmbeddingEndpoint.URL, "embedding-url", "", "the base `URL` of an OpenAI-compatible API that serves --model")
	flags.StringVar(&config.EmbeddingEndpoint.APIKey, "embedding-api-key", "", "its `key`; prefer the variable")
}

func modelFlags(flags *pflag.FlagSet, config *server.Config) {
	embeddingFlags(flags, config)
	flags.StringVar(&config.Reranker, "reranker", embed.DefaultReranker, "the cross-encoder for recalls that ask for one: a Hugging Face `name`, a folder, or none")
	flags.StringVar(&config.RerankEndpoint.URL, "rerank-url", "", "the base `URL` of a rerank API that serves --reranker")
	flags.StringVar(&config.RerankEndpoint.APIKey, "rerank-api-key", "", "its `key`; prefer the variable")
}

func llmFlags(flags *pflag.FlagSet, llm *server.LLMConfig) {
	flags.Var(oneOf(&llm.Provider, "openai", "anthropic"), "llm-provider", "openai, for any compatible endpoint, or anthropic (default openai)")
	flags.StringVar(&llm.URL, "llm-url", "", "the LLM endpoint's base `URL` (default: the provider's own)")
	flags.StringVar(&llm.Model, "llm-model", "", "the `name` of the LLM, for a policy that says \"extractor: llm\"")
	flags.StringVar(&llm.APIKey, "llm-api-key", "", "the endpoint's `key`; prefer the variable")
	flags.Var(into(&llm.Timeout, "duration", parsePositiveDuration), "llm-timeout", "the limit on one LLM call (default 2m)")
	flags.Var(into(&llm.CallsPerMinute, "int", parseCount[int]), "llm-calls-per-minute", "this process's budget of LLM calls (default: no limit)")
}

func oidcFlags(flags *pflag.FlagSet, oidc *server.OIDCConfig) {
	flags.StringVar(&oidc.Issuer, "oidc-issuer", "", "accept the JWTs of the OpenID Connect issuer at this `URL`, as well as keys")
	flags.StringVar(&oidc.Audience, "oidc-audience", "", "the `audience` that they must be issued for")
	flags.StringVar(&oidc.UserClaim, "oidc-user-claim", "", "the `claim` that names the user (default sub)")
	flags.StringVar(&oidc.Tenant, "oidc-tenant", "", "the `tenant` of every token (default \"default\")")
	flags.StringVar(&oidc.TenantClaim, "oidc-tenant-claim", "", "the `claim` that names the tenant instead")
	flags.StringVar(&oidc.RoleClaim, "oidc-role-claim", "", "the `claim` whose values --oidc-roles maps, such as groups")
	flags.Var(rolePairs(&oidc.Roles), "oidc-roles", "VALUE=ROLE,... gives roles over every user; any other token is an agent for its own user")
	flags.StringSliceVar(&oidc.Spaces, "oidc-spaces", nil, "the shared `spaces` that every token may read")
	flags.Var(into(&oidc.CallsPerMinute, "int", parseCount[int]), "oidc-calls-per-minute", "this process's limit on each token's user (default: none)")
}

// rolePairs takes pairs with commas between them, and may be repeated.
func rolePairs(roles *map[string]string) pflag.Value {
	return parsed{"pairs", func(text string) error {
		if *roles == nil {
			*roles = map[string]string{}
		}
		for pair := range strings.SplitSeq(text, ",") {
			value, role, ok := strings.Cut(pair, "=")
			if !ok {
				return errors.New("want pairs such as support=curator,platform=admin")
			}
			(*roles)[strings.TrimSpace(value)] = strings.TrimSpace(role)
		}
		return nil
	}}
}
