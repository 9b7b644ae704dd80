package cli

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/carryover-memory/carryover/cmd/carryover/internal/show"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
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

func rows[T any](items []T, row func(T) []string) [][]string {
	table := make([][]string, len(items))
	for i, item := range items {
		table[i] = row(item)
	}
	return table
}

// joined leaves out the empty parts.
func joined(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// when is label if the condition holds, and otherwise empty.
func when(condition bool, label string) string {
	if condition {
		return label
	}
	return ""
}

// author is the key that acted, or else the extractor.
func author(origin pb.Origin, actor string) string { return cmp.Or(actor, show.Enum(origin)) }

// turn names an event by its conversation and its place there.
func turn(evidence *pb.Evidence) string {
	return when(evidence != nil, fmt.Sprintf("%s#%d", evidence.GetConversation(), evidence.GetSeq()))
}

// quote returns the cited span, or the whole text if the span does not fit it.
func quote(text string, evidence *pb.Evidence) string {
	if start, end := int(evidence.GetStart()), int(evidence.GetEnd()); 0 <= start && start < end && end <= len(text) {
		return text[start:end]
	}
	return text
}

// share prints a number from 0 to 1.
func share(value float64) string { return fmt.Sprintf("%.2f", value) }
