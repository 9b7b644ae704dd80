// Package postings is an inverted index that is cheap to build and small to hold.
//
// Documents are numbered as they are added, and grouped in blocks. Adding only
// appends to the open block, which a search scans. A full block is sorted by
// term once, and searched by bisection. There is no map and no slice per term.
package postings

import (
	"iter"
	"slices"
	"unsafe"
)

// A posting packs a document's number within its block above the term's count.
type posting uint16

const (
	countBits = 6
	maxCount  = 1<<countBits - 1
	blockDocs = 1 << (16 - countBits)
)

func (p posting) doc() int   { return int(p >> countBits) }
func (p posting) count() int { return int(p & maxCount) }

// Index maps terms to the documents that hold them. The zero value is empty.
type Index struct {
	docs        int
	sealed      []block
	sealedBytes int
	open        []*page // the open block, in order of arrival
}

// page is a fixed share of the open block, which so grows with no copying and
// little slack.
type page struct {
	size     int
	terms    [pagePostings]uint32
	postings [pagePostings]posting
}

const pagePostings = 254 // makes a page fill one of the allocator's size classes

// block lists the postings of terms[i] at postings[starts[i]:starts[i+1]].
type block struct {
	terms    []uint32
	starts   []uint32
	postings []posting
}

// Bytes returns the memory that the index holds.
func (ix *Index) Bytes() int { return ix.sealedBytes + len(ix.open)*int(unsafe.Sizeof(page{})) }

// Add notes that the current document holds a term count times.
func (ix *Index) Add(term uint32, count int) {
	if len(ix.open) == 0 || ix.open[len(ix.open)-1].size == pagePostings {
		ix.open = append(ix.open, new(page))
	}
	p := ix.open[len(ix.open)-1]
	p.terms[p.size], p.postings[p.size] = term, posting(ix.docs%blockDocs<<countBits|min(count, maxCount))
	p.size++
}

// EndDocument moves on to the next document. The first is number 0.
func (ix *Index) EndDocument() {
	if ix.docs++; ix.docs%blockDocs == 0 {
		ix.seal()
	}
}

func (ix *Index) seal() {
	terms, postings := make([]uint32, 0, len(ix.open)*pagePostings), make([]posting, 0, len(ix.open)*pagePostings)
	for _, p := range ix.open {
		terms, postings = append(terms, p.terms[:p.size]...), append(postings, p.postings[:p.size]...)
	}
	terms, postings = sortByTerm(terms, postings)

	distinct := 0
	for i, term := range terms {
		if i == 0 || term != terms[i-1] {
			distinct++
		}
	}
	b := block{make([]uint32, 0, distinct), make([]uint32, 0, distinct+1), postings}
	for i, term := range terms {
		if i == 0 || term != terms[i-1] {
			b.terms, b.starts = append(b.terms, term), append(b.starts, uint32(i))
		}
	}
	b.starts = append(b.starts, uint32(len(terms)))

	ix.sealed, ix.open = append(ix.sealed, b), nil
	ix.sealedBytes += 4*cap(b.terms) + 4*cap(b.starts) + 2*cap(b.postings)
}

// sortByTerm is a stable radix sort. It uses its arguments as working space.
func sortByTerm(terms []uint32, postings []posting) ([]uint32, []posting) {
	const digitBits, digits = 11, 1 << 11
	toTerms, toPostings := make([]uint32, len(terms)), make([]posting, len(terms))
	for shift := 0; shift < 32; shift += digitBits {
		var next [digits]uint32
		for _, term := range terms {
			next[term>>shift%digits]++
		}
		var total uint32
		for digit, n := range &next {
			next[digit] = total
			total += n
		}
		for i, term := range terms {
			at := &next[term>>shift%digits]
			toTerms[*at], toPostings[*at] = term, postings[i]
			*at++
		}
		terms, toTerms, postings, toPostings = toTerms, terms, toPostings, postings
	}
	return terms, postings
}

// Match is an occurrence of one of the terms looked for.
type Match struct {
	Term  int // its position among those terms
	Doc   int
	Count int
}

// Find yields the occurrences of the terms, which must be distinct and in
// ascending order. A document's matches come in that order too, provided that
// its terms were added in it.
func (ix *Index) Find(terms []uint32) iter.Seq[Match] {
	return func(yield func(Match) bool) {
		for n, b := range ix.sealed {
			for t, term := range terms {
				for _, p := range b.find(term) {
					if !yield(Match{t, n*blockDocs + p.doc(), p.count()}) {
						return
					}
				}
			}
		}
		ix.findOpen(terms, yield)
	}
}

func (ix *Index) findOpen(terms []uint32, yield func(Match) bool) {
	var wanted [1 << 12]bool // terms are hashes, so their low bits rule out most
	for _, term := range terms {
		wanted[term%uint32(len(wanted))] = true
	}
	for _, page := range ix.open {
		for i, term := range page.terms[:page.size] {
			if !wanted[term%uint32(len(wanted))] {
				continue
			}
			t, ok := slices.BinarySearch(terms, term)
			if p := page.postings[i]; ok && !yield(Match{t, len(ix.sealed)*blockDocs + p.doc(), p.count()}) {
				return
			}
		}
	}
}

func (b block) find(term uint32) []posting {
	if i, ok := slices.BinarySearch(b.terms, term); ok {
		return b.postings[b.starts[i]:b.starts[i+1]]
	}
	return nil
}

// Filter returns an index of the documents that keep accepts, numbered afresh in
// the same order.
func (ix *Index) Filter(keep func(doc int) bool) Index {
	type entry struct {
		term  uint32
		count int
	}
	var (
		out  Index
		docs = make([][]entry, min(ix.docs, blockDocs))
	)
	note := func(term uint32, p posting) { docs[p.doc()] = append(docs[p.doc()], entry{term, p.count()}) }
	flush := func(first int) {
		for i := range min(ix.docs-first, blockDocs) {
			if keep(first + i) {
				for _, e := range docs[i] {
					out.Add(e.term, e.count)
				}
				out.EndDocument()
			}
			docs[i] = docs[i][:0]
		}
	}
	for n, b := range ix.sealed {
		for i, term := range b.terms {
			for _, p := range b.postings[b.starts[i]:b.starts[i+1]] {
				note(term, p)
			}
		}
		flush(n * blockDocs)
	}
	for _, page := range ix.open {
		for i, term := range page.terms[:page.size] {
			note(term, page.postings[i])
		}
	}
	flush(len(ix.sealed) * blockDocs)
	return out
}
