package intercept

import (
	"encoding/json"
	"fmt"
)

// The limits on JSON that a field holds, which bound the stack and the memory of whatever later reads it.
const (
	maxJSONDepth  = 200
	maxJSONValues = 1_000_000
)

func checkJSON(text string) string {
	depth, values, quoted := 0, 1, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted:
		case c == '[' || c == '{':
			depth, values = depth+1, values+1
		case c == ']' || c == '}':
			depth--
		case c == ',':
			values++
		}
		if depth > maxJSONDepth {
			return fmt.Sprintf("is nested deeper than the limit of %d levels", maxJSONDepth)
		} else if values > maxJSONValues {
			return fmt.Sprintf("holds more than the limit of %d JSON values", maxJSONValues)
		}
	}
	if !json.Valid([]byte(text)) {
		return "is not valid JSON"
	}
	return ""
}
