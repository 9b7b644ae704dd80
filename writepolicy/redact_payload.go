package writepolicy

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/carryover-memory/carryover/memory"
)

type payloadMode string

const (
	keepPayloads   payloadMode = "keep"
	redactPayloads payloadMode = "redact"
	refusePayloads payloadMode = "refuse"
)

// ScreenPayload returns an event's payload as the policy lets it be stored.
// Under "redact", JSON keeps every byte but the values that held a secret,
// other text is redacted whole, and binary data, which cannot be checked, is
// refused. The error is a memory.ErrInvalid.
func (p *Policy) ScreenPayload(payload []byte) ([]byte, error) {
	switch {
	case len(payload) == 0 || p.payloads == keepPayloads:
		return payload, nil
	case p.payloads == refusePayloads:
		return nil, memory.Invalidf("payload", "the write policy refuses payloads; send the event without one")
	case !utf8.Valid(payload):
		return nil, memory.Invalidf("payload", "the write policy redacts payloads, so it takes only JSON or UTF-8 text")
	}
	return []byte(p.redact.data(string(payload))), nil
}

// data redacts JSON value by value, so that it stays valid, and other text whole.
func (r redaction) data(document string) string {
	if !json.Valid([]byte(document)) {
		redacted, _ := r.after("", document)
		return redacted
	}
	var out strings.Builder
	kept, label := 0, ""
	for start := 0; start < len(document); {
		end, value := jsonScalar(document, start)
		if end == start {
			if strings.IndexByte(",{[", document[start]) >= 0 {
				label = ""
			}
			start++
			continue
		}
		if redacted := r.jsonValue(label, value); redacted != value {
			out.WriteString(document[kept:start])
			out.Write(jsonString(redacted))
			kept = end
		}
		label, start = value[max(0, len(value)-64):], end
	}
	return out.String() + document[kept:]
}

// jsonValue redacts a value, with the help of its key if it has one.
func (r redaction) jsonValue(key, value string) string {
	if key != "" && len(value) <= 256 {
		quoted, _ := r.after(key+": ", `"`+value+`"`)
		value = strings.TrimSuffix(strings.TrimPrefix(quoted, `"`), `"`)
	}
	value, _ = r.after("", value)
	return value
}

// jsonScalar returns the end and the text of the string or number that starts
// at start in a valid document. If none does, the end is start.
func jsonScalar(document string, start int) (end int, value string) {
	if document[start] != '"' {
		if strings.IndexByte("-0123456789", document[start]) < 0 {
			return start, ""
		}
		end = len(document) - len(strings.TrimLeft(document[start:], "+-.eE0123456789"))
		return end, document[start:end]
	}
	for end = start + 1; document[end] != '"'; end++ {
		if document[end] == '\\' {
			end++
		}
	}
	end++
	_ = json.Unmarshal([]byte(document[start:end]), &value) // the document is valid
	return end, value
}

func jsonString(text string) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return bytes.TrimSpace(out.Bytes())
}
