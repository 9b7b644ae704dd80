package retrieval

import (
	"math"
	"strings"
	"time"
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/retrieval/internal/analyze"
	"github.com/carryover-memory/carryover/retrieval/internal/dates"
	"github.com/carryover-memory/carryover/retrieval/internal/postings"
	"github.com/carryover-memory/carryover/retrieval/internal/vectors"
)

// Ref names a turn by its conversation and sequence, or a fact by its id.
type Ref struct {
	Conversation, Seq int64 // Conversation is a number within the scope
	Fact              string
}

// Record is one passage of a turn, or a fact. The parts of a turn must agree in
// Role, Speaker, Time, ExpiresAt and Importance: the last one put speaks for all.
type Record struct {
	Ref             Ref
	Part            int
	Span            memory.Span
	Role            memory.Role // empty for a fact
	Speaker         string      // a fact's subject
	Time, ExpiresAt time.Time   // a zero ExpiresAt is never
	Importance      float64
	Terms, Vector   []byte // from Split or Terms, and from Quantize; Vector is nil until embedded
}

// Index holds one tier of one scope in memory. The zero value is ready. Search
// and Bytes may run concurrently; Put and Remove must exclude every other call.
type Index struct {
	entries  []entry
	passages []passage // numbered alike in words and vectors
	words    postings.Index
	vectors  vectors.Table

	turns         map[turnKey]int32 // to entries
	facts         map[string]int32
	conversations numbering[int64]
	speakers      numbering[string]
	speakerTerms  [][]uint32
	factIDs       numbering[string]

	dropped     int // passages that await compaction
	stringBytes int
}

// none stands for no entry or passage.
const none = -1

// entry is a turn or a fact. It holds no pointers, so that the garbage collector
// need not read the index.
type entry struct {
	seq           int64
	time, expires int64 // in Unix microseconds
	importance    float64
	fingerprint   uint64
	day           dates.Day
	owner         int32 // the number of a turn's conversation, or of a fact's id
	speaker       int32
	before, after int32 // the adjacent turns
	passage       int32 // the head of its list of passages; none once removed
	lastPart      int32 // the highest part so far
	isFact        bool
	byUser        bool
}

type passage struct {
	checksum   uint64 // of its Terms
	entry      int32  // none once dropped
	next       int32  // the entry's next passage
	part       int32
	start, end int32
	length     uint16 // in terms
	traits     analyze.Traits
}

type turnKey struct{ conversation, seq int64 }

// Put adds a record, or replaces the one with the same Ref and Part. Records may
// come in any order. Put keeps none of the record's slices.
func (ix *Index) Put(r Record) {
	id := ix.putEntry(r)
	e := &ix.entries[id]
	checksum := xxhash.Sum64(r.Terms)

	link := ix.linkTo(e, int32(r.Part))
	if link != nil && ix.passages[*link].checksum != checksum {
		ix.dropPassage(link)
		link = nil
	}
	if link == nil {
		ix.addPassage(id, int32(r.Part), r.Terms, checksum)
		link = &e.passage
	}
	p := &ix.passages[*link]
	p.start, p.end = int32(r.Span.Start), int32(r.Span.End)
	ix.vectors.Set(int(*link), r.Vector)
	ix.compactIfSparse()
}

// Remove takes out every part of a turn or a fact, if the index has it.
func (ix *Index) Remove(ref Ref) {
	id := ix.find(ref)
	if id == none {
		return
	}
	e := &ix.entries[id]
	for e.passage != none {
		ix.dropPassage(&e.passage)
	}
	if e.before != none {
		ix.entries[e.before].after = none
	}
	if e.after != none {
		ix.entries[e.after].before = none
	}
	if e.isFact {
		delete(ix.facts, ref.Fact)
	} else {
		delete(ix.turns, turnKey{ref.Conversation, ref.Seq})
	}
	ix.compactIfSparse()
}

// Bytes estimates the memory that the index holds, in constant time.
func (ix *Index) Bytes() int {
	const mapEntry, numbered = 44, 56 // with the slack that a map typically has
	return int(unsafe.Sizeof(*ix)) + ix.stringBytes + ix.words.Bytes() + ix.vectors.Bytes() +
		cap(ix.entries)*int(unsafe.Sizeof(entry{})) + cap(ix.passages)*int(unsafe.Sizeof(passage{})) +
		len(ix.entries)*mapEntry +
		(len(ix.conversations.values)+2*len(ix.speakers.values)+len(ix.factIDs.values))*numbered
}

func (ix *Index) find(ref Ref) int32 {
	var (
		id int32
		ok bool
	)
	if ref.Fact != "" {
		id, ok = ix.facts[ref.Fact]
	} else {
		id, ok = ix.turns[turnKey{ref.Conversation, ref.Seq}]
	}
	if !ok {
		return none
	}
	return id
}

