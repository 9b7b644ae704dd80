// Package flat copies slices to and from a stream as they lie in memory, which
// is as fast as reading gets. Their elements must hold no pointers. A stream
// suits only a program with the same Layout, so it can be a cache and no more.
package flat

import (
	"encoding/binary"
	"fmt"
	"io"
	"reflect"
	"strings"
	"unsafe"
)

// Stream goes one way or the other, so that one function can describe both. After an error it does nothing.
type Stream struct {
	From  io.Reader // nil when writing
	To    io.Writer
	Bytes int64
	Err   error
}

// Reading reports whether values are filled from the stream.
func (s *Stream) Reading() bool { return s.From != nil }

// Value copies one value.
func Value[T any](s *Stream, value *T) { s.copy(unsafe.Pointer(value), unsafe.Sizeof(*value)) } //nolint:gosec // the size is the value's own

// Each copies a slice's length, and leaves its elements to the function.
func Each[T any](s *Stream, values *[]T, element func(*T)) {
	length(s, values)
	for i := range *values {
		element(&(*values)[i])
	}
}

// Slice copies a slice. An empty one reads as nil.
func Slice[T any](s *Stream, values *[]T) {
	if length(s, values); len(*values) > 0 {
		s.copy(unsafe.Pointer(&(*values)[0]), uintptr(len(*values))*unsafe.Sizeof((*values)[0])) //nolint:gosec // the size is the slice's own
	}
}

// String copies a string.
func (s *Stream) String(text *string) {
	bytes := []byte(*text)
	if Slice(s, &bytes); s.Reading() {
		*text = string(bytes)
	}
}

// Make returns a slice that is about to be filled. Fresh memory takes several times as long to fault in page by page as all at once.
func Make[T any](n int) []T {
	const worthACall = 64 << 10
	values := make([]T, n)
	if size := uintptr(n) * unsafe.Sizeof(*new(T)); size >= worthACall {
		faultIn(unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), size)) //nolint:gosec // the size is the slice's own
	}
	return values
}

// Carve is Slice for one of many short slices, which reading takes from the front of a block.
func (s *Stream) Carve(bytes, block *[]byte) {
	n := uint32(len(*bytes))
	if Value(s, &n); s.Err != nil || n == 0 {
		return
	}
	if s.Reading() {
		*bytes, *block = (*block)[:n:n], (*block)[n:]
	}
	s.copy(unsafe.Pointer(&(*bytes)[0]), uintptr(n)) //nolint:gosec // the size is the slice's own
}

func length[T any](s *Stream, values *[]T) {
	n := uint32(len(*values))
	if Value(s, &n); s.Reading() && s.Err == nil && n > 0 {
		*values = Make[T](int(n))
	}
}

func (s *Stream) copy(at unsafe.Pointer, size uintptr) {
	if s.Err != nil {
		return
	}
	var n int
	if bytes := unsafe.Slice((*byte)(at), size); s.Reading() { //nolint:gosec // see the callers
		n, s.Err = io.ReadFull(s.From, bytes)
	} else {
		n, s.Err = s.To.Write(bytes)
	}
	s.Bytes += int64(n)
}

// Layout describes how values of these types lie in this program's memory. It panics if one holds a pointer.
func Layout(values ...any) string {
	var layout strings.Builder
	fmt.Fprintf(&layout, "%x ", binary.NativeEndian.AppendUint16(nil, 1))
	for _, value := range values {
		describe(&layout, reflect.TypeOf(value))
	}
	return layout.String()
}

func describe(layout *strings.Builder, t reflect.Type) {
	fmt.Fprintf(layout, "%s%d ", t.Kind(), t.Size())
	switch kind := t.Kind(); {
	case kind == reflect.Struct:
		for field := range t.Fields() {
			fmt.Fprintf(layout, "%s@%d ", field.Name, field.Offset)
			describe(layout, field.Type)
		}
	case kind == reflect.Array:
		describe(layout, t.Elem())
	case kind > reflect.Complex128:
		panic("flat: " + t.String() + " holds a pointer")
	}
}
