package llmtest

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"
)

type object = map[string]any

// protocol is a provider's wire format. It is written without the SDKs, so
// that it checks how we use them.
type protocol interface {
	// read returns the request, and the JSON that holds its events.
	read(body []byte) (request Request, data string, err error)
	answer(text string, reply Reply) object
	failure(message string) object
}

func parse(p protocol, header http.Header, body []byte) (Request, error) {
	if !utf8.Valid(body) {
		return Request{}, errors.New("it is not valid UTF-8")
	}
	request, data, err := p.read(body)
	if err != nil {
		return Request{}, err
	}
	request.Received, request.Header, request.Body = time.Now(), header, string(body)
	request.APIKey = cmp.Or(header.Get("X-Api-Key"), strings.TrimPrefix(header.Get("Authorization"), "Bearer "))
	err = json.Unmarshal([]byte(data), &request)
	return request, err
}

func respond(w http.ResponseWriter, p protocol, request Request, reply Reply) {
	text := cmp.Or(reply.Text, encode(object{"facts": append([]Fact{}, reply.Facts...), "summary": reply.Summary}))
	body := p.answer(text, reply)
	if reply.Status != 0 {
		body = p.failure("key " + request.APIKey + " could not send " + request.Body)
	}
	w.Header().Set("Content-Type", "application/json")
	maps.Copy(w.Header(), reply.Header)
	w.WriteHeader(cmp.Or(reply.Status, http.StatusOK))
	_, _ = io.WriteString(w, cmp.Or(reply.Body, encode(body))) // the client may have left
}

func encode(value object) string {
	text, _ := json.Marshal(value) // only plain data is passed
	return string(text)
}

type openAI struct{}

func (openAI) read(body []byte) (Request, string, error) {
	var call struct {
		Model          string
		Messages       []struct{ Role, Content string }
		ResponseFormat struct {
			Type       string
			JSONSchema struct {
				Name   string
				Strict bool
				Schema json.RawMessage
			} `json:"json_schema"`
		} `json:"response_format"`
	}
	if err := json.Unmarshal(body, &call); err != nil {
		return Request{}, "", err
	}
	format := call.ResponseFormat.JSONSchema
	if call.ResponseFormat.Type != "json_schema" || format.Name == "" || !format.Strict {
		return Request{}, "", errors.New("it asks for no strict, named schema")
	}
	if len(call.Messages) != 2 || call.Messages[0].Role != "system" || call.Messages[1].Role != "user" {
		return Request{}, "", errors.New("it is not one system message and one user message")
	}
	return Request{Provider: "openai", Model: call.Model, Instructions: call.Messages[0].Content, Schema: format.Schema}, call.Messages[1].Content, nil
}

func (openAI) answer(text string, reply Reply) object {
	message, finish := object{"role": "assistant", "content": text}, "stop"
	if reply.Refused {
		message = object{"role": "assistant", "content": nil, "refusal": text}
	}
	if reply.CutShort {
		finish = "length"
	}
	return object{
		"object":  "chat.completion",
		"choices": []object{{"index": 0, "message": message, "finish_reason": finish}},
		"usage":   object{"prompt_tokens": InputTokens, "completion_tokens": OutputTokens},
	}
}

func (openAI) failure(message string) object {
	return object{"error": object{"type": "scripted_error", "code": "scripted_code", "message": message}}
}

type anthropic struct{}

func (anthropic) read(body []byte) (Request, string, error) {
	type blocks []struct{ Text string }
	var call struct {
		Model        string
		MaxTokens    int `json:"max_tokens"`
		System       blocks
		Messages     []struct{ Content blocks }
		OutputConfig struct {
			Format struct {
				Type   string
				Schema json.RawMessage
			}
		} `json:"output_config"`
	}
	if err := json.Unmarshal(body, &call); err != nil {
		return Request{}, "", err
	}
	format := call.OutputConfig.Format
	if format.Type != "json_schema" || call.MaxTokens == 0 {
		return Request{}, "", errors.New("it lacks a schema or max_tokens")
	}
	if len(call.System) != 1 || len(call.Messages) != 1 || len(call.Messages[0].Content) != 1 {
		return Request{}, "", errors.New("it is not one system block and one user block")
	}
	return Request{Provider: "anthropic", Model: call.Model, Instructions: call.System[0].Text, Schema: format.Schema}, call.Messages[0].Content[0].Text, nil
}

func (anthropic) answer(text string, reply Reply) object {
	stop := "end_turn"
	if reply.Refused {
		stop = "refusal"
	}
	if reply.CutShort {
		stop = "max_tokens"
	}
	return object{
		"type":        "message",
		"role":        "assistant",
		"content":     []object{{"type": "text", "text": text}},
		"stop_reason": stop,
		"usage":       object{"input_tokens": InputTokens, "output_tokens": OutputTokens},
	}
}

func (anthropic) failure(message string) object {
	return object{"type": "error", "error": object{"type": "scripted_error", "message": message}}
}
