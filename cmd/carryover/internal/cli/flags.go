package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/carryover-memory/carryover/cmd/carryover/internal/show"
)

// parsed is a flag that has no default, and hands its value to a function.
type parsed struct {
	kind string
	set  func(string) error
}

func (p parsed) Set(value string) error { return p.set(value) }
func (p parsed) Type() string           { return p.kind }
func (p parsed) String() string         { return "" }

// into stores what parse makes of a flag's value.
func into[T any](target *T, kind string, parse func(string) (T, error)) pflag.Value {
	return offering[T](parsed{kind, func(text string) (err error) {
		*target, err = parse(text)
		return err
	}})
}

// optional leaves the target nil unless the flag is given, for fields where absent and zero differ.
func optional[T any](target **T, kind string, parse func(string) (T, error)) pflag.Value {
	return into(target, kind, func(text string) (*T, error) {
		value, err := parse(text)
		return &value, err
	})
}

// listOf takes values with commas between them, and may be repeated.
func listOf[T any](target *[]T, parse func(string) (T, error)) pflag.Value {
	return offering[T](parsed{"list", func(text string) error {
		for part := range strings.SplitSeq(text, ",") {
			value, err := parse(strings.TrimSpace(part))
			if err != nil {
				return err
			}
			*target = append(*target, value)
		}
		return nil
	}})
}

func parseCount[N int | int32 | int64](text string) (N, error) {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < 0 || int64(N(n)) != n {
		return 0, errors.New("want a whole number, 0 or more")
	}
	return N(n), nil
}

// parsePositive is for a setting in which zero would stand for the default, and not for none.
func parsePositive[N int | int32](text string) (N, error) {
	if n, err := parseCount[N](text); err == nil && n > 0 {
		return n, nil
	}
	return 0, errors.New("want a whole number, 1 or more")
}

func parseShare(text string) (float64, error) {
	if share, err := strconv.ParseFloat(text, 64); err == nil && share >= 0 && share <= 1 {
		return share, nil
	}
	return 0, errors.New("want a number from 0 to 1")
}

func parseTime(text string) (time.Time, error) {
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if t, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return t, nil
		}
	}
	return time.Time{}, errors.New("want a time such as 2026-03-01T09:30:00+01:00, or a date such as 2026-03-01")
}

func timestamp(target **timestamppb.Timestamp) pflag.Value {
	return into(target, "time", func(text string) (*timestamppb.Timestamp, error) {
		t, err := parseTime(text)
		return timestamppb.New(t), err
	})
}

// zonedTime is for the fields that are strings in order to keep their offset.
func zonedTime(target *string) pflag.Value {
	return into(target, "time", func(text string) (string, error) {
		t, err := parseTime(text)
		return t.Format(time.RFC3339Nano), err
	})
}

// nonEmpty is for flags whose absence grants more, so that a script's unset variable does not.
func nonEmpty(target *string) pflag.Value {
	return into(target, "string", func(text string) (string, error) {
		if text == "" {
			return "", errors.New("want a name; to name none, leave the flag out")
		}
		return text, nil
	})
}

func oneOf(target *string, choices ...string) pflag.Value {
	return chosen{choices: choices, Value: into(target, "string", func(text string) (string, error) {
		if !slices.Contains(choices, text) {
			return "", fmt.Errorf("want one of %s", strings.Join(choices, ", "))
		}
		return text, nil
	})}
}

type protoEnum interface {
	~int32
	protoreflect.Enum
}

// enumValues leaves out the unspecified value.
func enumValues[E protoEnum]() []E {
	descriptors := E(0).Descriptor().Values()
	var values []E
	for i := 1; i < descriptors.Len(); i++ {
		values = append(values, E(descriptors.Get(i).Number()))
	}
	return values
}

func enumNames[E protoEnum]() string {
	var names []string
	for _, value := range enumValues[E]() {
		names = append(names, show.Enum(value))
	}
	return strings.Join(names, ", ")
}

func parseEnum[E protoEnum](text string) (E, error) {
	for _, value := range enumValues[E]() {
		if strings.EqualFold(text, show.Enum(value)) {
			return value, nil
		}
	}
	return 0, fmt.Errorf("want one of %s", enumNames[E]())
}

func enumFlag[E protoEnum](flags *pflag.FlagSet, target *E, name, usage string) {
	flags.Var(into(target, "string", parseEnum[E]), name, usage+": "+enumNames[E]())
}
