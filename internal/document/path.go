package document

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Path leads to some of a document's fields. The empty path leads to the whole document.
type Path []step

// step leads from a node to some of those within it.
type step func(node) []node

// node is a JSON value and the name of the nearest field that holds it.
type node struct {
	name  string
	value any
}

var (
	// nextStep matches an index, a choice of fields that ends the path, or a name.
	nextStep = regexp.MustCompile(`^\.?(?:\[(\*|-?\d{1,9})\]|\{([^\[\]{}*]+)\}$|([^.\[\]{}]+))`)

	errPath = errors.New(`is not a path such as "title", "authors[0].name", "sections[*].text", "notes.*" or "{title,summary}"`)
)

// ParsePath reads a path as LangGraph spells it.
func ParsePath(text string) (path Path, err error) {
	if text == "$" {
		return nil, nil
	}
	for text != "" {
		match := nextStep.FindStringSubmatch(text)
		if match == nil {
			return nil, errPath
		}
		switch index, choice, name := match[1], match[2], match[3]; {
		case index == "*" || name == "*":
			path = append(path, node.children)
		case index != "":
			i, _ := strconv.Atoi(index) // the expression has checked it
			path = append(path, itemAt(i))
		case choice != "":
			path = append(path, anyOf(strings.Split(choice, ",")))
		default:
			path = append(path, fieldNamed(name))
		}
		text = text[len(match[0]):]
	}
	return path, nil
}

func (p Path) follow(from node) []node {
	nodes := []node{from}
	for _, step := range p {
		var next []node
		for _, n := range nodes {
			next = append(next, step(n)...)
		}
		nodes = next
	}
	return nodes
}

func (n node) children() (children []node) {
	switch container := n.value.(type) {
	case []any:
		for _, item := range container {
			children = append(children, node{n.name, item})
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(container)) {
			children = append(children, node{name, container[name]})
		}
	}
	return children
}

func fieldNamed(name string) step {
	return func(n node) []node {
		if object, _ := n.value.(map[string]any); object[name] != nil {
			return []node{{name, object[name]}}
		}
		return nil
	}
}

// itemAt counts a negative index from the end.
func itemAt(index int) step {
	return func(n node) []node {
		items, _ := n.value.([]any)
		if index < -len(items) || index >= len(items) {
			return nil
		}
		return []node{{n.name, items[(index+len(items))%len(items)]}}
	}
}

func anyOf(dottedNames []string) step {
	paths := make([]Path, len(dottedNames))
	for i, dotted := range dottedNames {
		for name := range strings.SplitSeq(strings.TrimSpace(dotted), ".") {
			paths[i] = append(paths[i], fieldNamed(name))
		}
	}
	return func(n node) (found []node) {
		for _, path := range paths {
			found = append(found, path.follow(n)...)
		}
		return found
	}
}
