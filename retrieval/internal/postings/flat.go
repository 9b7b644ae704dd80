package postings

import (
	"fmt"

	"github.com/carryover-memory/carryover/retrieval/internal/flat"
)

// Layout is that of what Copy copies.
func Layout() string { return fmt.Sprint(countBits, flat.Layout(posting(0), page{})) }

// Copy writes the index, or reads into an empty one.
func (ix *Index) Copy(s *flat.Stream) {
	flat.Value(s, &ix.docs)
	flat.Value(s, &ix.sealedBytes)
	flat.Each(s, &ix.sealed, func(b *block) {
		flat.Slice(s, &b.terms)
		flat.Slice(s, &b.starts)
		flat.Slice(s, &b.postings)
	})
	flat.Each(s, &ix.open, func(p **page) {
		if s.Reading() {
			*p = new(page)
		}
		flat.Value(s, *p)
	})
}
