package load

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
)

// request is sent as it is, with none of a client's care: as gRPC if its path names an RPC, and otherwise as plain HTTP.
type request struct {
	path   string
	body   io.Reader
	size   int64 // declared, if it is not zero
	header http.Header
}

// sender has connections of its own to a server.
type sender struct {
	grpcAddr, httpAddr, key string
	grpc, http              http.Client
}

func newSender(grpcAddr, httpAddr, key string) *sender {
	plainHTTP2 := &http.Transport{Protocols: new(http.Protocols)}
	plainHTTP2.Protocols.SetUnencryptedHTTP2(true)
	return &sender{grpcAddr, httpAddr, key, http.Client{Transport: plainHTTP2}, http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 4096}}}
}

// reply is a gRPC status or an HTTP one, and its text.
type reply struct{ status, text, retryAfter string }

func (s *sender) send(ctx context.Context, r request) (reply, error) {
	addr, via, contentType := s.httpAddr, &s.http, "application/json"
	if strings.HasPrefix(r.path, "/carryover.") {
		addr, via, contentType = s.grpcAddr, &s.grpc, "application/grpc"
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+addr+r.path, r.body)
	if err != nil {
		return reply{}, err
	}
	req.ContentLength = cmp.Or(r.size, req.ContentLength)
	req.Header = http.Header{"Authorization": {"Bearer " + s.key}, "Content-Type": {contentType}, "Accept": {"application/json, text/event-stream"}}
	maps.Copy(req.Header, r.header)
	response, err := via.Do(req)
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	field := func(name string) string { return cmp.Or(response.Header.Get(name), response.Trailer.Get(name)) }
	message, _ := url.PathUnescape(field("Grpc-Message"))
	return reply{cmp.Or(field("Grpc-Status"), response.Status[:3]), cmp.Or(message, string(text)), field("Retry-After")}, err
}

func text(parts ...string) io.Reader { return strings.NewReader(strings.Join(parts, "")) }

func frameHeader(size int) []byte { return binary.BigEndian.AppendUint32([]byte{0}, uint32(size)) }

func framed(message []byte) io.Reader {
	return io.MultiReader(bytes.NewReader(frameHeader(len(message))), bytes.NewReader(message))
}

func field(number protowire.Number, content []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), content)
}

// bomb is gzip that unpacks to start and then so many MiB of one letter.
func bomb(start string, mib int) []byte {
	pack := func(data []byte) []byte {
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, _ = w.Write(data)
		_ = w.Close()
		return packed.Bytes()
	}
	return append(pack([]byte(start)), bytes.Repeat(pack(bytes.Repeat([]byte("a"), 1<<20)), mib)...)
}

// stalled gives its start, and then nothing until it is closed.
func stalled(start []byte) io.ReadCloser {
	r, w := io.Pipe()
	go func() { _, _ = w.Write(start) }()
	return r
}

func get(ctx context.Context, address, key string) (string, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", err
	}
	req.Header.Set("Authorization", "Bearer "+key)
	response, err := http.DefaultClient.Do(req)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", errors.New(response.Status)
	}
	page, err := io.ReadAll(response.Body)
	return string(page), err
}
