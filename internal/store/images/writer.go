package images

import (
	"context"
	"encoding/json"

	"github.com/carryover-memory/carryover/internal/store"
)

// pieceBytes is small enough that SQLite reads each piece into the memory of the last.
const pieceBytes = 63 << 10

// Writer stores an image piece by piece. Nobody reads it until it is complete.
type Writer struct {
	put    func(piece int, data []byte) error
	buffer []byte
	pieces int
}

// NewWriter begins an image. transact must run a write as the scope's only writer.
func NewWriter(ctx context.Context, scope store.ScopeID, transact func(write func(store.Tx) error) error) *Writer {
	var id int64
	return &Writer{buffer: make([]byte, 0, pieceBytes), put: func(piece int, data []byte) error {
		return transact(func(tx store.Tx) error {
			switch piece {
			case 1:
				if _, err := tx.Row(ctx, []any{&id}, "SELECT COALESCE(MAX(id), 0) + 1 FROM index_images WHERE scope_id = ?", scope); err != nil {
					return err
				}
			case 0:
				if err := store.IndexImages.Delete(ctx, tx, scope, "AND id < ?", id); err != nil {
					return err
				}
			}
			return tx.Exec(ctx, "INSERT INTO index_images (scope_id, id, piece, checksum, data) VALUES (?, ?, ?, ?, ?)", scope, id, piece, checksum(data), data)
		})
	}}
}

func (w *Writer) Write(data []byte) (written int, err error) {
	for written < len(data) && err == nil {
		n := min(len(data)-written, pieceBytes-len(w.buffer))
		w.buffer, written = append(w.buffer, data[written:written+n]...), written+n
		if len(w.buffer) == pieceBytes {
			err = w.flush()
		}
	}
	return written, err
}

func (w *Writer) flush() error {
	piece := w.buffer
	w.buffer, w.pieces = w.buffer[:0], w.pieces+1
	return w.put(w.pieces, piece)
}

// Complete makes the image the scope's latest, and deletes those that were begun before it.
func (w *Writer) Complete(image Image) error {
	head, err := json.Marshal(image)
	if err == nil && len(w.buffer) > 0 {
		err = w.flush()
	}
	if err != nil {
		return err
	}
	return w.put(0, head)
}
