package retrieval

import (
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/carryover-memory/carryover/retrieval/internal/flat"
	"github.com/carryover-memory/carryover/retrieval/internal/postings"
	"github.com/carryover-memory/carryover/retrieval/internal/vectors"
)

// imageVersion must go up when Index.copy changes, or what a field means. A change of the fields themselves shows in the layout.
const imageVersion = 1

var imageLayout = sync.OnceValue(func() uint64 {
	return xxhash.Sum64String(fmt.Sprint(imageVersion, flat.Layout(0, entry{}, passage{}), postings.Layout(), vectors.Layout()))
})

// WriteTo writes an image of the index, which ReadFrom loads many times faster than Put would
// build it. An image is a cache: another release, or another kind of processor, may refuse it.
func (ix *Index) WriteTo(w io.Writer) (int64, error) {
	if ix.narrow != nil {
		return 0, errors.New("an index for one query has no image")
	}
	s, layout := &flat.Stream{To: w}, imageLayout()
	flat.Value(s, &layout)
	ix.copy(s)
	return s.Bytes, s.Err
}

// ReadFrom replaces the index by an image, and reads no further than the image's end. The bytes must
// be those that WriteTo wrote, so keep a checksum with them. After an error the index is as it was.
func (ix *Index) ReadFrom(r io.Reader) (int64, error) {
	var (
		s      = &flat.Stream{From: r}
		layout uint64
		read   Index
	)
	if flat.Value(s, &layout); s.Err == nil && layout != imageLayout() {
		return s.Bytes, errors.New("the image of the index is from another release or kind of processor")
	}
	if read.copy(s); s.Err == nil {
		read.rebuildMaps()
		*ix = read
	}
	return s.Bytes, s.Err
}

func (ix *Index) copy(s *flat.Stream) {
	flat.Value(s, &ix.dropped)
	flat.Value(s, &ix.stringBytes)
	flat.Slice(s, &ix.entries)
	flat.Slice(s, &ix.passages)
	flat.Slice(s, &ix.conversations.values)
	flat.Each(s, &ix.speakers.values, s.String)
	flat.Each(s, &ix.speakerTerms, func(terms *[]uint32) { flat.Slice(s, terms) })
	flat.Each(s, &ix.factIDs, s.String)
	flat.Each(s, &ix.labels.values, func(l *labels) {
		s.String(&l.tags)
		s.String(&l.metadata)
	})
	ix.words.Copy(s)
	ix.vectors.Copy(s)
}

func (ix *Index) rebuildMaps() {
	ix.conversations.rebuild()
	ix.speakers.rebuild()
	ix.labels.rebuild()
	ix.turns, ix.facts = make(map[turnKey]int32, len(ix.entries)-len(ix.factIDs)), make(map[string]int32, len(ix.factIDs))
	ix.laterParts = map[partKey]int32{}
	for id := range ix.entries {
		switch e := &ix.entries[id]; {
		case e.parts == 0:
		case e.isFact:
			ix.facts[ix.factIDs[e.owner]] = int32(id)
		default:
			ix.turns[turnKey{ix.conversations.values[e.owner], e.seq}] = int32(id)
		}
	}
	for n, p := range ix.passages {
		if p.part > 0 && p.entry != none {
			ix.laterParts[partKey{p.entry, p.part}] = int32(n)
		}
	}
}
