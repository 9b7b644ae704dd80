// Package llm asks a language model which facts a conversation states. The
// model only proposes: the write policy judges everything that it says.
package llm

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy"
)

// Extractor calls one model. It is safe for concurrent use, and all its callers
// share its budget of calls.
type Extractor struct {
	config Config
	ask    protocol
	client *http.Client
	budget *rate.Limiter
}

// Result is what a model made of a batch.
type Result struct {
	Proposals []writepolicy.Proposal
	// Summary is in the model's own words, which nothing has checked or redacted.
	Summary                   string
	InputTokens, OutputTokens int64
}

// New checks the config. It does not call the endpoint.
func New(config Config) (*Extractor, error) {
	config, err := config.complete()
	if err != nil {
		return nil, err
	}
	pace := rate.Inf
	if config.CallsPerMinute > 0 {
		pace = rate.Every(time.Minute / time.Duration(config.CallsPerMinute))
	}
	return &Extractor{
		config: config,
		ask:    providers[config.Provider].ask,
		// A redirect would take the conversation to a host that nobody chose.
		client: &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
		budget: rate.NewLimiter(pace, 1),
	}, nil
}

// Extract returns the model's proposals for a batch. That takes one call,
// several if the text is long, and none if no event is eligible.
//
// If any call fails, the result holds only the tokens spent. The error is safe
// to log: it has nothing of the conversation, the response's text or the key.
func (e *Extractor) Extract(ctx context.Context, policy *writepolicy.Policy, batch writepolicy.Batch) (Result, error) {
	if len(policy.Kinds()) == 0 {
		return Result{}, nil // nothing could be kept, and no schema can offer a choice of nothing
	}
	var result Result
	var summaries []string
	for excerpt := range excerpts(policy, batch) {
		reply, err := e.call(ctx, newPrompt(policy, excerpt))
		result.InputTokens += reply.inputTokens
		result.OutputTokens += reply.outputTokens

		var found answer
		if err == nil {
			found, err = reply.answer()
		}
		if err != nil {
			return Result{InputTokens: result.InputTokens, OutputTokens: result.OutputTokens}, fmt.Errorf("llm: %w", err)
		}
		for _, fact := range found.Facts {
			result.Proposals = append(result.Proposals, fact.proposal(excerpt))
		}
		if summary := tidy(found.Summary); summary != "" {
			summaries = append(summaries, summary)
		}
	}
	result.Summary = head(strings.Join(summaries, " "), memory.MaxFactBytes)
	return result, nil
}
