package cli

import (
	"iter"

	"github.com/spf13/pflag"
)

func (a *app) jsonFlag(flags *pflag.FlagSet) {
	flags.BoolVar(&a.json, "json", false, "print JSON")
}

// print shows an answer as JSON if that was asked for, and otherwise through readable.
func (a *app) print(answer any, readable func()) error {
	if a.json {
		return a.out.JSON(answer)
	}
	readable()
	return nil
}

// printList is print for an answer that holds a list, which may be empty.
func printList[T any](a *app, answer any, items []T, ifEmpty string, table func([]T)) error {
	if len(items) == 0 {
		a.out.Notef("%s", ifEmpty)
		return a.print(answer, func() {})
	}
	return a.print(answer, func() { table(items) })
}

// collect reads every page of a list.
func collect[T any](list iter.Seq2[T, error]) ([]T, error) {
	var items []T
	for item, err := range list {
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}
