package vectors

import (
	"fmt"

	"github.com/carryover-memory/carryover/retrieval/internal/flat"
)

// Layout is that of what Copy copies.
func Layout() string { return fmt.Sprint(lanes, chunkRows) }

// Copy writes the table, or reads into an empty one.
func (t *Table) Copy(s *flat.Stream) {
	var block []byte
	if flat.Value(s, &t.bytes); s.Reading() && s.Err == nil {
		block = flat.Make[byte](t.bytes)
	}
	flat.Each(s, &t.matrices, func(m *matrix) {
		flat.Value(s, &m.width)
		flat.Each(s, &m.chunks, func(c *chunk) {
			flat.Value(s, &c.scales)
			s.Carve(&c.levels, &block)
		})
	})
}
