package importer

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	// maxRecordBytes bounds what is held at once: a message, a row, or a conversation that is a tree.
	maxRecordBytes = 128 << 20
	maxFields      = 10_000
	maxListDepth   = 8
)

var errRecordTooLarge = fmt.Errorf("a record is larger than the limit of %d MiB", maxRecordBytes>>20)

// lenient accepts what JavaScript writes, such as half of a surrogate pair at the end of a text that was cut.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), json.MatchCaseInsensitiveNames(true))

// listFields hold the records of an object that only wraps them, unless it has one of the recordFields.
// Records use the names in looseFields too, so those count only in an object that shows no sign of being one.
var (
	listFields   = []string{"messages", "conversations", "results", "memories", "records"}
	recordFields = []string{"role", "memory", "mapping", "chatmessages", "parentuuid"}
	looseFields  = slices.Concat(listFields, []string{"data", "items", "history", "chathistory", "conversation", "chat"})
	recordSigns  = slices.Concat(recordFields, roleKeys, []string{"type", "text", "content"})
)

// list is the records that share a place in the file: at its top, or between one pair of brackets.
type list struct {
	header *object // the object that wraps it, if any
	parent *list
	depth  int
	chains map[[2]string]*chain // by user and conversation
	latest message              // of those that had a time
}

func (l *list) child(header *object) *list {
	return &list{header: header, parent: l, depth: l.depth + 1}
}

// walker finds the records in JSON or JSON Lines, however they are wrapped, and holds one at a time.
type walker struct {
	decoder *jsontext.Decoder
	text    *lineCounter
	visit   func(*object, *list) error
}

func newWalker(text io.Reader, line int) walker {
	counter := &lineCounter{Reader: text, line: line}
	return walker{decoder: jsontext.NewDecoder(counter, lenient), text: counter}
}

