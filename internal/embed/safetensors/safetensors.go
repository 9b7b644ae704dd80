// Package safetensors reads tensors from a file in the safetensors format: the
// length of a JSON header, the header, and then the values, little-endian.
package safetensors

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
)

const (
	lengthBytes    = 8
	maxHeaderBytes = 16 << 20
)

// A File is a parsed header. It reads values only when asked to.
type File struct {
	data    *io.SectionReader
	entries map[string]entry
}

type entry struct {
	Type    string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`
}

// Parse reads the header of a file of the given size, and checks that the file
// holds all that the header promises.
func Parse(r io.ReaderAt, size int64) (*File, error) {
	header, err := readHeader(r, size)
	if err != nil {
		return nil, err
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(header, &fields); err != nil {
		return nil, fmt.Errorf("not a safetensors file: %w", err)
	}
	delete(fields, "__metadata__")

	start := lengthBytes + int64(len(header))
	f := &File{data: io.NewSectionReader(r, start, size-start), entries: map[string]entry{}}
	for name, field := range fields {
		var e entry
		if err := json.Unmarshal(field, &e); err != nil || e.Offsets[0] < 0 || e.Offsets[1] < e.Offsets[0] {
			return nil, fmt.Errorf("not a safetensors file: the entry for %q is malformed", name)
		}
		if e.Offsets[1] > f.data.Size() {
			return nil, fmt.Errorf("the file is cut short: tensor %q ends beyond its %d bytes", name, size)
		}
		f.entries[name] = e
	}
	return f, nil
}

func readHeader(r io.ReaderAt, size int64) ([]byte, error) {
	if size < lengthBytes {
		return nil, fmt.Errorf("the file is cut short: it has only %d bytes", size)
	}
	var prefix [lengthBytes]byte
	if _, err := r.ReadAt(prefix[:], 0); err != nil {
		return nil, err
	}
	length := binary.LittleEndian.Uint64(prefix[:])
	switch {
	case string(prefix[:]) == "version ":
		return nil, errors.New("not a safetensors file but a Git LFS pointer: run `git lfs pull` in its folder")
	case length > maxHeaderBytes:
		return nil, errors.New("not a safetensors file")
	case int64(length) > size-lengthBytes:
		return nil, errors.New("the file is cut short inside its header")
	}
	header := make([]byte, length)
	_, err := r.ReadAt(header, lengthBytes)
	return header, err
}

// Has reports whether the file has a tensor of that name.
func (f *File) Has(name string) bool {
	_, ok := f.entries[name]
	return ok
}

// Tensor finds a floating-point tensor, and checks that it has the given shape.
func (f *File) Tensor(name string, shape ...int) (Tensor, error) {
	e, ok := f.entries[name]
	if !ok {
		return Tensor{}, fmt.Errorf("tensor %q is missing", name)
	}
	if !slices.Equal(e.Shape, shape) {
		return Tensor{}, fmt.Errorf("tensor %q has the shape %v, not %v", name, e.Shape, shape)
	}
	format, ok := formats[e.Type]
	if !ok {
		return Tensor{}, fmt.Errorf("tensor %q holds %q; only F32, F16 and BF16 are supported", name, e.Type)
	}
	size := e.Offsets[1] - e.Offsets[0]
	if !fills(shape, format.bytes, size) {
		return Tensor{}, fmt.Errorf("tensor %q has %d bytes, which do not match its shape %v", name, size, shape)
	}
	return Tensor{name: name, format: format, data: io.NewSectionReader(f.data, e.Offsets[0], size)}, nil
}

// fills divides rather than multiplies, so that no shape can overflow.
func fills(shape []int, valueBytes int, size int64) bool {
	for _, n := range shape {
		if n <= 0 || size%int64(n) != 0 {
			return false
		}
		size /= int64(n)
	}
	return size == int64(valueBytes)
}
