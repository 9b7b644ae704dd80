package importer

import (
	"bufio"
	"strings"
	"unicode"
)

// Format is a kind of file.
type Format string

// The formats.
const (
	OpenAI     Format = "openai"
	ChatGPT    Format = "chatgpt"
	ClaudeAI   Format = "claude-ai"
	ClaudeCode Format = "claude-code"
	Mem0       Format = "mem0"
	CSV        Format = "csv"
	Generic    Format = "generic"
)

// Formats lists every format.
var Formats = []Format{OpenAI, ChatGPT, ClaudeAI, ClaudeCode, Mem0, CSV, Generic}

// startsAsJSON tells JSON from a table, whose title may start with a bracket too.
func startsAsJSON(text *bufio.Reader) bool {
	head, _ := text.Peek(text.Size())
	first := strings.TrimLeftFunc(string(head), unicode.IsSpace)
	inside := strings.TrimLeft(first, "[ \t\r\n")
	return strings.HasPrefix(first, "{") || (strings.HasPrefix(first, "[") && (inside == "" || strings.ContainsAny(inside[:1], `{]"`)))
}

// detect knows an object by its fields. One that shows nothing is taken to be like the one before.
func detect(o *object) Format {
	var kind string
	if f := o.take("type"); f.value.Kind() == '"' {
		kind = strings.ToLower(unquote(f.value))
	}
	switch {
	case o.has("parentuuid"):
		return ClaudeCode
	case o.has("mapping"):
		return ChatGPT
	case o.has("chatmessages"):
		return ClaudeAI
	case o.has("memory"):
		return Mem0
	case kind == "event" || kind == "fact":
		return Generic
	case o.has(roleKeys...) || responseRoles[kind] != "":
		return OpenAI
	case kind != "" && o.has("leafuuid", "sessionid", "snapshot"):
		return ClaudeCode
	}
	return ""
}
