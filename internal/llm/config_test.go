package llm

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/llm/llmtest"
	"github.com/carryover-memory/carryover/writepolicy"
)

func TestABadConfigNamesItsFlag(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "")
	const local = "http://localhost/v1"
	for _, tc := range []struct {
		config Config
		says   string
	}{
		{Config{Provider: "ollama", Model: "m"}, `--llm-provider is "ollama"`},
		{Config{URL: local}, "--llm-model"},
		{Config{Model: "m", URL: local, Timeout: -1}, "--llm-timeout"},
		{Config{Model: "m", URL: local, CallsPerMinute: -1}, "--llm-calls-per-minute"},
		{Config{Model: "m", URL: "localhost:11434"}, "--llm-url must start with http"},
		{Config{Model: "m", URL: "http://me:" + testKey + "@localhost"}, "--llm-api-key"},
		{Config{Model: "m", URL: local + "?key=" + testKey}, "--llm-api-key"},
		{Config{Model: "m", URL: local, APIKey: testKey + "\n"}, "line breaks"},
		{Config{Model: "m"}, "set OPENAI_API_KEY"},
	} {
		_, err := New(tc.config)
		requireSafeError(t, err, tc.says)
	}
}

// This only completes configs. It calls nothing.
func TestAKeyFromTheEnvironmentIsForItsOwnProvider(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "for-openai")
	t.Setenv("ANTHROPIC_API_KEY", "for-anthropic")
	for _, tc := range []struct {
		config Config
		key    string
	}{
		{Config{}, "for-openai"},
		{Config{Provider: "anthropic"}, "for-anthropic"},
		{Config{URL: "https://api.openai.com/v1/"}, "for-openai"},
		{Config{APIKey: "given"}, "given"},
		{Config{URL: "http://api.openai.com/v1"}, ""},
		{Config{URL: "https://api.openai.com.example/v1"}, ""},
		{Config{URL: "https://api.anthropic.com/v1"}, ""},
	} {
		tc.config.Model = "m"
		complete, err := tc.config.complete()
		require.NoError(t, err)
		assert.Equal(t, tc.key, complete.APIKey, "%+v", tc.config)
	}
}

func TestNothingFromTheEnvironmentReachesAnotherURL(t *testing.T) {
	for _, name := range []string{
		"OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN",
	} {
		t.Setenv(name, "private")
	}
	t.Setenv("OPENAI_CUSTOM_HEADERS", "X-Extra: private")
	t.Setenv("ANTHROPIC_CUSTOM_HEADERS", "X-Extra: private")

	for provider := range providers {
		fake := llmtest.New(t, always(llmtest.Reply{}))
		m := model{fake, Config{Provider: provider, URL: fake.URL + "/v1", Model: "m"}, writepolicy.Default()}

		call := m.onlyCall(t, said(testFact))
		assert.Empty(t, call.APIKey)
		assert.NotContains(t, fmt.Sprint(call.Header), "private")
	}
}
