package archive

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"hash"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/carryover-memory/carryover/memory"
)

// Reader reads an archive and checks every line. What it has returned is not to be trusted until it has returned io.EOF.
type Reader struct {
	Header Header

	lines
	sum     hash.Hash
	counts  Counts
	place   int             // the last record's, among the Kinds
	lastID  int64           // of the scope being read
	lastSeq map[int64]int64 // of its conversations, by id; nil before the first scope
}

// NewReader reads the header.
func NewReader(in io.Reader) (*Reader, error) {
	r := &Reader{lines: lines{in: bufio.NewReaderSize(in, 64<<10)}, sum: sha256.New(), counts: Counts{}}
	const opening = `{"type":"` + headerType + `","format":"` + formatName + `"`
	start, err := r.in.Peek(len(opening))
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case len(start) == 0:
		return nil, Refuse(1, "the file is empty")
	case !strings.HasPrefix(opening, string(start)):
		return nil, Refuse(1, "it is not the header of a Carryover archive; for other files, use import")
	}
	object, err := r.next()
	if err != nil {
		return nil, err
	}
	r.sum.Write(r.line)
	var header headerLine
	err = unmarshalStrictly(object, &header)
	r.Header = header.Header
	switch {
	case header.Version > Version:
		return nil, r.refuse("it has version %d, and this release reads up to %d: run a newer release of Carryover", header.Version, Version)
	case err != nil || header.Version < 1 || header.CreatedAt.IsZero() || !isName(header.ID) || !isName(header.Tenant):
		return nil, r.refuse(`the header needs a "version", an "id", a "created_at" and a "tenant", and no unknown field`)
	}
	return r, nil
}

func isName(s string) bool {
	return s != "" && len(s) <= memory.MaxIDBytes && !strings.Contains(s, "\x00")
}

// Next returns the next record. It returns io.EOF once the trailer has vouched for them all.
func (r *Reader) Next() (Record, error) {
	object, err := r.next()
	if err != nil {
		return Record{}, err
	}
	var (
		fields   map[string]json.RawMessage
		typeName string
	)
	if err = json.Unmarshal(object, &fields); err != nil && strings.Contains(err.Error(), "exceeded max depth") {
		return Record{}, r.refuse("it is nested deeper than the limit of 10000 levels")
	}
	if err != nil || json.Unmarshal(fields["type"], &typeName) != nil {
		return Record{}, r.refuse(`it is not a JSON object with a "type"`)
	}
	if typeName == trailerType {
		return Record{}, cmp.Or(r.verify(object), io.EOF)
	}
	r.sum.Write(r.line)
	r.counts[typeName]++
	kind, err := r.advance(typeName)
	if err != nil {
		return Record{}, err
	}
	delete(fields, "type")
	record, err := kind.read(fields, r.lastID)
	if err != nil {
		return Record{}, r.refuse("%v", err)
	}
	switch kind {
	case Scope:
		r.lastID, r.lastSeq = record.Int("last_id"), map[int64]int64{}
	case Conversation:
		r.lastSeq[record.Int("id")] = record.Int("last_seq")
	case Event:
		if _, known := r.lastSeq[record.Int("origin")]; !known || record.Int("seq") > r.lastSeq[record.Int("conversation")] {
			return Record{}, r.refuse("none of the scope's conversations accounts for the event")
		}
	}
	if !r.Header.Selection.holds(record) {
		return Record{}, r.refuse(`the header's "selection" does not include this %s`, typeName)
	}
	record.Line, record.Size = r.number, len(r.line)
	return record, nil
}

// advance finds a type of record, and checks that it may come next.
func (r *Reader) advance(typeName string) (*Kind, error) {
	place := slices.IndexFunc(Kinds, func(k *Kind) bool { return k.Type == typeName })
	if place < 0 {
		return nil, r.refuse("it has an unknown type, %.40q", typeName)
	}
	kind, last := Kinds[place], Kinds[r.place]
	switch {
	case r.lastSeq == nil && slices.Contains(Contents, kind):
		return nil, r.refuse("the %s comes before any scope", kind.Type)
	case place < r.place && (kind != Scope || last == Erasure):
		return nil, r.refuse("the %s is out of order: it cannot follow the %s", kind.Type, last.Type)
	}
	r.place = place
	return kind, nil
}

func (s Selection) holds(record Record) bool {
	switch {
	case s == Selection{}:
		return true
	case record.Kind == Scope:
		return s == SelectionOf(record)
	}
	return record.Kind != Policy
}

// SelectionOf returns the user or the space that a record of the kind Scope names.
func SelectionOf(scope Record) Selection {
	if scope.Text("kind") == "space" {
		return Selection{Space: scope.Text("name")}
	}
	return Selection{User: scope.Text("name")}
}

func (r *Reader) verify(object []byte) error {
	var trailer trailerLine
	if unmarshalStrictly(object, &trailer) != nil {
		return r.refuse("the trailer does not have the right shape")
	}
	for _, kind := range Kinds {
		if stated, found := trailer.Records[kind.Type], r.counts[kind.Type]; stated != found {
			return r.refuse("the trailer counts %d of the type %s and the file has %d, so lines were lost or added", stated, kind.Type, found)
		}
	}
	if !maps.Equal(trailer.Records, r.counts) || trailer.SHA256 != hex.EncodeToString(r.sum.Sum(nil)) {
		return r.refuse("the trailer does not match the lines before it, so some were changed or moved")
	}
	return r.end()
}
