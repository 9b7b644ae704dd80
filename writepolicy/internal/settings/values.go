package settings

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// List reads each item of a list, and drops repeats.
func List[T comparable](v Value, item func(Value) T) []T {
	if v.node.Kind != yaml.SequenceNode {
		v.expected("a list, such as [a, b] or []")
		return nil
	}
	var items []T
	seen := map[T]bool{}
	for _, node := range v.node.Content {
		if value := item(Value{node, v.path, v.problems}); !seen[value] {
			seen[value] = true
			items = append(items, value)
		}
	}
	return items
}

// OneOf reads one of the choices.
func OneOf[T ~string](v Value, choices ...T) T {
	if v.node.Kind == yaml.ScalarNode && slices.Contains(choices, T(v.node.Value)) {
		return T(v.node.Value)
	}
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	v.expected("one of " + strings.Join(names, ", "))
	return ""
}

// SomeOf reads a list of the choices.
func SomeOf[T ~string](v Value, choices ...T) []T {
	return List(v, func(v Value) T { return OneOf(v, choices...) })
}

// Matching reads a text that matches form, which what describes.
func (v Value) Matching(form *regexp.Regexp, what string) string {
	if v.node.Kind != yaml.ScalarNode || v.isNull() || !form.MatchString(v.node.Value) {
		v.expected(what)
		return ""
	}
	return v.node.Value
}

var (
	boolForm     = regexp.MustCompile(`^(?i:true|false)$`)
	fractionForm = regexp.MustCompile(`^(?:0|0?\.\d+|1(?:\.0+)?)$`)
	durationForm = regexp.MustCompile(`^[1-9]\d{0,3}[smhdw]$`)
	patternForm  = regexp.MustCompile(`(?s)^.{1,1000}$`)

	units = map[byte]time.Duration{'s': time.Second, 'm': time.Minute, 'h': time.Hour, 'd': 24 * time.Hour, 'w': 7 * 24 * time.Hour}
)

// Bool reads true or false.
func (v Value) Bool() bool { return strings.EqualFold(v.Matching(boolForm, "true or false"), "true") }

// Fraction reads a number from 0 to 1.
func (v Value) Fraction() float64 {
	fraction, _ := strconv.ParseFloat(v.Matching(fractionForm, "a number from 0 to 1"), 64)
	return fraction
}

// Duration reads a count of seconds, minutes, hours, days or weeks.
func (v Value) Duration() time.Duration {
	text := v.Matching(durationForm, "a duration such as 12h, 30d or 52w, from 1 to 9999 of its unit")
	if text == "" {
		return 0
	}
	count, _ := strconv.Atoi(text[:len(text)-1])
	return time.Duration(count) * units[text[len(text)-1]]
}

// maxInstructions bounds what a pattern costs for each byte that it reads.
const maxInstructions = 2000

// Regexp reads a regular expression of bounded size that cannot match nothing.
func (v Value) Regexp() *regexp.Regexp {
	pattern := v.Matching(patternForm, "a regular expression of up to 1000 characters")
	if pattern == "" {
		return nil
	}
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if invalid, ok := errors.AsType[*syntax.Error](err); ok {
		v.Problemf("not a valid RE2 expression: %s in %.40q", invalid.Code, invalid.Expr)
		return nil
	}
	if program, err := syntax.Compile(parsed.Simplify()); err != nil || len(program.Inst) > maxInstructions {
		v.Problemf("the expression is too large; use smaller repeat counts")
		return nil
	}
	re := regexp.MustCompile(pattern)
	if re.MatchString("") {
		v.Problemf("the expression matches empty text, and so every text")
	}
	return re
}
