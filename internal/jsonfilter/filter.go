// Package jsonfilter matches JSON values against filters. It runs in Go, so that
// every database gives the same answers and no number loses a digit.
//
// A filter is an object whose fields must all match. A field holds a value to
// equal, a filter for a nested object, or operators. An absent field counts as null.
package jsonfilter

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Filter is a parsed filter. The zero value matches everything.
type Filter struct{ test test }

type test func(value any) bool

// Parse reads a filter. Empty text, like an empty object, matches everything.
func Parse(text string) (Filter, error) {
	if text == "" {
		return Filter{}, nil
	}
	fields, ok := decode(text).(map[string]any)
	if !ok {
		return Filter{}, errors.New("must be a JSON object")
	}
	if len(fields) == 0 {
		return Filter{}, nil
	}
	if hasOperator(fields) {
		return Filter{}, errors.New(`takes operators only within a field, as in {"year": {"$gt": 1843}}`)
	}
	compiled, err := compile(fields)
	return Filter{compiled}, err
}

// MatchesAll reports whether there is no need to call Match.
func (f Filter) MatchesAll() bool { return f.test == nil }

// Match reports whether a JSON text passes the filter.
func (f Filter) Match(text string) bool { return f.test == nil || f.test(decode(text)) }

// decode gives nil for text that is not JSON.
func decode(text string) (value any) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if decoder.Decode(&value) != nil {
		return nil
	}
	return withExactNumbers(value)
}

func withExactNumbers(value any) any {
	switch v := value.(type) {
	case json.Number:
		return parseNumber(string(v))
	case []any:
		for i := range v {
			v[i] = withExactNumbers(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = withExactNumbers(v[key])
		}
	}
	return value
}

func hasOperator(fields map[string]any) bool {
	for name := range fields {
		if strings.HasPrefix(name, "$") {
			return true
		}
	}
	return false
}

func compile(pattern any) (test, error) {
	fields, ok := pattern.(map[string]any)
	if !ok {
		return func(value any) bool { return equal(value, pattern) }, nil
	}
	part, tests := field, []test{isObject}
	if hasOperator(fields) {
		part, tests = operator, nil
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		compiled, err := part(name, fields[name])
		if err != nil {
			return nil, err
		}
		tests = append(tests, compiled)
	}
	return func(value any) bool { return !slices.ContainsFunc(tests, func(t test) bool { return !t(value) }) }, nil
}

func isObject(value any) bool {
	_, ok := value.(map[string]any)
	return ok
}

func field(name string, pattern any) (test, error) {
	inner, err := compile(pattern)
	return func(value any) bool {
		object, _ := value.(map[string]any)
		return inner(object[name])
	}, err
}

// ranges lists the results of compare that each range operator accepts.
var ranges = map[string][]int{"$gt": {1}, "$gte": {1, 0}, "$lt": {-1}, "$lte": {-1, 0}}

func operator(name string, operand any) (test, error) {
	switch name {
	case "$eq", "$ne":
		return func(value any) bool { return equal(value, operand) == (name == "$eq") }, nil
	case "$in", "$nin":
		list, ok := operand.([]any)
		if !ok {
			return nil, fmt.Errorf("%s takes an array", name)
		}
		return func(value any) bool {
			return slices.ContainsFunc(list, func(item any) bool { return equal(value, item) }) == (name == "$in")
		}, nil
	}
	accepted, known := ranges[name]
	if !known {
		return nil, fmt.Errorf("%.32q is not an operator: use $eq, $ne, $gt, $gte, $lt, $lte, $in or $nin", name)
	}
	if _, ordered := compare(operand, operand); !ordered {
		return nil, fmt.Errorf("%s takes a number or a string", name)
	}
	return func(value any) bool {
		order, ordered := compare(value, operand)
		return ordered && slices.Contains(accepted, order)
	}, nil
}

func equal(a, b any) bool {
	switch a := a.(type) {
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, equal)
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, b, equal)
	}
	return a == b
}

// compare orders two numbers or two strings, and nothing else.
func compare(a, b any) (order int, ordered bool) {
	switch a := a.(type) {
	case number:
		b, ok := b.(number)
		return a.compare(b), ok
	case string:
		b, ok := b.(string)
		return strings.Compare(a, b), ok
	}
	return 0, false
}
