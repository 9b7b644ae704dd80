package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"

	"github.com/carryover-memory/carryover/internal/testbin"
)

// Every shell's script asks the binary in this way, and obeys the directive on the last line.
func TestCompletion(t *testing.T) {
	t.Parallel()
	env := testbin.NewEnv(t)
	const nothingElse, files, folders = cobra.ShellCompDirectiveNoFileComp, cobra.ShellCompDirectiveDefault, cobra.ShellCompDirectiveFilterDirs
	for _, tc := range []struct {
		line, offers string
		then         cobra.ShellCompDirective
	}{
		{"doc", "doctor", nothingElse},
		{"serve --no-w", "--no-worker", nothingElse},
		{"keys create --role ", "agent summarizer curator admin", nothingElse},
		{"worker --log-level ", "debug info warn error", nothingElse},
		{"recall --tier ", "episodic semantic", nothingElse},
		{"digests list --status ", "stored nothing-to-store failed cancelled", nothingElse},
		{"recall --user ", "", nothingElse},
		{"restore ", "", files},
		{"restore archive ", "", nothingElse},
		{"facts list --tls-ca ", "", files},
		{"serve --data ", "", folders},
	} {
		answer := env.Output(t, append([]string{cobra.ShellCompNoDescRequestCmd}, strings.Split(tc.line, " ")...)...)
		assert.Equal(t, strings.Fields(fmt.Sprintf("%s :%d", tc.offers, tc.then)), strings.Fields(answer), tc.line)
	}
	assert.Contains(t, env.Output(t, "completion", "bash"), "complete -o default -F __start_carryover carryover")
}
