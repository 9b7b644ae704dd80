// Package show prints for people and for scripts. Stored text is untrusted, so
// all that passes through a Printer has its control characters made visible.
package show

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
)

// Printer writes results to Out and remarks to Err.
type Printer struct {
	Out, Err io.Writer
	// Width is that of the terminal that Out is. Zero means that it is none, and nothing is cut.
	Width int

	failure error
}

// TerminalWidth returns the width of f, or 0 if it is not a terminal.
func TerminalWidth(f *os.File) int {
	if !term.IsTerminal(int(f.Fd())) {
		return 0
	}
	if width, _, err := term.GetSize(int(f.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}

// Failure returns the first error met in writing a result.
func (p *Printer) Failure() error { return p.failure }

func (p *Printer) write(s string) {
	if p.failure == nil {
		_, p.failure = io.WriteString(p.Out, s)
	}
}

// Linef prints one line of a result.
func (p *Printer) Linef(format string, args ...any) {
	p.write(Line(fmt.Sprintf(format, args...)) + "\n")
}

// Notef prints one line that is not part of the result.
func (p *Printer) Notef(format string, args ...any) {
	fmt.Fprintln(p.Err, Line(fmt.Sprintf(format, args...)))
}

// Text prints text that may have several lines.
func (p *Printer) Text(text string) {
	if text != "" && text[len(text)-1] != '\n' {
		text += "\n"
	}
	p.write(Block(text))
}

// Raw prints text byte for byte, unless it would reach a terminal.
func (p *Printer) Raw(text string) {
	if p.Width > 0 {
		p.Text(text)
		return
	}
	p.write(text)
}

// JSON prints a value as indented JSON, and a proto message as proto JSON.
func (p *Printer) JSON(value any) error {
	data, err := marshal(value)
	if err != nil {
		return err
	}
	var indented bytes.Buffer
	if err := json.Indent(&indented, data, "", "  "); err != nil {
		return err
	}
	p.write(escapeJSON(indented.String()) + "\n")
	return nil
}

func marshal(value any) ([]byte, error) {
	if message, ok := value.(proto.Message); ok {
		return protojson.MarshalOptions{EmitDefaultValues: true}.Marshal(message)
	}
	return json.Marshal(value)
}
