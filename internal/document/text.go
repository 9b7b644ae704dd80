package document

import (
	"encoding/json"
	"fmt"
	"strings"
)

const (
	// textBudget bounds the text taken from one document. Each node costs a little, so that their number is bounded too.
	textBudget = 1 << 20
	nodeCost   = 64
	// maxNamedSecret is the longest value that is taken for a secret on the strength of its field's name.
	maxNamedSecret = 256
)

// Texts returns the text of each field that the paths lead to, passed through redact.
// An object or an array reads as a line for each value within it, with the value's name.
func Texts(value string, paths []Path, redact func(string) string) (texts []string) {
	var root node
	decoder := json.NewDecoder(strings.NewReader(value))
	decoder.UseNumber()
	if decoder.Decode(&root.value) != nil {
		return nil
	}
	r := reader{redact: redact, budget: textBudget}
	for _, path := range paths {
		for _, field := range path.follow(root) {
			if lines := r.read(nil, field, false); len(lines) > 0 {
				texts = append(texts, redact(strings.Join(lines, "\n")))
			}
		}
	}
	return texts
}

type reader struct {
	redact func(string) string
	budget int
}

func (r *reader) read(lines []string, n node, named bool) []string {
	if r.budget -= nodeCost + len(n.name); r.budget <= 0 {
		return lines
	}
	switch n.value.(type) {
	case nil, []any, map[string]any:
		for _, child := range n.children() {
			lines = r.read(lines, child, true)
		}
		return lines
	}
	text := fmt.Sprint(n.value)
	text = strings.ToValidUTF8(text[:min(len(text), r.budget)], "")
	r.budget -= len(text)
	if n.name == "" {
		return append(lines, text)
	}
	if len(text) <= maxNamedSecret { // only its name shows that "hunter2" is a password
		opening := n.name + `: "`
		text = strings.TrimSuffix(strings.TrimPrefix(r.redact(opening+text+`"`), opening), `"`)
	}
	if named {
		text = n.name + ": " + text
	}
	return append(lines, text)
}
