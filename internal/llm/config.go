package llm

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
	"time"
)

const defaultTimeout = 2 * time.Minute

// Config names a model and says how to call it.
type Config struct {
	// Provider is "openai", for any OpenAI-compatible endpoint, or "anthropic". Empty means "openai".
	Provider string
	// URL is the endpoint's base. Empty means the provider's own.
	URL   string
	Model string
	// APIKey may be empty. At the provider's own URL, its usual environment variable then supplies one.
	APIKey string
	// Timeout bounds one call. Zero means two minutes.
	Timeout time.Duration
	// CallsPerMinute spaces calls evenly, retries included. Zero means no limit.
	CallsPerMinute int
}

type provider struct {
	host, path  string
	keyVariable string
	ask         protocol
}

var providers = map[string]provider{
	"openai":    {host: "api.openai.com", path: "/v1", keyVariable: "OPENAI_API_KEY", ask: askOpenAI},
	"anthropic": {host: "api.anthropic.com", keyVariable: "ANTHROPIC_API_KEY", ask: askAnthropic},
}

// complete checks the config and fills in its defaults.
func (c Config) complete() (Config, error) {
	c.Provider = cmp.Or(c.Provider, "openai")
	c.Timeout = cmp.Or(c.Timeout, defaultTimeout)
	provider, known := providers[c.Provider]
	switch {
	case !known:
		return c, fmt.Errorf("--llm-provider is %q: use anthropic, or openai for any compatible endpoint, such as Ollama, vLLM or llama.cpp", c.Provider)
	case c.Model == "":
		return c, errors.New("the LLM has no model: give --llm-model")
	case c.Timeout < 0:
		return c, errors.New("--llm-timeout cannot be negative")
	case c.CallsPerMinute < 0:
		return c, errors.New("--llm-calls-per-minute cannot be negative")
	}

	// A bad URL is not repeated in the error, since it may hold a password.
	c.URL = cmp.Or(c.URL, "https://"+provider.host+provider.path)
	address, err := url.Parse(c.URL)
	switch {
	case err != nil || address.Hostname() == "" || (address.Scheme != "http" && address.Scheme != "https"):
		return c, errors.New("--llm-url must start with http:// or https:// and a host, like http://localhost:11434/v1")
	case address.User != nil || address.RawQuery != "":
		return c, errors.New("--llm-url cannot hold a user, a password or a query: give a key with --llm-api-key")
	}

	if address.Scheme == "https" && address.Host == provider.host && c.APIKey == "" {
		if c.APIKey = os.Getenv(provider.keyVariable); c.APIKey == "" {
			return c, fmt.Errorf("%s needs a key: give --llm-api-key or set %s", provider.host, provider.keyVariable)
		}
	}
	if strings.ContainsFunc(c.APIKey, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return c, errors.New("the LLM's key must be printable ASCII with no spaces or line breaks, because it travels in a header")
	}
	return c, nil
}
