package safetensors

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"sync"
)

// A Tensor is a run of values in a file. It is safe for concurrent use.
type Tensor struct {
	name   string
	format format
	data   *io.SectionReader
}

type chunk [32 << 10]byte

var chunks = sync.Pool{New: func() any { return new(chunk) }}

// Read fills dst with the values that start at the given index, in row-major order.
func (t Tensor) Read(dst []float32, index int) error {
	buffer := chunks.Get().(*chunk)
	defer chunks.Put(buffer)
	for len(dst) > 0 {
		n := min(len(dst), len(buffer)/t.format.bytes)
		raw := buffer[:n*t.format.bytes]
		if got, err := t.data.ReadAt(raw, int64(index)*int64(t.format.bytes)); got < len(raw) {
			if errors.Is(err, io.EOF) {
				return fmt.Errorf("tensor %q is cut short", t.name)
			}
			return fmt.Errorf("read tensor %q: %w", t.name, err)
		}
		t.format.decode(dst[:n], raw)
		dst, index = dst[n:], index+n
	}
	return nil
}

type format struct {
	bytes  int
	decode func(dst []float32, raw []byte)
}

var formats = map[string]format{
	"F32": {4, func(dst []float32, raw []byte) {
		for i := range dst {
			dst[i] = math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i:]))
		}
	}},
	"BF16": {2, func(dst []float32, raw []byte) {
		for i := range dst {
			dst[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(raw[2*i:])) << 16)
		}
	}},
	"F16": {2, func(dst []float32, raw []byte) {
		for i := range dst {
			dst[i] = fromHalf(binary.LittleEndian.Uint16(raw[2*i:]))
		}
	}},
}

func fromHalf(half uint16) float32 {
	sign, rest := uint32(half&0x8000)<<16, uint32(half&0x7fff)<<13
	if half&0x7c00 == 0x7c00 { // infinity or NaN
		return math.Float32frombits(sign | 0x7f800000 | rest)
	}
	// The exponents' biases differ by 112; multiplying gets the subnormal numbers right too.
	return math.Float32frombits(sign|rest) * 0x1p112
}
