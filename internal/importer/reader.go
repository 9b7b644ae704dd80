package importer

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// reader turns a source into records, as often as it is asked.
type reader struct {
	source   *Source
	options  Options
	calendar calendar

	formats     []Format
	notes       []string
	ignored     []string // the names of fields that no record could take
	account     string   // the first Claude.ai account seen
	transcripts map[int]*transcript

	// These are of the pass under way.
	ctx        context.Context
	yield      func(record) error
	document   document
	documentAt int
	format     Format
	recent     recentIDs
}

func newReader(source *Source, options Options) *reader {
	return &reader{
		source: source, options: options, transcripts: map[int]*transcript{},
		calendar: calendar{zone: cmp.Or(options.Zone, time.UTC), order: options.DateOrder, shown: map[DateOrder]sighting{}},
	}
}

// stopped carries an error that is not the file's fault.
type stopped struct{ error }

// read makes one pass.
func (r *reader) read(ctx context.Context, yield func(record) error) error {
	documents, err := r.source.documents()
	if err != nil {
		return r.blame("", err)
	}
	r.ctx, r.yield, r.recent = ctx, yield, recentIDs{}
	for r.documentAt, r.document = range documents {
		if r.document.ignore {
			err = r.skip(0, "", "a file in the zip that holds no conversations")
		} else {
			err = r.open(r.document, r.readText)
		}
		if stop, ok := errors.AsType[stopped](err); ok {
			return stop.error
		} else if err != nil {
			return r.blame(r.document.name, err)
		}
	}
	return nil
}

// blame names the file in an error.
func (r *reader) blame(document string, err error) error {
	name := r.source.name
	if document != "" {
		name += ": " + document
	}
	if placed, ok := errors.AsType[*lineError](err); ok {
		err = placed
	} else if errors.Is(err, errBomb) {
		err = errBomb
	}
	return fmt.Errorf("%s: %w", name, err)
}

func (r *reader) open(d document, read func(*bufio.Reader) error) error {
	raw, err := d.open()
	if err != nil {
		return err
	}
	defer raw.Close()
	return read(decode(metered{raw, d.budget}, r.options.Encoding, func() { r.note("The text is not UTF-8, so it was read as Windows-1252; --encoding names another.") }))
}

func (r *reader) readText(text *bufio.Reader) error {
	if r.format = r.options.Format; r.format == CSV || (r.format == "" && !startsAsJSON(text)) {
		return r.readTable(text)
	}
	entries := 0
	err := walkJSON(text, &list{}, func(o *object, in *list) error {
		entries++
		return r.readObject(o, in, entries-1)
	})
	if cut, ok := errors.AsType[*lineError](err); ok && r.format == ClaudeCode && errors.Is(err, errCutShort) {
		return r.skip(cut.line, "", "a last line that is still being written")
	}
	return err
}

func (r *reader) readObject(o *object, in *list, ordinal int) error {
	switch {
	case o.has("format") && o.text("format") == "carryover-archive":
		return errors.New("this is an archive that 'carryover export' wrote: load it with 'carryover restore'")
	case o.empty:
		return r.skip(o.line, "", "an empty list")
	case o.err != nil:
		return r.invalid(o)
	}
	if r.format != ClaudeCode { // whose entries come in ever more shapes
		r.format = cmp.Or(r.options.Format, detect(o), r.format)
	}
	r.formats = appendNew(r.formats, r.format)
	switch r.format {
	case ChatGPT:
		return r.readChatGPT(o)
	case ClaudeAI:
		return r.readClaudeAI(o)
	case ClaudeCode:
		return r.readClaudeCode(o, in, ordinal)
	case Mem0:
		return r.readMem0(o, in)
	case OpenAI:
		return r.readOpenAI(o, in)
	case Generic:
		return r.readOwn(o, in)
	}
	var names []string
	for _, f := range o.fields[:min(len(o.fields), 8)] {
		names = append(names, quoted(f.name))
	}
	o.err = fmt.Errorf("an object with the fields [%s] is no message, conversation or memory of a known format", strings.Join(names, ", "))
	return r.invalid(o)
}

func (r *reader) emit(line int, found record) error {
	found.Place = Place{r.document.name, line}
	if err := cmp.Or(r.ctx.Err(), r.yield(found)); err != nil {
		return stopped{err}
	}
	return nil
}

func (r *reader) skip(line int, id, reason string) error {
	return r.emit(line, record{id: id, skipped: reason})
}

// invalid stops at an object that has an error, unless such records are to be skipped.
func (r *reader) invalid(o *object) error {
	if r.options.SkipInvalid {
		return r.emit(o.line, record{skipped: "an invalid record", detail: o.err.Error()})
	}
	return errorAt(o.line, "%w\nMend the record, or leave such records out with --skip-invalid.", o.err)
}

// when reads a time from a field.
func (r *reader) when(o *object, f field) (t time.Time, wholeDay bool) {
	text := o.figures(f)
	if text == "" {
		return t, false
	}
	t, wholeDay, err := r.calendar.parse(text, Place{r.document.name, o.line})
	if err != nil {
		o.fail(f, "%s %v", quoted(text), err)
	}
	return t, wholeDay
}

func (r *reader) time(o *object, keys ...string) time.Time {
	t, _ := r.when(o, o.take(keys...))
	return t
}

func (r *reader) note(text string) { r.notes = appendNew(r.notes, text) }

// ignore notes the fields of an object that nothing has read.
func (r *reader) ignore(o *object) {
	for _, f := range o.unused() {
		r.ignored = appendNew(r.ignored, quoted(f.name))
	}
}

// appendNew keeps a short list of distinct values.
func appendNew[T comparable](list []T, value T) []T {
	var zero T
	if value == zero || len(list) >= 32 || slices.Contains(list, value) {
		return list
	}
	return append(list, value)
}
