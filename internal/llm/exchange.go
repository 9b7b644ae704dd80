package llm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"strconv"
	"time"
)

const (
	maxResponseBytes = 1 << 20
	maxRetryAfter    = time.Minute // a longer wait is left to the caller's own back-off
)

// call puts one prompt to the model. The SDK retries while the endpoint is busy
// or unreachable.
func (e *Extractor) call(ctx context.Context, p prompt) (reply, error) {
	retrying, giveUp := context.WithCancel(ctx)
	defer giveUp()
	via := &exchange{extractor: e, giveUp: giveUp}

	// The SDK's own errors quote the response, so they are never passed on.
	r, err := e.ask(retrying, e.config, via, p)
	switch {
	case err != nil && ctx.Err() != nil:
		return r, ctx.Err()
	case via.failure != nil:
		return r, via.failure
	case err != nil:
		return r, fmt.Errorf("the response is not in the %s protocol: check --llm-provider and --llm-url", e.config.Provider)
	}
	return r, nil
}

// exchange is the HTTP client that an SDK uses for one call. It sees every
// attempt, so the budget, the timeout and the size limit hold for each.
type exchange struct {
	extractor *Extractor
	giveUp    context.CancelFunc // ends the SDK's retries
	failure   error              // of the latest attempt
}

// Do makes one attempt.
func (x *exchange) Do(request *http.Request) (*http.Response, error) {
	config := x.extractor.config
	if err := x.extractor.budget.Wait(request.Context()); err != nil {
		return nil, x.stop(transientError{errors.New("--llm-calls-per-minute leaves no call in time")})
	}

	ctx, cancel := context.WithTimeout(request.Context(), config.Timeout)
	defer cancel()
	response, body, err := x.fetch(request.WithContext(ctx))
	switch {
	case err != nil && request.Context().Err() != nil:
		return nil, err // the caller has left
	case err != nil && ctx.Err() != nil:
		return nil, x.stop(transientError{fmt.Errorf("no answer within the timeout of %v", config.Timeout)})
	case err != nil:
		x.failure = connectionError(err)
		return nil, x.failure
	case response.StatusCode >= http.StatusMultipleChoices:
		x.failure = statusError(response.StatusCode, body, config.APIKey)
		if retryAfter(response.Header) > maxRetryAfter {
			x.giveUp()
		}
		return response, nil
	case len(body) > maxResponseBytes:
		return nil, x.stop(fmt.Errorf("the response is larger than %d bytes", maxResponseBytes))
	}
	x.failure = nil
	return response, nil
}

func (x *exchange) stop(failure error) error {
	x.failure = failure
	x.giveUp()
	return failure
}

// fetch reads the body at once, up to one byte past the limit, and leaves a copy in the response.
func (x *exchange) fetch(request *http.Request) (*http.Response, []byte, error) {
	response, err := x.extractor.client.Do(request)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxResponseBytes+1))
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, body, err
}

func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil {
		return time.Duration(min(seconds, math.MaxInt32)) * time.Second
	}
	if date, err := http.ParseTime(value); err == nil {
		return time.Until(date)
	}
	return 0
}
