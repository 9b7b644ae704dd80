package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/importer"
)

func TestImport(t *testing.T) {
	t.Parallel()
	env := serve(t)

	t.Run("returns with the facts in place, and accounts for every record", func(t *testing.T) {
		report := filepath.Join(t.TempDir(), "report")
		result := env.Pipe(t, `[{"role": "user", "content": "I live in Oslo."},`+"\n"+`{"role": "assistant", "content": ""}]`, words("import - --user ana --report", report)...)
		assertFails(t, result, 0, "Read as openai")
		assert.Regexp(t, `1 +event +imported +line 1.*\n1 +- +skipped +line 2 +a message with no text`, result.Stdout)
		assert.Equal(t, []string{"I live in Oslo"}, listFacts(t, env, "--user", "ana"))
		lines, err := os.ReadFile(report)
		require.NoError(t, err)
		assert.Regexp(t, `^\{"line":1,"type":"event","result":"imported","user":"ana",.*\n\{"line":2,"result":"skipped",.*\n$`, string(lines))
	})

	t.Run("prints one JSON document", func(t *testing.T) {
		var printed struct {
			Records []importer.Outcome
			Summary struct{ DryRun bool }
		}
		out := env.Output(t, words("import --user bo --json --dry-run", tempFile(t, "id;fact\n\x7f\x1b;Plays chess\n2;Thanks!\n"))...)
		require.NoError(t, json.Unmarshal([]byte(out), &printed))
		require.Len(t, printed.Records, 2)
		assert.Equal(t, []any{"\x7f\x1b", importer.Rejected, true}, []any{printed.Records[0].ID, printed.Records[1].Result, printed.Summary.DryRun})
		assert.Empty(t, listFacts(t, env, "--user", "bo"))
	})

	t.Run("writes nothing if a late line is at fault", func(t *testing.T) {
		file := tempFile(t, "user,fact,date\n"+strings.Repeat("cy,Plays chess,\n", 6000)+"di,Plays the oboe,03/04/2025\n")
		assertFails(t, env.Run(t, "import", file), 1, "line 6002", "--date-order")
		assertFails(t, env.Run(t, words("import --date-order dmy --user cy", file)...), 1, "line 6002", "several users")
		assertFails(t, env.Run(t, "import", file, "--report", file), 2, "--report")
		assert.Empty(t, listFacts(t, env, "--user", "cy"))
	})

	t.Run("gives each user their own, and waits out a rate limit", func(t *testing.T) {
		withKey(t, env, "--role agent --calls-per-minute 120 --burst 1").Output(t, "import", tempFile(t, "user,fact\ned,Plays chess\nflo,Plays the oboe\n"))
		assert.Equal(t, []string{"Plays chess"}, listFacts(t, env, "--user", "ed"))
		assert.Equal(t, []string{"Plays the oboe"}, listFacts(t, env, "--user", "flo"))
	})

	t.Run("fails if the events are not digested in time", func(t *testing.T) {
		other := withKey(t, env, "--role admin --tenant other")
		other.Output(t, "policy", "set", tempFile(t, "extractor: summarizer"))
		chat := tempFile(t, `{"role": "user", "content": "I live in Oslo."}`)
		other.Output(t, words("import --user ana --wait=false", chat)...)
		assertFails(t, other.Run(t, words("import --user ana --timeout 4s", chat)...), 1, "everything is stored")
	})
}
