package retrieval

import (
	"math"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/retrieval/internal/analyze"
	"github.com/carryover-memory/carryover/retrieval/internal/dates"
)

// none stands for no entry or passage.
const none = -1

// entry is a turn or a fact. It holds no pointers, so that the garbage collector
// need not read the index.
type entry struct {
	attributes
	fingerprint     uint64 // of its whole text
	seq             int64
	owner           int32 // the number of a turn's conversation, or of a fact's id
	speaker, labels int32
	before, after   int32 // the adjacent turns
	firstPart       int32 // the passage that is its part 0
	parts           int32 // how many it has; zero once removed
	isFact          bool
}

// repeats reports whether two turns are the same words from the same speaker.
func (e *entry) repeats(other *entry) bool {
	return e.fingerprint == other.fingerprint && e.fingerprint != 0 && e.speaker == other.speaker && e.byUser == other.byUser && !e.isFact && !other.isFact
}

// attributes are the fields of an entry that refer to nothing else in the index.
type attributes struct {
	time, expires int64 // in Unix microseconds
	importance    float64
	day           dates.Day
	byUser        bool
}

type passage struct {
	checksum   uint64 // of its Terms
	entry      int32  // none once replaced
	part       int32
	start, end int32
	length     uint16 // in terms
	traits     analyze.Traits
}

type (
	turnKey struct{ conversation, seq int64 }
	partKey struct{ entry, part int32 }
)

func attributesOf(r Record) attributes {
	a := attributes{
		time:       r.Time.UnixMicro(),
		expires:    math.MaxInt64,
		importance: unit(r.Importance),
		day:        dates.DayOf(r.Time),
		byUser:     r.Role == memory.RoleUser,
	}
	if !r.ExpiresAt.IsZero() {
		a.expires = r.ExpiresAt.UnixMicro()
	}
	return a
}

// numbering gives values dense numbers, so that a search can keep a slice by them.
type numbering[T comparable] struct {
	values  []T
	numbers map[T]int32
}

func (n *numbering[T]) number(value T) int32 {
	number, ok := n.numbers[value]
	if !ok {
		if n.numbers == nil {
			n.numbers = map[T]int32{}
		}
		number = int32(len(n.values))
		n.numbers[value] = number
		n.values = append(n.values, value)
	}
	return number
}

func (n *numbering[T]) rebuild() {
	n.numbers = make(map[T]int32, len(n.values))
	for number, value := range n.values {
		n.numbers[value] = int32(number)
	}
}
