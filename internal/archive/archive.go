// Package archive reads and writes the format that docs/archives.md describes. The format is
// permanent: a field may be added, and none may change its name or its meaning.
package archive

import (
	"fmt"
	"hash/crc32"
	"time"

	"github.com/carryover-memory/carryover/memory"
)

// Version is the newest version of the format, and the one that is written.
const Version = 1

const (
	formatName  = "carryover-archive"
	headerType  = "header"
	trailerType = "trailer"

	// maxLineBytes fits the largest value that can be stored, with every byte escaped.
	maxLineBytes = 7 * memory.MaxPayloadBytes
)

// Selection says what an archive was asked to hold. Its zero value is the whole tenant.
type Selection struct {
	User   string `json:"user,omitzero"`
	Space  string `json:"space,omitzero"`
	Ledger bool   `json:"ledger,omitzero"`
}

// Header is an archive's first line.
type Header struct {
	ID        string    `json:"id"`
	CreatedAt time.Time `json:"created_at"` // before anything was read
	Tenant    string    `json:"tenant"`
	Selection Selection `json:"selection"`
	Model     string    `json:"model,omitzero"`
}

type headerLine struct {
	Type    string `json:"type"`
	Format  string `json:"format"`
	Version int    `json:"version"`
	Header
}

// Counts is how many records there are of each type.
type Counts map[string]int64

type trailerLine struct {
	Type    string `json:"type"`
	Records Counts `json:"records"`
	SHA256  string `json:"sha256"` // of all the lines before
}

// Record is a line between the header and the trailer.
type Record struct {
	Kind   *Kind
	Values map[string]any // by column, as the database holds them
	Line   int            // where it was read, from 1
	Size   int            // the bytes of that line
}

// Text returns a column's text.
func (r Record) Text(column string) string { return valueOf[string](r, column) }

// Int returns a column's integer.
func (r Record) Int(column string) int64 { return valueOf[int64](r, column) }

// Bytes returns a column's bytes.
func (r Record) Bytes(column string) []byte { return valueOf[[]byte](r, column) }

// Floats returns a column's full vector.
func (r Record) Floats(column string) []float32 { return valueOf[[]float32](r, column) }

// Time returns a column's time, which is zero if it has none.
func (r Record) Time(column string) time.Time {
	if micros, ok := r.Values[column].(int64); ok {
		return time.UnixMicro(micros).UTC()
	}
	return time.Time{}
}

func valueOf[T any](r Record, column string) T {
	value, _ := r.Values[column].(T)
	return value
}

// Refuse returns the error for an archive with a fault in one line. The cause must not quote a value, which may be content.
func Refuse(line int, cause string, args ...any) error {
	return &memory.Error{
		Class: memory.ErrInvalid, Reason: "INVALID_ARCHIVE", Details: map[string]string{"line": fmt.Sprint(line)},
		Message: fmt.Sprintf("line %d of the archive: %s", line, fmt.Sprintf(cause, args...)),
	}
}

// sealBytes is the length of a seal.
const sealBytes = len(`,"crc":"00000000"}` + "\n")

// seal ends a line that begins with body. The line's own checksum lets damage be found where it is, before any of it is stored.
func seal(body []byte) string { return fmt.Sprintf(`,"crc":"%08x"}`+"\n", crc32.ChecksumIEEE(body)) }
