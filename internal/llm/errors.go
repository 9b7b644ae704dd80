package llm

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"strings"
)

// Transient reports whether Extract failed because the endpoint was down, slow
// or busy, which says nothing against the batch. A bad answer or a refused
// request is not transient.
func Transient(err error) bool {
	return errors.As(err, new(transientError)) || errors.Is(err, context.DeadlineExceeded)
}

type transientError struct{ error }

// connectionError keeps only causes that cannot quote what the peer sent.
func connectionError(err error) error {
	if cause, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Errorf("the endpoint is not trusted: %w", cause)
	}
	if errors.Is(err, http.ErrSchemeMismatch) {
		return errors.New("the endpoint speaks http, but --llm-url says https")
	}
	if cause, ok := errors.AsType[*net.OpError](err); ok {
		return transientError{fmt.Errorf("the connection to the endpoint failed: %w", cause)}
	}
	return transientError{errors.New("the connection broke before a whole response arrived")}
}

var advice = map[int]string{
	http.StatusBadRequest:   "check that the model supports JSON schemas and has a context of 16,000 tokens or more",
	http.StatusUnauthorized: "check --llm-api-key",
	http.StatusNotFound:     "check --llm-url and --llm-model",
}

func statusError(status int, body []byte, key string) error {
	message := strings.TrimSpace(fmt.Sprintf("the endpoint answered %d %s", status, http.StatusText(status)))
	if labels := errorLabels(body, key); len(labels) > 0 {
		message += " (" + strings.Join(labels, ", ") + ")"
	}
	if hint, ok := advice[status]; ok {
		message += ": " + hint
	}
	if status == http.StatusRequestTimeout || status == http.StatusTooManyRequests || status >= http.StatusInternalServerError {
		return transientError{errors.New(message)}
	}
	return errors.New(message)
}

var identifier = regexp.MustCompile(`^[A-Za-z_]{1,48}$`)

// errorLabels returns the type and code that both protocols give an error. Its
// message is left out, because endpoints quote the prompt and the key there.
func errorLabels(body []byte, key string) (labels []string) {
	var response struct {
		Error struct{ Type, Code any } // some servers' codes are numbers
	}
	_ = json.Unmarshal(body, &response) // a proxy's error page has no labels
	for _, field := range []any{response.Error.Type, response.Error.Code} {
		label, _ := field.(string)
		if identifier.MatchString(label) && (key == "" || !strings.Contains(label, key)) {
			labels = append(labels, label)
		}
	}
	return labels
}
