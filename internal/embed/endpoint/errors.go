package endpoint

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"regexp"

	"github.com/carryover-memory/carryover/memory"
)

// A rejection is an answer that blames the input, so that less of it may succeed.
type rejection struct{ error }

// A breakdown is a 500 that gives no cause. It may be the endpoint's fault, or that of one text.
type breakdown struct{ error }

func (b breakdown) Unwrap() error { return b.error }

// blamesInput matches what llama.cpp and Ollama say, with a 500, of a text that is too long or whose vector is not a number.
var blamesInput = regexp.MustCompile(`(?i)too (large|long|big)|context (length|size)|\bNaN\b`)

func (c *client) errorf(format string, args ...any) error {
	return fmt.Errorf("the %s endpoint %s", c.name, fmt.Sprintf(format, args...))
}

func (c *client) unavailablef(format string, args ...any) error {
	return memory.Errorf(memory.ErrUnavailable, "ENDPOINT_UNAVAILABLE", "%v", c.errorf(format, args...))
}

// unreachable repeats only causes that cannot quote what the peer sent.
func (c *client) unreachable(err error) *failure {
	if cause, ok := errors.AsType[net.Error](err); ok && cause.Timeout() {
		return &failure{err: c.unavailablef("did not answer within %v", c.http.Timeout)}
	}
	if cause, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return &failure{err: c.errorf("is not trusted: %v", cause)}
	}
	if errors.Is(err, http.ErrSchemeMismatch) {
		return &failure{err: c.errorf("speaks http, but %s says https", c.urlFlag)}
	}
	if cause, ok := errors.AsType[*net.OpError](err); ok {
		return &failure{err: c.unavailablef("cannot be reached: %v", cause), retry: true}
	}
	return &failure{err: c.unavailablef("broke the connection"), retry: true}
}

// refused leaves the body out, because endpoints quote the input and the key there.
func (c *client) refused(response *http.Response, body []byte) *failure {
	code := response.StatusCode
	answered := fmt.Sprintf("answered %d %s", code, http.StatusText(code))
	switch {
	case code == http.StatusBadRequest, code == http.StatusRequestEntityTooLarge, code == http.StatusUnprocessableEntity,
		code == http.StatusInternalServerError && blamesInput.Match(body):
		return &failure{err: rejection{c.errorf("%s, even for a short text: check %s", answered, c.modelFlag)}}
	case code == http.StatusUnauthorized:
		return &failure{err: c.errorf("%s: check %s", answered, c.keyFlag)}
	case code == http.StatusForbidden: // also a firewall's answer to a text that it dislikes
		return &failure{err: rejection{c.errorf("%s: check %s", answered, c.keyFlag)}}
	case code == http.StatusNotImplemented:
		return &failure{err: c.errorf("%s: start it with %s enabled", answered, c.route)}
	case code == http.StatusRequestTimeout, code == http.StatusTooManyRequests, code >= http.StatusInternalServerError:
		err := c.unavailablef("%s", answered)
		if code == http.StatusInternalServerError {
			err = breakdown{err}
		}
		return &failure{err: err, retry: true, retryAfter: parseRetryAfter(response.Header.Get("Retry-After"))}
	case code >= http.StatusMultipleChoices && code < http.StatusBadRequest:
		return &failure{err: c.errorf("%s, and redirects are not followed: give %s the final address", answered, c.urlFlag)}
	default:
		return &failure{err: c.errorf("%s: check %s and %s", answered, c.urlFlag, c.modelFlag)}
	}
}
