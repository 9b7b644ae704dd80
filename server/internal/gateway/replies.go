package gateway

import (
	"net/http"
	"slices"
	"time"

	"github.com/carryover-memory/carryover/server/internal/intercept"
)

// replyPieceTime is how long a reader may take over each piece of a reply.
const replyPieceTime = time.Minute

// pacedWriter gives up on a reader that has stalled, which would keep a reply in memory. It sets no limit on a quiet stream.
type pacedWriter struct {
	http.ResponseWriter
	control *http.ResponseController
}

func (p pacedWriter) Write(data []byte) (written int, err error) {
	for piece := range slices.Chunk(data, intercept.PieceBytes) {
		if err = p.promptly(func() error {
			n, err := p.ResponseWriter.Write(piece)
			written += n
			return err
		}); err != nil {
			break
		}
	}
	return written, err
}

func (p pacedWriter) FlushError() error { return p.promptly(p.control.Flush) }

func (p pacedWriter) Unwrap() http.ResponseWriter { return p.ResponseWriter }

func (p pacedWriter) promptly(write func() error) error {
	_ = p.control.SetWriteDeadline(time.Now().Add(replyPieceTime))
	err := write()
	if err == nil {
		_ = p.control.SetWriteDeadline(time.Time{})
	}
	return err
}
