package bert

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/edsrzf/mmap-go"

	"github.com/carryover-memory/carryover/internal/embed/kernel"
)

const valueBytes = 4

// An arena holds weights outside the Go heap. The collector lets garbage grow in
// proportion to the live heap, so weights kept there would cost twice their size.
type arena struct{ regions []mmap.MMap }

func (a *arena) alloc(values int) ([]float32, error) {
	region, err := mmap.MapRegion(nil, values*valueBytes, mmap.COPY, mmap.ANON, 0)
	if err != nil {
		return nil, fmt.Errorf("allocate memory for the weights: %w", err)
	}
	a.regions = append(a.regions, region)
	return unsafe.Slice((*float32)(unsafe.Pointer(&region[0])), values), nil
}

func (a *arena) free() (err error) {
	for _, region := range a.regions {
		err = errors.Join(err, region.Unmap())
	}
	a.regions = nil
	return err
}

const queriesAtOnce = 24

// scratch is the working memory of one pass. Each matrix has a row for each token.
type scratch struct {
	buffer []float32

	states, update    kernel.Matrix
	query, key, value kernel.Matrix
	expanded          kernel.Matrix // shares its memory with the three above
	headKeys, scores  []float32
}

func (m *Model) takeScratch(tokens int) *scratch {
	s, ok := m.scratch.Get().(*scratch)
	if !ok {
		s = new(scratch)
	}
	c, padded := m.config, kernel.Pad(tokens)
	width := c.Hidden / c.Heads
	if size := padded * (2*c.Hidden + width + queriesAtOnce + max(3*c.Hidden, c.Intermediate)); len(s.buffer) < size {
		s.buffer = make([]float32, size)
	}
	rest := s.buffer
	next := func(rows, cols int) kernel.Matrix {
		matrix := kernel.Dense(rest, rows, cols)
		rest = rest[rows*cols:]
		return matrix
	}
	s.states, s.update = next(tokens, c.Hidden), next(tokens, c.Hidden)
	s.headKeys, s.scores = next(width, padded).Data, next(queriesAtOnce, padded).Data
	s.expanded = kernel.Dense(rest, tokens, c.Intermediate)
	s.query, s.key, s.value = next(tokens, c.Hidden), next(tokens, c.Hidden), next(tokens, c.Hidden)
	return s
}
