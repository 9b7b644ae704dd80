package cli

import (
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/testbin"
)

func TestEveryCommandHasAnExampleAndIsInTheReference(t *testing.T) {
	reference, err := os.ReadFile("../../../../docs/cli.md")
	require.NoError(t, err)
	var visit func(*cobra.Command)
	visit = func(parent *cobra.Command) {
		for _, cmd := range parent.Commands() {
			assert.Contains(t, cmd.Example, cmd.CommandPath())
			assert.Contains(t, string(reference), "`"+strings.TrimPrefix(cmd.CommandPath(), "carryover "))
			visit(cmd)
		}
	}
	visit((&app{}).root())
	(&app{}).serve().Flags().VisitAll(func(flag *pflag.Flag) { assert.Contains(t, string(reference), "`--"+flag.Name) })
}

func TestMistakesInACommandLine(t *testing.T) {
	t.Parallel()
	env := testbin.NewEnv(t).With("CARRYOVER_API_KEY=unused")
	for line, says := range map[string]string{
		"recal":                                  "recall",
		"facts":                                  "list, review",
		"facts lsit --user ana":                  "list, review",
		"facts list":                             "[user space]",
		"facts list --user ana --space team":     "[user space]",
		"facts list --user ana --status new":     "want one of current, superseded",
		"facts list --user ana --valid-at today": "2026-03-01",
		"facts retract --user ana id":            "reason",
		"recall --user ana --limit -1":           "0 or more",
		"recall --user ana --recency-weight NaN": "from 0 to 1",
		"keys create --role root":                "agent, summarizer, curator, admin",
		"keys create --role agent --user=":       "leave the flag out",
		"keys grant id":                          "[read write none]",
		"serve --max-queued-calls 0":             "1 or more",
		"serve --log-format xml":                 "text, json",
		"status --grpc-addr http://127.0.0.1:0":  "HOST:PORT",
	} {
		assertFails(t, env.Run(t, words(line)...), exitUsage, says, "--help")
	}
}

func TestVersion(t *testing.T) {
	t.Parallel()
	env := testbin.NewEnv(t).With("CARRYOVER_VERSION=1.2.3", "CARRYOVER_HELP=true")
	assert.Regexp(t, `^carryover \S+\n$`, env.Output(t, "--version"))
	assert.Equal(t, env.Output(t, "--version"), env.Output(t, "version"))
	assert.Contains(t, env.Output(t, "--json", "version"), `"version": `)
}

func TestFlagsAreVariablesToo(t *testing.T) {
	t.Parallel()
	env := serve(t).With("CARRYOVER_USER=ana")
	addFact(t, env, "Ana likes tea.")
	addFact(t, env, "--user", "bo", "Bo likes coffee.")
	addFact(t, env, "--space", "team", "Releases ship on Tuesdays.")

	assert.Equal(t, []string{"Ana likes tea."}, listFacts(t, env))
	assert.Equal(t, []string{"Bo likes coffee."}, listFacts(t, env, "--user", "bo"))
	assert.Equal(t, []string{"Releases ship on Tuesdays."}, listFacts(t, env, "--space", "team"))
	assert.Contains(t, env.With("CARRYOVER_JSON=1").Output(t, "facts", "list"), `"facts": [`)
	assert.NotContains(t, env.With("CARRYOVER_JSON=1").Output(t, "recall", "--context"), `"items"`)

	bad := env.With("CARRYOVER_TIMEOUT=soon")
	assertFails(t, bad.Run(t, "status"), exitUsage, "CARRYOVER_TIMEOUT", "such as 90s")
	bad.Output(t, "status", "--timeout", "1m")
}

func TestSecretsStayOutOfHelpAndErrors(t *testing.T) {
	t.Parallel()
	secret := "hush" + "hush"
	env := testbin.NewEnv(t).With("CARRYOVER_ADMIN_KEY="+secret, "CARRYOVER_API_KEY="+secret+" x", "CARRYOVER_LLM_API_KEY="+secret,
		"CARRYOVER_DATABASE_URL=postgres://me:"+secret+"@127.0.0.1:0/db", "CARRYOVER_MODEL=none")
	for _, line := range []string{"serve --help", "eval --help", "status --help", "serve --nonsense", "serve", "status"} {
		result := env.Run(t, words(line)...)
		assert.NotEmpty(t, result.Stdout+result.Stderr)
		assert.NotContains(t, result.Stdout+result.Stderr, secret, line)
	}
}
