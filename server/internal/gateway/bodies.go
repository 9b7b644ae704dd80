package gateway

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc/status"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/server/internal/intercept"
)

// maxDiscardedBytes is how much of a refused body is read and dropped. Most clients read no reply until they have sent it all.
const maxDiscardedBytes = 4 * memory.MaxRequestBytes

// BodyGate finds room for a body that is not small, or gives a status. keep gives back all but the room for a smaller size.
type BodyGate func(ctx context.Context, secret string, size int64) (keep func(size int64), err error)

// Guard lets next read a body only once there is room for it, and gives up on peers that send or read too slowly.
func Guard(gate BodyGate, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		control := http.NewResponseController(w)
		w = pacedWriter{w, control}
		if r.ContentLength == 0 {
			next.ServeHTTP(w, r)
			return
		}
		body := &pacedReader{body: r.Body, control: control}
		body.nextPiece()
		start, keep, err := admitBody(gate, r, body)
		body.nextPiece()
		if err != nil {
			refuse(w, err)
			if !errors.Is(body.err, intercept.ErrSlowSender) {
				_, _ = io.CopyN(io.Discard, body, maxDiscardedBytes)
			}
			return
		}
		defer keep(0)
		body.ended = keep // which matters if it declared no size
		admitted := *r
		admitted.Body = http.MaxBytesReader(w, io.NopCloser(io.MultiReader(bytes.NewReader(start), body)), memory.MaxRequestBytes)
		next.ServeHTTP(w, &admitted)
	})
}

// admitBody has to read the start of a body that declares no size. Unless that is all of it, it may be as large as any.
func admitBody(gate BodyGate, r *http.Request, body *pacedReader) (start []byte, keep func(int64), err error) {
	if encoding := r.Header.Get("Content-Encoding"); encoding != "" && !strings.EqualFold(encoding, "identity") {
		return nil, nil, intercept.Refusal(intercept.ErrCompressed)
	}
	size := r.ContentLength
	if size < 0 {
		if start, err = io.ReadAll(io.LimitReader(body, intercept.SmallRequestBytes+1)); err != nil {
			return nil, nil, intercept.Refusal(err)
		}
		if size = int64(len(start)); size > intercept.SmallRequestBytes {
			size = memory.MaxRequestBytes
		}
	}
	if err := intercept.CheckRequestSize(size); err != nil {
		return nil, nil, intercept.Refusal(err)
	}
	if size <= intercept.SmallRequestBytes {
		return start, func(int64) {}, nil
	}
	_ = body.control.SetReadDeadline(time.Time{}) // its wait for room is not held against it
	keep, err = gate(r.Context(), bearer(r), size)
	return start, keep, err
}

func bearer(r *http.Request) (secret string) {
	if scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "bearer") {
		return secret
	}
	return ""
}

// refuse sends a whole reply at once, though the request may still be arriving.
func refuse(w http.ResponseWriter, err error) {
	refusal := status.Convert(err)
	reply, _ := newStrictJSON().Marshal(refusal.Proto()) // its details are of known types
	control := http.NewResponseController(w)
	_ = control.EnableFullDuplex()
	setRetryAfter(w, refusal)
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(reply)))
	w.Header().Set("Connection", "close")
	w.WriteHeader(runtime.HTTPStatusFromCode(refusal.Code()))
	_, _ = w.Write(reply)
	_ = control.Flush()
}

// pacedReader gives a sender a while for each piece of a body.
type pacedReader struct {
	body    io.Reader
	control *http.ResponseController
	left    int // of this piece
	size    int64
	err     error
	ended   func(size int64) // may be nil
}

func (p *pacedReader) nextPiece() {
	if p.err == nil { // past the end of the body, a deadline would cancel the call
		p.left = intercept.PieceBytes
		_ = p.control.SetReadDeadline(time.Now().Add(intercept.PieceTime))
	}
}

func (p *pacedReader) Read(into []byte) (n int, err error) {
	if p.err != nil {
		return 0, p.err
	}
	if n, p.err = p.body.Read(into); errors.Is(p.err, os.ErrDeadlineExceeded) {
		p.err = intercept.ErrSlowSender
	}
	if p.size += int64(n); errors.Is(p.err, io.EOF) && p.ended != nil {
		p.ended(p.size)
	}
	if p.left -= n; p.left <= 0 {
		p.nextPiece()
	}
	return n, p.err
}
