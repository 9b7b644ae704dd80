package checkpoint

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"slices"
)

// Stored values depend on headBytes. The others decide only how much is shared.
const (
	headBytes    = 16
	minCutBytes  = 4 << 10
	minChunk     = 2 << 10 // PostgreSQL compresses no smaller row
	maxChunk     = 16 << 10
	boundaryBits = 10 // past minChunk, one position in 1,024 ends a chunk
)

// Chunk is a stretch of a value, which a thread stores once however many values hold it.
type Chunk struct {
	Hash string
	Data []byte
}

// Cut splits a value into chunks and what is left at its ends. The bytes themselves decide where chunks end,
// so a value that grows or is edited keeps most of them, and yet no version depends on another.
// The ends are not worth sharing: a list keeps its length at one, and grows at the other.
func Cut(data []byte) (ends []byte, chunks []Chunk) {
	if len(data) < minCutBytes {
		return data, nil
	}
	rest := data[headBytes:]
	for size := firstChunk(rest); size > 0; size = firstChunk(rest) {
		sum := sha256.Sum256(rest[:size])
		chunks = append(chunks, Chunk{Hash: base64.RawStdEncoding.EncodeToString(sum[:]), Data: rest[:size]})
		rest = rest[size:]
	}
	return slices.Concat(data[:headBytes], rest), chunks
}

// Join undoes Cut.
func Join(ends []byte, chunks [][]byte) []byte {
	if len(chunks) == 0 {
		return ends
	}
	return slices.Concat(slices.Concat([][]byte{ends[:headBytes]}, chunks, [][]byte{ends[headBytes:]})...)
}

// gear gives each byte a fixed, random-looking number for the rolling hash.
var gear = func() (table [256]uint64) {
	for i := range table {
		sum := sha256.Sum256([]byte{byte(i)})
		table[i] = binary.LittleEndian.Uint64(sum[:])
	}
	return table
}()

// firstChunk returns the size of the chunk that data starts with, or 0 if data ends before it does.
func firstChunk(data []byte) int {
	const window = 64 // each byte is shifted out of the hash after so many more
	var hash uint64
	for i := minChunk - window; i < len(data); i++ {
		hash = hash<<1 + gear[data[i]]
		if size := i + 1; size == maxChunk || (size >= minChunk && hash>>(64-boundaryBits) == 0) {
			return size
		}
	}
	return 0
}

// Runs lists a value's chunks by number, as the first and last of each run. Chunks are
// numbered as they come, so the list stays short for a value that only grows.
type Runs [][2]int64

// Add appends a number.
func (r Runs) Add(number int64) Runs {
	if last := len(r) - 1; last >= 0 && r[last][1]+1 == number {
		r[last][1] = number
		return r
	}
	return append(r, [2]int64{number, number})
}

// All yields the numbers in order.
func (r Runs) All(yield func(int64) bool) {
	for _, run := range r {
		for number := run[0]; number <= run[1]; number++ {
			if !yield(number) {
				return
			}
		}
	}
}
