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
	annotationNoGuess   = "carryover_no_guess"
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
		if !typedOnly && !builtIn && !settled(flags, flag) {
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

// settled reports whether the flag, or one of its rivals, has been given.
func settled(flags *pflag.FlagSet, flag *pflag.Flag) bool {
	return flag.Changed || slices.ContainsFunc(flag.Annotations[annotationRivals], flags.Changed)
}

// checkTyped refuses a variable that was not read, where its flag is required or must not be guessed.
func checkTyped(cmd *cobra.Command) (err error) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		_, typedOnly := flag.Annotations[annotationTypedOnly]
		_, needed := flag.Annotations[cobra.BashCompOneRequiredFlag]
		_, noGuess := flag.Annotations[annotationNoGuess]
		name := variableName(flag.Name)
		switch value := os.Getenv(name); {
		case err != nil || !typedOnly || value == "" || settled(cmd.Flags(), flag):
		case needed:
			err = fmt.Errorf("type --%s: this command does not read %s", flag.Name, name)
		case noGuess && value != flag.DefValue:
			err = fmt.Errorf("this command does not read %s: type --%s, or unset the variable", name, flag.Name)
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

// neverGuessed is typedOnly for flags whose variable could do as much harm ignored as obeyed. While it is set, the flag must be typed.
func neverGuessed(cmd *cobra.Command, names ...string) {
	typedOnly(cmd, names...)
	for _, name := range names {
		must(cmd.Flags().SetAnnotation(name, annotationNoGuess, nil))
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
