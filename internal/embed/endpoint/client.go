package endpoint

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const (
	maxAttempts      = 3
	firstPause       = 200 * time.Millisecond
	longestPause     = 20 * time.Second // a longer wait is left to the caller's own back-off
	maxResponseBytes = 32 << 20
)

// A client posts JSON to one route.
type client struct {
	api
	url, key string
	http     *http.Client
}

func newClient(config Config, a api) (*client, error) {
	if err := config.check(a); err != nil {
		return nil, err
	}
	return &client{
		api: a,
		url: strings.TrimSuffix(strings.TrimRight(config.URL, "/"), a.route) + a.route,
		key: config.APIKey,
		http: &http.Client{
			Timeout: cmp.Or(config.Timeout, defaultTimeout),
			Transport: &http.Transport{
				Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: 32, IdleConnTimeout: time.Minute,
			},
			// A redirect would take the key and the texts to a place that the operator did not name.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}, nil
}

// Close drops the idle connections.
func (c *client) Close() error {
	c.http.CloseIdleConnections()
	return nil
}

// post makes up to some attempts while the endpoint is busy or unreachable.
func (c *client) post(ctx context.Context, attempts int, request, response any) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	for attempt := 1; ; attempt++ {
		failed := c.attempt(ctx, body, response)
		switch {
		case failed == nil:
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		}
		backOff := firstPause << (attempt - 1)
		pause := max(failed.retryAfter, backOff/2+rand.N(backOff/2))
		deadline, bounded := ctx.Deadline()
		if !failed.retry || attempt == attempts || pause > longestPause || (bounded && pause > time.Until(deadline)) {
			return failed.err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}

// A failure is how one attempt went wrong.
type failure struct {
	err        error
	retry      bool
	retryAfter time.Duration
}

func (c *client) attempt(ctx context.Context, body []byte, into any) *failure {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url, bytes.NewReader(body))
	if err != nil {
		return &failure{err: fmt.Errorf("%s is not a URL", c.urlFlag)}
	}
	request.Header.Set("Content-Type", "application/json")
	if c.key != "" {
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return c.unreachable(err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxResponseBytes+1))
	switch {
	case err != nil:
		return c.unreachable(err)
	case response.StatusCode != http.StatusOK:
		return c.refused(response, answer)
	case len(answer) > maxResponseBytes:
		return &failure{err: c.errorf("answered with more than %d bytes", maxResponseBytes)}
	case json.Unmarshal(answer, into) != nil: // the decoder's error would quote the answer
		return &failure{err: c.errorf("did not answer in the JSON of %s: check %s", c.route, c.urlFlag)}
	}
	return nil
}

// parseRetryAfter reads a number of seconds or a date. Anything else gives no wait.
func parseRetryAfter(value string) time.Duration {
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, time.Hour.Seconds()) * float64(time.Second))
	}
	date, _ := http.ParseTime(value)
	return max(0, time.Until(date))
}
