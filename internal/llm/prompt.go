package llm

import (
	_ "embed" // for the instructions
	"encoding/json"
	"fmt"
	"strings"

	"github.com/carryover-memory/carryover/writepolicy"
)

//go:embed instructions.txt
var instructions string

// A prompt keeps what we say apart from what users said. The data is JSON, so
// that no text can pose as another speaker or as the end of the conversation.
type prompt struct {
	instructions string
	data         string
	schema       map[string]any
}

func newPrompt(policy *writepolicy.Policy, e excerpt) prompt {
	return prompt{
		instructions: fmt.Sprintf(instructions, toJSON(policy.Kinds()), toJSON(policy.Keys())),
		data:         toJSON(e),
		schema:       schema(policy),
	}
}

func toJSON(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false) // a model would copy "\u0026" into its quote
	_ = encoder.Encode(value)    // only plain data is passed
	return strings.TrimSpace(out.String())
}

// schema describes an answer in the subset of JSON Schema that all providers
// enforce: every property required, no others allowed, and no nulls, bounds or
// references. It holds no ids, because providers compile each new schema.
//
// A model writes properties in the schema's order, so it picks its evidence
// before it words the fact. A Go map would sort them.
func schema(policy *writepolicy.Policy) map[string]any {
	const fact = `{
		"type": "object",
		"properties": {
			"event": {"type": "string"},
			"quote": {"type": "string"},
			"text": {"type": "string"},
			"kind": {"type": "string", "enum": %s},
			"subject": {"type": "string"},
			"key": {"type": "string", "enum": %s},
			"importance": {"type": "number"},
			"contradicts": {"type": "string"}
		},
		"required": ["event", "quote", "text", "kind", "subject", "key", "importance", "contradicts"],
		"additionalProperties": false
	}`
	items := fmt.Sprintf(fact, toJSON(policy.Kinds()), toJSON(append([]string{""}, policy.Keys()...)))
	return map[string]any{
		"type": "object",
		"properties": map[string]any{
			"facts":   map[string]any{"type": "array", "items": json.RawMessage(items)},
			"summary": map[string]any{"type": "string"},
		},
		"required":             []string{"facts", "summary"},
		"additionalProperties": false,
	}
}
