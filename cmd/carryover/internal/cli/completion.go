package cli

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/carryover-memory/carryover/cmd/carryover/internal/show"
)

// chosen is a flag whose values a shell can offer.
type chosen struct {
	pflag.Value
	choices []string
}

// offering gives a flag the names of T's values, if T is an enum of the API.
func offering[T any](flag pflag.Value) pflag.Value {
	enum, ok := any(*new(T)).(protoreflect.Enum)
	if !ok {
		return flag
	}
	var names []string
	for i, values := 1, enum.Descriptor().Values(); i < values.Len(); i++ { // the first is the unspecified one
		names = append(names, show.Enum(enum.Type().New(values.Get(i).Number())))
	}
	return chosen{flag, names}
}

// addCompletions goes by what a command says of itself. A shell offers paths only where the usage names a FILE, a `file` or a `folder`.
func addCompletions(cmd *cobra.Command) {
	if !cmd.HasParent() {
		cmd.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	}
	if strings.HasSuffix(cmd.Use, " FILE") {
		cmd.ValidArgsFunction = completeOneFile
	}
	addTo := func(flag *pflag.Flag) {
		if complete := completionOf(flag); complete != nil {
			must(cmd.RegisterFlagCompletionFunc(flag.Name, complete))
		}
	}
	cmd.Flags().VisitAll(addTo)
	cmd.PersistentFlags().VisitAll(addTo)
	for _, sub := range cmd.Commands() {
		addCompletions(sub)
	}
}

func completeOneFile(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return nil, cobra.ShellCompDirectiveDefault
}

func completionOf(flag *pflag.Flag) cobra.CompletionFunc {
	if value, ok := flag.Value.(chosen); ok {
		return cobra.FixedCompletions(value.choices, cobra.ShellCompDirectiveNoFileComp)
	}
	switch placeholder, usage := pflag.UnquoteUsage(flag); {
	case placeholder == "file":
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	case placeholder == "folder", strings.Contains(usage, ", a folder,"):
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	}
	return nil
}
