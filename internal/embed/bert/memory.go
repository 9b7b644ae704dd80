package bert

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/edsrzf/mmap-go"

	"github.com/carryover-memory/carryover/internal/embed/kernel"
)

const (
	valueBytes = 4
	hugePage   = 2 << 20
	// Of a region, only what is used takes memory.
	regionBytes = 16 * hugePage
)

// An arena holds weights outside the Go heap. The collector lets garbage grow in
// proportion to the live heap, so weights kept there would cost twice their size.
// It packs them into huge pages, because each pass reads them all.
type arena struct {
	regions []mmap.MMap
	unused  []byte // of the last region
}

func alloc[T float32 | uint32](a *arena, values int) ([]T, error) {
	size := values * valueBytes
	if size > len(a.unused) {
		region, err := mmap.MapRegion(nil, max(size, regionBytes)+hugePage, mmap.COPY, mmap.ANON, 0)
		if err != nil {
			return nil, fmt.Errorf("allocate memory for the weights: %w", err)
		}
		preferHugePages(region)
		a.regions, a.unused = append(a.regions, region), region[-uintptr(unsafe.Pointer(&region[0]))%hugePage:]
	}
	taken := unsafe.Slice((*T)(unsafe.Pointer(&a.unused[0])), values)
	a.unused = a.unused[size:]
	return taken, nil
}

func (a *arena) free() (err error) {
	for _, region := range a.regions {
		err = errors.Join(err, region.Unmap())
	}
	*a = arena{}
	return err
}

// scratch is the working memory of one pass.
type scratch struct {
	buffer []float32

	states, query, key, value kernel.Matrix // with a row for each token
	headKeys, scores          []float32
	change, expanded          []float32
	quantized                 kernel.Inputs
}

func (m *Model) takeScratch(tokens int) *scratch {
	s, ok := m.scratch.Get().(*scratch)
	if !ok {
		s = new(scratch)
	}
	c, padded := m.config, kernel.Pad(tokens)
	width, rows := c.Hidden/c.Heads, min(padded, rowsAtOnce)
	if size := padded*(4*c.Hidden+width+queriesAtOnce) + rows*(c.Hidden+c.Intermediate); len(s.buffer) < size {
		s.buffer = make([]float32, size)
	}
	rest := s.buffer
	next := func(rows, cols int) kernel.Matrix {
		matrix := kernel.Dense(rest, rows, cols)
		rest = rest[rows*cols:]
		return matrix
	}
	s.states, s.query = next(tokens, c.Hidden), next(tokens, c.Hidden)
	s.key, s.value = next(tokens, c.Hidden), next(tokens, c.Hidden)
	s.headKeys, s.scores = next(width, padded).Data, next(queriesAtOnce, padded).Data
	s.change, s.expanded = next(rows, c.Hidden).Data, next(rows, c.Intermediate).Data
	return s
}
