package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"
)

const (
	connectTimeout = 5 * time.Second
	maxRedirects   = 10
)

func newTransport() *http.Transport {
	proxy := httpproxy.FromEnvironment().ProxyFunc()
	return &http.Transport{
		Proxy:               func(r *http.Request) (*url.URL, error) { return proxy(r.URL) },
		DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
		TLSHandshakeTimeout: 2 * connectTimeout,
		DisableCompression:  true, // it would hide the length and weaken the ETag
	}
}

// request starts to get a file, and returns the checksum that the Hub reports for it, if any.
func (r *Repo) request(ctx context.Context, revision, name string) (_ *http.Response, checksum string, _ error) {
	hub, err := url.Parse(r.endpoint)
	if err != nil || hub.Host == "" || (hub.Scheme != "https" && hub.Scheme != "http") {
		return nil, "", errors.New("HF_ENDPOINT must be a URL that starts with https:// or http://")
	}
	address := hub.JoinPath(r.model.Name, "resolve", revision, name)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, "", err
	}
	request.Header.Set("User-Agent", "carryover")
	if r.token != "" {
		request.Header.Set("Authorization", "Bearer "+r.token)
	}

	client := http.Client{Transport: r.transport, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		checksum = cmp.Or(checksum, reportedChecksum(next.Response))
		// Left alone, net/http would hand the token to subdomains and to other ports.
		if next.URL.Scheme != hub.Scheme || next.URL.Host != hub.Host {
			next.Header.Del("Authorization")
		}
		if len(via) >= maxRedirects {
			return errors.New("too many redirects")
		}
		return nil
	}}
	response, err := client.Do(request)
	if err != nil {
		if wrapped, ok := errors.AsType[*url.Error](err); ok {
			err = wrapped.Err // without the URL, which may be signed
		}
		return nil, "", fmt.Errorf("cannot reach %s: %w; check the network, set HTTPS_PROXY for a proxy "+
			"or HF_ENDPOINT for a mirror, or name a folder that holds the model", hub.Host, cmp.Or(context.Cause(ctx), err))
	}
	if response.StatusCode != http.StatusOK {
		response.Body.Close()
		return nil, "", refusal(hub.Host, name, response.StatusCode)
	}
	return response, cmp.Or(checksum, reportedChecksum(response)), nil
}

// reportedChecksum believes only the Hub, which names the commit in its answers. The
// ETag of the storage that it redirects to can look like a checksum and not be one.
func reportedChecksum(response *http.Response) string {
	tag := response.Header.Get("X-Linked-Etag")
	if tag == "" && response.StatusCode == http.StatusOK && response.Header.Get("X-Repo-Commit") != "" {
		tag = response.Header.Get("Etag")
	}
	if tag = strings.Trim(strings.TrimPrefix(tag, "W/"), `"`); isChecksum(tag) {
		return strings.ToLower(tag)
	}
	return ""
}

func refusal(host, name string, status int) error {
	switch status {
	case http.StatusNotFound:
		return fmt.Errorf("%s on %s: %w; check the model's name, and that it has this file", name, host, fs.ErrNotExist)
	case http.StatusUnauthorized, http.StatusForbidden:
		return fmt.Errorf("%s refused %s (HTTP %d): check the model's name; a private or gated model needs a valid HF_TOKEN",
			host, name, status)
	default:
		return fmt.Errorf("%s answered HTTP %d for %s: try again later, or set HF_ENDPOINT to a mirror", host, status, name)
	}
}
