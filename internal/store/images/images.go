// Package images stores images of resident indexes. They are a cache: whatever is wrong with one, it can be done without.
package images

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"iter"

	"github.com/carryover-memory/carryover/internal/store"
)

var (
	errDamaged = errors.New("a piece of the image is missing or damaged")
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
)

// Image describes a complete image.
type Image struct {
	ID       int64  `json:"-"`
	Model    string `json:"model"`
	Revision int64  `json:"revision"` // the scope's, when it was taken
	Passages int64  `json:"passages"`
	Bytes    int64  `json:"bytes"` // of the index, once loaded
}

func checksum(data []byte) int64 { return int64(crc32.Checksum(data, castagnoli)) }

// Drop deletes a scope's images, complete or not, and reports whether it had any.
func Drop(ctx context.Context, tx store.Tx, scope store.ScopeID) (bool, error) {
	dropped, err := tx.Affect(ctx, "DELETE FROM index_images WHERE scope_id = ?", scope)
	return dropped > 0, err
}

// Latest returns a scope's newest complete image, if that has the model's vectors, or else the zero Image.
func Latest(ctx context.Context, tx store.Tx, scope store.ScopeID, model string) (Image, error) {
	var (
		image Image
		sum   int64
		head  []byte
	)
	found, err := tx.Row(ctx, []any{&image.ID, &sum, &head}, "SELECT id, checksum, data FROM index_images WHERE scope_id = ? AND piece = 0 ORDER BY id DESC LIMIT 1", scope)
	if usable := found && sum == checksum(head) && json.Unmarshal(head, &image) == nil && image.Model == model; !usable {
		return Image{}, err
	}
	return image, err
}

// Read gives fn an image's pieces as one stream, and reports whether fn took it. An error is the database's.
func Read(ctx context.Context, tx store.Tx, scope store.ScopeID, id int64, fn func(io.Reader) error) (taken bool, err error) {
	next, stop := iter.Pull(func(yield func([]byte) bool) {
		var (
			piece, last int
			sum         int64
			data        sql.RawBytes
		)
		err = tx.Scan(ctx, []any{&piece, &sum, &data}, func() error {
			if last++; piece != last || sum != checksum(data) || !yield(data) {
				return store.ErrStop
			}
			return nil
		}, "SELECT piece, checksum, data FROM index_images WHERE scope_id = ? AND id = ? AND piece > 0 ORDER BY piece", scope, id)
	})
	func() {
		defer stop() // which ends the query, and so sets err
		taken = fn(&pieces{next: next}) == nil
	}()
	return taken && err == nil, err
}

type pieces struct {
	next   func() ([]byte, bool)
	unread []byte
}

func (p *pieces) Read(into []byte) (int, error) {
	if len(p.unread) == 0 {
		var more bool
		if p.unread, more = p.next(); !more {
			return 0, errDamaged
		}
	}
	n := copy(into, p.unread)
	p.unread = p.unread[n:]
	return n, nil
}
