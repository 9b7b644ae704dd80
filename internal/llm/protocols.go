package llm

import (
	"context"
	"math"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	anthropicoption "github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/openai/openai-go/v3"
	openaioption "github.com/openai/openai-go/v3/option"
)

const (
	maxOutputTokens = 8192 // with room for a model that reasons first
	maxRetries      = 2
)

// A protocol puts a prompt to a model through its provider's SDK.
//
// Each builds only the service that it needs. An SDK's whole client would link
// every other service, and send keys and headers from the environment to
// whatever URL it was given.
type protocol func(context.Context, Config, *exchange, prompt) (reply, error)

// reply is a model's response, in either protocol.
type reply struct {
	text                      string
	cutShort, refused         bool
	inputTokens, outputTokens int64
}

func askOpenAI(ctx context.Context, config Config, via *exchange, p prompt) (reply, error) {
	service := openai.NewChatCompletionService(
		openaioption.WithBaseURL(config.URL),
		openaioption.WithAPIKey(config.APIKey),
		openaioption.WithHTTPClient(via),
		openaioption.WithMaxRetries(maxRetries),
	)
	completion, err := service.New(ctx, openai.ChatCompletionNewParams{
		Model:               config.Model,
		Messages:            []openai.ChatCompletionMessageParamUnion{openai.SystemMessage(p.instructions), openai.UserMessage(p.data)},
		MaxCompletionTokens: openai.Int(maxOutputTokens),
		ResponseFormat: openai.ChatCompletionNewParamsResponseFormatUnion{
			OfJSONSchema: &openai.ResponseFormatJSONSchemaParam{
				JSONSchema: openai.ResponseFormatJSONSchemaJSONSchemaParam{Name: "memory", Strict: openai.Bool(true), Schema: p.schema},
			},
		},
	})
	if err != nil || completion == nil {
		return reply{}, err
	}

	r := reply{inputTokens: completion.Usage.PromptTokens, outputTokens: completion.Usage.CompletionTokens}
	if len(completion.Choices) > 0 {
		choice := completion.Choices[0]
		r.text = choice.Message.Content
		r.cutShort = choice.FinishReason == "length"
		r.refused = choice.Message.Refusal != "" || choice.FinishReason == "content_filter"
	}
	return r, nil
}

func askAnthropic(ctx context.Context, config Config, via *exchange, p prompt) (reply, error) {
	options := []anthropicoption.RequestOption{
		// This SDK adds the version itself, unlike OpenAI's.
		anthropicoption.WithBaseURL(strings.TrimSuffix(strings.TrimSuffix(config.URL, "/"), "/v1")),
		anthropicoption.WithHTTPClient(via),
		anthropicoption.WithMaxRetries(maxRetries),
		// The exchange times each call. Left unset, this would be ten minutes, and count the wait for the budget.
		anthropicoption.WithRequestTimeout(math.MaxInt64),
	}
	if config.APIKey != "" {
		options = append(options, anthropicoption.WithAPIKey(config.APIKey))
	}
	service := anthropic.NewMessageService(options...)
	message, err := service.New(ctx, anthropic.MessageNewParams{
		Model:        config.Model,
		System:       []anthropic.TextBlockParam{{Text: p.instructions}},
		Messages:     []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(p.data))},
		MaxTokens:    maxOutputTokens,
		OutputConfig: anthropic.OutputConfigParam{Format: anthropic.JSONOutputFormatParam{Schema: p.schema}},
	})
	if err != nil || message == nil {
		return reply{}, err
	}

	var text strings.Builder
	for _, block := range message.Content {
		text.WriteString(block.Text) // empty for a block of thinking
	}
	stop, usage := message.StopReason, message.Usage
	return reply{
		text:         text.String(),
		cutShort:     stop == anthropic.StopReasonMaxTokens || stop == anthropic.StopReasonModelContextWindowExceeded,
		refused:      stop == anthropic.StopReasonRefusal,
		inputTokens:  usage.InputTokens + usage.CacheCreationInputTokens + usage.CacheReadInputTokens,
		outputTokens: usage.OutputTokens,
	}, nil
}