func walkJSON(text io.Reader, in *list, visit func(*object, *list) error) error {
	w := newWalker(text, 1)
	if w.visit = visit; in.header != nil {
		w.text.line = in.header.line
	}
	for {
		if err := w.value(in); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (w walker) value(in *list) error {
	token, err := w.decoder.ReadToken()
	if err != nil {
		return w.explain(err, 0)
	}
	kind, line := token.Kind(), w.text.advance(w.decoder.InputOffset())
	switch {
	case in.depth > maxListDepth:
		return errorAt(line, "its lists are nested more than %d deep", maxListDepth)
	case kind == '{':
		return w.object(line, in)
	case kind != '[':
		return w.visit(&object{line: line, err: errors.New("want a JSON object here")}, in)
	}
	for in = in.child(nil); w.decoder.PeekKind() != ']'; {
		if err := w.value(in); err != nil {
			return err
		}
	}
	_, err = w.decoder.ReadToken()
	return w.explain(err, line)
}

// object sets a wrapper's lists aside until its end, because the fields that say whose they are may follow them.
func (w walker) object(line int, in *list) error {
	var (
		o     = &object{line: line}
		items spool
		lists []field // with no values but empty ones
		held  int
	)
	defer items.discard()
	for spooledTo := line; w.decoder.PeekKind() != '}'; {
		token, err := w.decoder.ReadToken()
		if err != nil {
			return w.explain(err, line)
		}
		name := token.String()
		if key := fold(name); slices.Contains(listFields, key) && w.decoder.PeekKind() == '[' {
			lists, err = append(lists, field{name: name, value: jsontext.Value("[]")}), w.setAside(&items, &spooledTo)
		} else {
			var value jsontext.Value
			value, err = w.decoder.ReadValue()
			if held += len(name) + len(value); held > maxRecordBytes {
				return &lineError{line, errRecordTooLarge}
			}
			o.fields = append(o.fields, field{name: name, key: key, value: value.Clone(), line: w.text.advance(w.decoder.InputOffset() - int64(len(value)))})
		}
		if err != nil {
			return w.explain(err, line)
		} else if len(o.fields)+len(lists) > maxFields {
			return errorAt(line, "an object has more than %d fields: records belong in a list", maxFields)
		}
	}
	if _, err := w.decoder.ReadToken(); err != nil {
		return w.explain(err, line)
	}
	if at := slices.IndexFunc(o.fields, holdsRecords); len(lists) == 0 && at >= 0 && !o.has(recordSigns...) {
		if err := o.unwrap(at, &items); err != nil {
			return err
		}
	} else if len(lists) == 0 || o.has(recordFields...) {
		o.fields = append(o.fields, lists...) // so that they are named as left out
		return w.visit(o, in)
	}
	if items.size == 0 {
		return w.visit(&object{line: line, empty: true}, in)
	}
	text, err := items.reader()
	if err != nil {
		return err
	}
	return walkJSON(text, in.child(o), w.visit)
}

func holdsRecords(f field) bool {
	return slices.Contains(looseFields, f.key) && (f.value.Kind() == '[' || f.value.Kind() == '{')
}

// unwrap moves a field's list, or its one object, out of o and into items.
func (o *object) unwrap(at int, items *spool) error {
	f, spooledTo := o.fields[at], o.line
	o.fields = slices.Delete(o.fields, at, at+1)
	if f.value.Kind() == '{' {
		f.value = slices.Concat([]byte("["), f.value, []byte("]"))
	}
	return newWalker(bytes.NewReader(f.value), f.line).setAside(items, &spooledTo)
}

// setAside copies a list's items, with enough line breaks between them that each stays on its line.
func (w walker) setAside(items *spool, line *int) error {
	if _, err := w.decoder.ReadToken(); err != nil {
		return err
	}
	for w.decoder.PeekKind() != ']' {
		item, err := w.decoder.ReadValue()
		if err != nil {
			return err
		}
		end := w.text.advance(w.decoder.InputOffset())
		gap := end - *line - bytes.Count(item, newline)
		if _, err := items.Write(slices.Concat(bytes.Repeat(newline, gap), item, []byte(" "))); err != nil {
			return err
		}
		*line = end
	}
	_, err := w.decoder.ReadToken()
	return err
}

var errCutShort = errors.New("the file ends in the middle of its JSON")

// explain gives an error its line. began is that of the record being read, if one is.
func (w walker) explain(err error, began int) error {
	syntax, broken := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, errRecordTooLarge):
		return &lineError{max(began, w.text.line), errRecordTooLarge}
	case !broken:
		return err
	}
	line, cause := w.text.advance(syntax.ByteOffset), fmt.Errorf("broken JSON: %w", syntax.Err)
	switch next := w.text.ahead.Bytes(); {
	case errors.Is(err, io.ErrUnexpectedEOF):
		cause = errCutShort
	case bytes.HasPrefix(next, []byte(",")):
		cause = errors.New("broken JSON: a comma is out of place")
	case bytes.HasPrefix(next, []byte("'")):
		cause = errors.New("broken JSON: its quotes are single, as Python prints them, so save it with json.dump")
	case bytes.HasPrefix(next, []byte("NaN")), bytes.HasPrefix(next, []byte("Infinity")):
		cause = errors.New("broken JSON: NaN and Infinity are not JSON, so write null")
	}
	if began > 0 && began < line {
		cause = fmt.Errorf("%w, in the object that begins on line %d", cause, began)
	}
	return &lineError{line, cause}
}

var newline = []byte("\n")

// lineCounter tells the line of each offset that the decoder reaches, and bounds how far it reads ahead of the last.
type lineCounter struct {
	io.Reader
	ahead  bytes.Buffer
	offset int64
	line   int
}

func (c *lineCounter) Read(p []byte) (int, error) {
	if c.ahead.Len() > maxRecordBytes {
		return 0, errRecordTooLarge
	}
	n, err := c.Reader.Read(p[:min(len(p), 1<<20)])
	c.ahead.Write(p[:n])
	return n, err
}

func (c *lineCounter) advance(offset int64) (line int) {
	passed := c.ahead.Next(int(max(offset-c.offset, 0)))
	c.offset += int64(len(passed))
	c.line += bytes.Count(passed, newline)
	return c.line
}
