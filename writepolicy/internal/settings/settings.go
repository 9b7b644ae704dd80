// Package settings reads a YAML document strictly, and reports every problem
// in it at once, each with its line and the name of its setting.
package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	maxBytes    = 64 << 10
	maxProblems = 20 // that are listed
)

// Fields maps each known setting to the function that takes its value.
type Fields map[string]func(Value)

// Value is one place in the document. Its methods record a problem and return
// a zero value when it is not what they expect.
type Value struct {
	node     *yaml.Node
	path     string
	problems *[]string
}

// Read passes each top-level setting of source to its field. Aliases are
// refused, so a small document cannot expand into a large one.
func Read(source []byte, fields Fields) error {
	if len(source) > maxBytes {
		return fmt.Errorf("the document has %d bytes; the limit is %d", len(source), maxBytes)
	}
	var document, extra yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(source))
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil
	} else if err != nil {
		return syntaxError(err)
	}
	if err := decoder.Decode(&extra); err == nil {
		return fmt.Errorf("line %d: a second document starts; there may be only one", extra.Line)
	} else if !errors.Is(err, io.EOF) {
		return syntaxError(err)
	}

	var problems []string
	Value{node: document.Content[0], problems: &problems}.Fields(fields)
	if more := len(problems) - maxProblems; more > 0 {
		problems = append(problems[:maxProblems], fmt.Sprintf("and %d more", more))
	}
	if len(problems) > 0 {
		return errors.New(strings.Join(problems, "\n"))
	}
	return nil
}

func syntaxError(err error) error {
	return fmt.Errorf("not valid YAML: %s", strings.TrimPrefix(err.Error(), "yaml: "))
}

// Problemf records a problem with the value.
func (v Value) Problemf(format string, args ...any) {
	where := fmt.Sprintf("line %d: ", v.node.Line)
	if v.path != "" {
		where += v.path + ": "
	}
	*v.problems = append(*v.problems, where+fmt.Sprintf(format, args...))
}

func (v Value) expected(what string) {
	got := fmt.Sprintf("%.40q", v.node.Value)
	switch {
	case v.node.Kind == yaml.AliasNode:
		got = "an alias, which is not allowed"
	case v.node.Kind == yaml.SequenceNode:
		got = "a list"
	case v.node.Kind == yaml.MappingNode:
		got = "a mapping"
	case v.isNull():
		got = "nothing"
	}
	v.Problemf("expected %s, got %s", what, got)
}

func (v Value) isNull() bool { return v.node.Kind == yaml.ScalarNode && v.node.ShortTag() == "!!null" }

// Fields passes each setting of a mapping to its field.
func (v Value) Fields(fields Fields) {
	v.Entries(func(key, value Value) {
		if field, ok := fields[key.node.Value]; ok {
			field(value)
			return
		}
		key.Problemf("unknown setting %.40q; the settings here are %s", key.node.Value, strings.Join(slices.Sorted(maps.Keys(fields)), ", "))
	})
}

// Entries visits the keys and values of a mapping, which may be left empty.
func (v Value) Entries(visit func(key, value Value)) {
	if v.node.Kind != yaml.MappingNode {
		if !v.isNull() {
			v.expected("a mapping of names to values")
		}
		return
	}
	lines := map[string]int{}
	for pair := range slices.Chunk(v.node.Content, 2) {
		key, name := Value{pair[0], v.path, v.problems}, pair[0].Value
		if key.node.Kind != yaml.ScalarNode {
			key.expected("a name")
			continue
		}
		if line, ok := lines[name]; ok {
			key.Problemf("%.40q is already set on line %d", name, line)
			continue
		}
		lines[name] = key.node.Line
		printable := strings.Trim(fmt.Sprintf("%.64q", name), `"`)
		visit(key, Value{pair[1], strings.TrimPrefix(v.path+"."+printable, "."), v.problems})
	}
}