func (ix *Index) refOf(e *entry) Ref {
	if e.isFact {
		return Ref{Fact: ix.factIDs.values[e.owner]}
	}
	return Ref{Conversation: ix.conversations.values[e.owner], Seq: e.seq}
}

func (ix *Index) putEntry(r Record) int32 {
	id := ix.find(r.Ref)
	if id == none {
		id = ix.addEntry(r.Ref)
	}
	e := &ix.entries[id]
	e.time, e.day, e.expires = r.Time.UnixMicro(), dates.DayOf(r.Time), math.MaxInt64
	if !r.ExpiresAt.IsZero() {
		e.expires = r.ExpiresAt.UnixMicro()
	}
	e.importance = unit(r.Importance)
	e.fingerprint = analyze.Terms(r.Terms).Fingerprint()
	e.speaker = ix.speakerNumber(r.Speaker)
	e.byUser = r.Role == memory.RoleUser
	return id
}

func (ix *Index) addEntry(ref Ref) int32 {
	if ix.turns == nil {
		ix.turns, ix.facts = map[turnKey]int32{}, map[string]int32{}
	}
	id := int32(len(ix.entries))
	e := entry{before: none, after: none, passage: none, lastPart: math.MinInt32}
	if ref.Fact != "" {
		factID := strings.Clone(ref.Fact)
		ix.stringBytes += len(factID)
		ix.facts[factID] = id
		e.isFact, e.owner = true, ix.factIDs.number(factID)
	} else {
		ix.turns[turnKey{ref.Conversation, ref.Seq}] = id
		e.seq, e.owner = ref.Seq, ix.conversations.number(ref.Conversation)
		if e.before = ix.find(Ref{Conversation: ref.Conversation, Seq: ref.Seq - 1}); e.before != none {
			ix.entries[e.before].after = id
		}
		if e.after = ix.find(Ref{Conversation: ref.Conversation, Seq: ref.Seq + 1}); e.after != none {
			ix.entries[e.after].before = id
		}
	}
	ix.entries = append(ix.entries, e)
	return id
}

func (ix *Index) speakerNumber(name string) int32 {
	if n, ok := ix.speakers.numbers[name]; ok {
		return n
	}
	ix.stringBytes += len(name)
	ix.speakerTerms = append(ix.speakerTerms, analyze.Query(name))
	return ix.speakers.number(strings.Clone(name))
}

// linkTo returns the field that holds the number of one part of e, or nil.
func (ix *Index) linkTo(e *entry, part int32) *int32 {
	if part > e.lastPart {
		return nil // parts that come in order need no walk
	}
	for link := &e.passage; *link != none; link = &ix.passages[*link].next {
		if ix.passages[*link].part == part {
			return link
		}
	}
	return nil
}

// addPassage puts a new passage at the head of an entry's list.
func (ix *Index) addPassage(id, part int32, terms analyze.Terms, checksum uint64) {
	length := 0
	for term, count := range terms.All() {
		ix.words.Add(term, count)
		length += count
	}
	ix.words.EndDocument()
	ix.appendPassage(id, passage{
		checksum: checksum, part: part, length: uint16(min(length, math.MaxUint16)), traits: terms.Traits(),
	})
}

func (ix *Index) appendPassage(id int32, p passage) {
	e := &ix.entries[id]
	p.entry, p.next = id, e.passage
	e.passage, e.lastPart = int32(len(ix.passages)), max(e.lastPart, p.part)
	ix.passages = append(ix.passages, p)
}

// dropPassage unlinks a passage. Its postings stay, unread, until compaction.
func (ix *Index) dropPassage(link *int32) {
	p := &ix.passages[*link]
	ix.vectors.Set(int(*link), nil)
	*link, p.entry = p.next, none
	ix.dropped++
}

// compactIfSparse rebuilds the index once a third of its passages are dropped,
// which costs a constant amount for each of them.
func (ix *Index) compactIfSparse() {
	if 3*ix.dropped < len(ix.passages) {
		return
	}
	old := *ix
	*ix = Index{words: old.words.Filter(func(n int) bool { return old.passages[n].entry != none })}
	for n, p := range old.passages {
		if p.entry == none {
			continue
		}
		from := &old.entries[p.entry]
		id := ix.find(old.refOf(from))
		if id == none {
			id = ix.addEntry(old.refOf(from))
			e := &ix.entries[id]
			e.time, e.day, e.expires = from.time, from.day, from.expires
			e.importance, e.fingerprint, e.byUser = from.importance, from.fingerprint, from.byUser
			e.speaker = ix.speakerNumber(old.speakers.values[from.speaker])
		}
		ix.vectors.CopyRow(len(ix.passages), &old.vectors, n)
		ix.appendPassage(id, p)
	}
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
