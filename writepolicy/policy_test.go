package writepolicy_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy"
)

func parsed(t *testing.T, yaml string) *writepolicy.Policy {
	t.Helper()
	policy, err := writepolicy.Parse([]byte(yaml))
	require.NoError(t, err)
	return policy
}

func preset(t *testing.T, name string) *writepolicy.Policy {
	t.Helper()
	yaml, err := writepolicy.Preset(name)
	require.NoError(t, err)
	return parsed(t, string(yaml))
}

func TestOmittedSettingsKeepTheirDefaults(t *testing.T) {
	for _, yaml := range []string{"", "# nothing\n", "---\n", "hold:\n", "{}"} {
		assert.Equal(t, writepolicy.Default(), parsed(t, yaml), "%q", yaml)
	}

	policy := parsed(t, "extractor: llm\nroles: [user, tool]\nlifetimes: {decision: 2w}\nkeys: [plan]")
	assert.Equal(t, memory.OriginLLM, policy.Extractor())
	assert.True(t, policy.Eligible(memory.RoleTool))
	assert.Equal(t, []string{"plan"}, policy.Keys())
	assert.Len(t, policy.Kinds(), 5)
	assert.Equal(t, judgedAt.Add(14*24*time.Hour), policy.Expiry(memory.KindDecision, judgedAt))
	assert.Zero(t, policy.Expiry(memory.KindProfile, judgedAt))

	assert.Equal(t, memory.OriginBuiltin, writepolicy.Default().Extractor(), "parsing leaves the default alone")
	assert.False(t, writepolicy.Default().Eligible(memory.RoleTool))
	assert.Zero(t, writepolicy.Default().Expiry(memory.KindDecision, judgedAt))
}

func TestParseNamesTheLineAndTheSetting(t *testing.T) {
	for yaml, want := range map[string]string{
		"\nextracter: llm":                         `line 2: unknown setting "extracter"; the settings here are extractor, hold,`,
		"hold:\n  days: 3":                         `line 2: hold: unknown setting "days"`,
		"kinds:\n- profile\n- gossip":              `line 3: kinds: expected one of profile, preference,`,
		"kinds: profile":                           "line 1: kinds: expected a list",
		"roles:":                                   "got nothing",
		"min_importance: 1.5":                      "min_importance: expected a number from 0 to 1",
		"min_importance: .nan":                     "min_importance: expected a number from 0 to 1",
		"lifetimes: {decision: 30}":                "lifetimes.decision: expected a duration",
		"lifetimes: {rumour: 3d}":                  `got "rumour"`,
		"hold: {for: 0d}":                          "hold.for: expected a duration",
		"keys: [Home Town]":                        "keys: expected a name in snake_case",
		"redact: {emails: maybe}":                  "redact.emails: expected true or false",
		"redact: {patterns: {a: '('}}":             "redact.patterns.a: not a valid RE2 expression",
		"redact: {patterns: {a: 'x*'}}":            "matches empty text",
		"redact: {patterns: {a: '(abcdef){999}'}}": "too large",
		"payloads: keep\npayloads: refuse":         `line 2: "payloads" is already set on line 1`,
		"kinds: &k [profile]\nroles: *k":           "line 2: roles: expected a list, such as [a, b] or [], got an alias",
		"- a":                                      "line 1: expected a mapping",
		"a: [":                                     "not valid YAML: line 1",
		"payloads: keep\n---\npayloads: refuse":    "line 2: a second document",
		strings.Repeat("#", 70_000):                "the limit is 65536",
	} {
		_, err := writepolicy.Parse([]byte(yaml))
		require.ErrorIs(t, err, memory.ErrInvalid, want)
		assert.ErrorContains(t, err, want)
	}
}

func TestParseReportsEveryProblemAtOnce(t *testing.T) {
	_, err := writepolicy.Parse([]byte("extractor: magic\nroles: [robot]\npayloads: 7"))
	require.Error(t, err)
	assert.Regexp(t, `^line 1: extractor: .*\nline 2: roles: .*\nline 3: payloads: .*$`, err.Error())
}

func TestPresetsDiffer(t *testing.T) {
	for _, test := range []struct {
		text                      string
		standard, support, coding string
	}{
		{"I live in Oslo", "direct-write", "direct-write", "kind-not-kept"},
		{"I have asthma", "sensitive", "sensitive", "never-store"},
		{"I voted Labour", "sensitive", "never-store", "never-store"},
		{"My email is ann@example.org", "direct-write", "secret", "kind-not-kept"},
	} {
		for name, want := range map[string]string{"default": test.standard, "support": test.support, "coding": test.coding} {
			proposal := written(test.text)
			proposal.Kind = memory.KindProfile
			assert.Equal(t, want, preset(t, name).Judge(proposal, nil, judgedAt).Rule, "%s: %s", name, test.text)
		}
	}
	_, err := writepolicy.Preset("../policy")
	assert.ErrorContains(t, err, "default, support, coding")
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"kinds: [profile]", "? [a]\n: b", "a: &a [*a]", "hold: {patterns: {x: ''}}", "\x00", "<<: {roles: []}"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, yaml []byte) {
		policy, err := writepolicy.Parse(yaml)
		if err != nil {
			require.ErrorIs(t, err, memory.ErrInvalid)
			return
		}
		require.NotEmpty(t, policy.Judge(written("I live in Oslo"), nil, judgedAt).Reason)
	})
}
