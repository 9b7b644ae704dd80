package cli

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/stretchr/testify/require"
)

var recordCommands = flag.Bool("record", false, "make the commands and flags of today the released ones")

const releasedCommands = "../../../../internal/compat/baseline/commands.txt"

// promises has a line for each thing that a script may rely on: a command, an alias, a flag with its type, a shorthand.
// The lines of demands name the flags that must be given.
func promises(cmd *cobra.Command) (lines, demands []string) {
	path := cmd.CommandPath()
	lines = append(lines, path)
	for _, alias := range cmd.Aliases {
		lines = append(lines, path+": alias "+alias)
	}
	describe := func(flag *pflag.Flag) {
		if flag.Hidden {
			return
		}
		name, kind := path+": --"+flag.Name, flag.Value.Type()
		if _, typedOnly := flag.Annotations[annotationTypedOnly]; typedOnly {
			kind += ", never from a variable"
		}
		lines = append(lines, name+" "+kind)
		if flag.Shorthand != "" {
			lines = append(lines, name+" is -"+flag.Shorthand)
		}
		if _, needed := flag.Annotations[cobra.BashCompOneRequiredFlag]; needed {
			demands = append(demands, name+" is required")
		}
	}
	cmd.LocalFlags().VisitAll(describe)
	cmd.InheritedFlags().VisitAll(describe)
	for _, sub := range cmd.Commands() {
		subLines, subDemands := promises(sub)
		lines, demands = append(lines, subLines...), append(demands, subDemands...)
	}
	return lines, demands
}

func TestReleasedCommandsAndFlagsRemain(t *testing.T) {
	root := (&app{}).root()
	root.InitDefaultCompletionCmd()
	lines, demands := promises(root)
	if *recordCommands {
		all := slices.Sorted(slices.Values(slices.Concat(lines, demands)))
		require.NoError(t, os.WriteFile(releasedCommands, []byte(strings.Join(all, "\n")+"\n"), 0o644))
	}
	text, err := os.ReadFile(releasedCommands)
	require.NoError(t, err)
	released := strings.Split(strings.TrimSpace(string(text)), "\n")

	for _, line := range released {
		if !strings.HasSuffix(line, " is required") && !slices.Contains(lines, line) {
			t.Errorf("removed or changed: %s", line)
		}
	}
	for _, demand := range demands {
		if command, _, _ := strings.Cut(demand, ":"); slices.Contains(released, command) && !slices.Contains(released, demand) {
			t.Errorf("a new demand on a released command: %s", demand)
		}
	}
}
