package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// Annotations on a flag that limit what the environment can do to it.
const (
	annotationTypedOnly = "carryover_typed_only"
	annotationRivals    = "carryover_rivals"
)

func variableName(flag string) string {
	return "CARRYOVER_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

// applyEnvironment fills the flags that were not typed. It runs after parsing,
// so no variable becomes a default that --help would print.
func applyEnvironment(cmd *cobra.Command) error {
	flags := cmd.Flags()
	var open []*pflag.Flag
	flags.VisitAll(func(flag *pflag.Flag) {
		_, typedOnly := flag.Annotations[annotationTypedOnly]
		_, builtIn := flag.Annotations[cobra.FlagSetByCobraAnnotation]
		if !flag.Changed && !typedOnly && !builtIn && !slices.ContainsFunc(flag.Annotations[annotationRivals], flags.Changed) {
			open = append(open, flag)
		}
	})
	for _, flag := range open {
		name := variableName(flag.Name)
		if value := os.Getenv(name); value != "" {
			if err := flag.Value.Set(value); err != nil {
				return fmt.Errorf("%s is not a valid value for --%s: %w", name, flag.Name, err)
			}
			flag.Changed = true
		}
	}
	return nil
}

// checkTyped explains why a variable that is set did not fill in a required flag.
func checkTyped(cmd *cobra.Command) (err error) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		_, typedOnly := flag.Annotations[annotationTypedOnly]
		_, needed := flag.Annotations[cobra.BashCompOneRequiredFlag]
		if name := variableName(flag.Name); err == nil && typedOnly && needed && !flag.Changed && os.Getenv(name) != "" {
			err = fmt.Errorf("type --%s: this command does not read %s", flag.Name, name)
		}
	})
	return err
}

// typedOnly keeps variables away from flags that aim or confirm what cannot be undone.
func typedOnly(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		must(cmd.Flags().SetAnnotation(name, annotationTypedOnly, nil))
		cmd.Flags().Lookup(name).Usage += " (never read from a variable)"
	}
}

// exclusive allows one of the flags at most. One that is typed silences the others' variables.
func exclusive(cmd *cobra.Command, names ...string) {
	cmd.MarkFlagsMutuallyExclusive(names...)
	for _, name := range names {
		rivals := cmd.Flags().Lookup(name).Annotations[annotationRivals]
		must(cmd.Flags().SetAnnotation(name, annotationRivals, slices.Concat(rivals, names)))
	}
}

func required(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		must(cmd.MarkFlagRequired(name))
		cmd.Flags().Lookup(name).Usage += " (required)"
	}
}

// must is for errors that only a misspelt flag name in this package can cause.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
