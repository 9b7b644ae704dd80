package retrieval

import (
	"math"
	"strings"
	"time"
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/retrieval/internal/analyze"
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
	Tags            []string // without NUL; those of part 0 count, as does its metadata
	Metadata        string
	Terms, Vector   []byte // from Split or Terms, and from Quantize; Vector is nil until embedded
}

// Index holds one tier of one scope in memory. The zero value is ready. Searches
// and Bytes may run concurrently; Put and Remove must exclude every other call.
type Index struct {
	entries  []entry
	passages []passage // numbered alike in words and vectors
	words    postings.Index
	vectors  vectors.Table
	narrow   *narrowing // nil unless it is from IndexFor

	turns         map[turnKey]int32 // to entries
	facts         map[string]int32  // to entries
	laterParts    map[partKey]int32 // to passages; an entry holds its own part 0
	conversations numbering[int64]
	speakers      numbering[string]
	speakerTerms  [][]uint32
	labels        numbering[labels]
	factIDs       []string

	dropped     int // passages that await compaction
	stringBytes int
}

// Put adds a record, or replaces the one with the same Ref and Part. Records may
// come in any order. Put keeps none of the record's slices.
func (ix *Index) Put(r Record) {
	id := ix.putEntry(r.Ref, r.Speaker, attributesOf(r))
	if e := &ix.entries[id]; r.Part == 0 {
		e.fingerprint, e.labels = analyze.Terms(r.Terms).Fingerprint(), ix.labelsNumber(labels{strings.Join(r.Tags, tagSeparator), r.Metadata})
	}
	n := ix.putPassage(partKey{id, int32(r.Part)}, r.Terms)
	ix.passages[n].start, ix.passages[n].end = int32(r.Span.Start), int32(r.Span.End)
	ix.setVector(int(n), r.Vector)
	ix.compactIfSparse()
}

// Remove takes out every part of a turn or a fact, if the index has it.
func (ix *Index) Remove(ref Ref) {
	id := ix.find(ref)
	if id == none {
		return
	}
	e := &ix.entries[id]
	if e.isFact {
		delete(ix.facts, ref.Fact)
	} else {
		delete(ix.turns, turnKey{ref.Conversation, ref.Seq})
	}
	ix.dropped += int(e.parts)
	e.parts = 0
	ix.compactIfSparse()
}

// Len counts the passages that can be found.
func (ix *Index) Len() int { return len(ix.passages) - ix.dropped }

// Bytes estimates the memory that the index holds, in constant time.
func (ix *Index) Bytes() int {
	// What one element takes, with the slack that maps and slices typically have.
	const perEntry, perLaterPart, perConversation, perSpeaker, perFactID, perLabels = 44, 24, 40, 100, 20, 100
	return int(unsafe.Sizeof(*ix)) + ix.stringBytes + ix.words.Bytes() + ix.vectors.Bytes() +
		cap(ix.entries)*int(unsafe.Sizeof(entry{})) + cap(ix.passages)*int(unsafe.Sizeof(passage{})) +
		len(ix.entries)*perEntry + len(ix.laterParts)*perLaterPart + len(ix.factIDs)*perFactID +
		len(ix.conversations.values)*perConversation + len(ix.speakers.values)*perSpeaker + len(ix.labels.values)*perLabels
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
		return Ref{Fact: ix.factIDs[e.owner]}
	}
	return Ref{Conversation: ix.conversations.values[e.owner], Seq: e.seq}
}

func (ix *Index) putEntry(ref Ref, speaker string, a attributes) int32 {
	id := ix.find(ref)
	if id == none {
		id = ix.addEntry(ref)
	}
	ix.entries[id].attributes, ix.entries[id].speaker = a, ix.speakerNumber(speaker)
	return id
}

func (ix *Index) addEntry(ref Ref) int32 {
	if ix.turns == nil {
		ix.turns, ix.facts, ix.laterParts = map[turnKey]int32{}, map[string]int32{}, map[partKey]int32{}
	}
	id := int32(len(ix.entries))
	e := entry{before: none, after: none, firstPart: none, labels: ix.labelsNumber(labels{})}
	if ref.Fact != "" {
		factID := strings.Clone(ref.Fact)
		ix.stringBytes += len(factID)
		ix.facts[factID] = id
		e.isFact, e.owner = true, int32(len(ix.factIDs))
		ix.factIDs = append(ix.factIDs, factID)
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

func (ix *Index) labelsNumber(l labels) int32 {
	if n, ok := ix.labels.numbers[l]; ok {
		return n
	}
	ix.stringBytes += len(l.tags) + len(l.metadata)
	return ix.labels.number(labels{strings.Clone(l.tags), strings.Clone(l.metadata)})
}

// putPassage returns the passage that is the given part, with the given terms.
// Postings cannot be edited, so a part whose terms changed gets a new one.
func (ix *Index) putPassage(key partKey, terms analyze.Terms) int32 {
	checksum := xxhash.Sum64(terms)
	if n := ix.findPassage(key); n != none {
		if ix.passages[n].checksum == checksum {
			return n
		}
		ix.passages[n].entry = none
		ix.entries[key.entry].parts--
		ix.dropped++
	}
	length := 0
	for term, count := range terms.All() {
		if length += count; ix.narrow.keeps(term) {
			ix.words.Add(term, count)
		}
	}
	ix.words.EndDocument()
	return ix.addPassage(passage{
		entry: key.entry, part: key.part,
		checksum: checksum, length: uint16(min(length, math.MaxUint16)), traits: terms.Traits(),
	})
}

func (ix *Index) findPassage(key partKey) int32 {
	if key.part == 0 {
		return ix.entries[key.entry].firstPart
	}
	if n, ok := ix.laterParts[key]; ok {
		return n
	}
	return none
}

func (ix *Index) addPassage(p passage) int32 {
	n, e := int32(len(ix.passages)), &ix.entries[p.entry]
	ix.passages = append(ix.passages, p)
	e.parts++
	if p.part == 0 {
		e.firstPart = n
	} else {
		ix.laterParts[partKey{p.entry, p.part}] = n
	}
	return n
}

// isLive reports whether passage n has been neither replaced nor removed.
func (ix *Index) isLive(n int) bool {
	id := ix.passages[n].entry
	return id != none && ix.entries[id].parts > 0
}

// compactIfSparse rebuilds the index once a third of its passages are dropped,
// which costs a constant amount for each of them.
func (ix *Index) compactIfSparse() {
	if 3*ix.dropped < len(ix.passages) || ix.narrow != nil {
		return
	}
	old := *ix
	*ix = Index{words: old.words.Filter(old.isLive)}
	for n, p := range old.passages {
		if old.isLive(n) {
			e := &old.entries[p.entry]
			p.entry = ix.putEntry(old.refOf(e), old.speakers.values[e.speaker], e.attributes)
			ix.entries[p.entry].fingerprint, ix.entries[p.entry].labels = e.fingerprint, ix.labelsNumber(old.labels.values[e.labels])
			ix.vectors.CopyRow(int(ix.addPassage(p)), &old.vectors, n)
		}
	}
}
