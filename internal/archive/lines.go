package archive

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"unicode/utf8"
)

// lines reads sealed lines.
type lines struct {
	in     *bufio.Reader
	number int
	line   []byte // the last one read, whole
}

// next returns a line's JSON without its checksum.
func (l *lines) next() ([]byte, error) {
	if err := l.read(); err != nil {
		return nil, err
	}
	body := l.line[:max(0, len(l.line)-sealBytes)]
	switch {
	case bytes.HasSuffix(l.line, []byte("\r\n")):
		return nil, l.refuse("it ends with CR LF, so the file was changed in copying; copy it as binary")
	case string(l.line[len(body):]) != seal(body):
		return nil, l.refuse("it does not match its checksum, so it was damaged or edited")
	case !utf8.Valid(body):
		return nil, l.refuse("it is not UTF-8")
	}
	return append(body[:len(body):len(body)], '}'), nil
}

func (l *lines) read() error {
	l.number++
	var earlier [][]byte // a long line is joined once, because growing it would take several times its size
	for size := 0; ; {
		part, err := l.in.ReadSlice('\n')
		switch size += len(part); {
		case size > maxLineBytes:
			return l.refuse("it is longer than the limit of %d bytes", maxLineBytes)
		case errors.Is(err, bufio.ErrBufferFull):
			earlier = append(earlier, bytes.Clone(part))
		case errors.Is(err, io.EOF) && size == 0:
			return l.refuse("the file ends before its trailer, so it was cut short")
		case errors.Is(err, io.EOF):
			return l.refuse("the file ends within the line, so it was cut short")
		default:
			l.line = bytes.Join(append(earlier, part), nil)
			return err
		}
	}
}

// end checks that nothing is left.
func (l *lines) end() error {
	switch _, err := l.in.ReadByte(); {
	case err == nil:
		return Refuse(l.number+1, "something follows the trailer")
	case errors.Is(err, io.EOF):
		return nil
	default:
		return err
	}
}

func (l *lines) refuse(cause string, args ...any) error { return Refuse(l.number, cause, args...) }
