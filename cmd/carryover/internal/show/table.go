package show

import (
	"cmp"
	"strings"

	"github.com/rivo/uniseg"
)

const (
	gap = "  "
	// With less room than this, a table's last column moves to a line of its own.
	minTextWidth = 32
	textIndent   = "    "
)

// Table prints aligned columns. Only the last is ever cut, so ids can be copied
// from the others. Empty cells show as "-".
func (p *Printer) Table(header []string, rows [][]string) {
	cells := make([][]string, 0, len(rows)+1)
	widths := make([]int, len(header))
	for _, row := range append([][]string{header}, rows...) {
		safe := make([]string, len(row))
		for i, cell := range row {
			safe[i] = cmp.Or(Line(cell), "-")
			widths[i] = max(widths[i], uniseg.StringWidth(safe[i]))
		}
		cells = append(cells, safe)
	}

	last := len(header) - 1
	room := p.Width
	for _, width := range widths[:last] {
		room -= width + len(gap)
	}
	for _, row := range cells {
		var lead strings.Builder
		for i, cell := range row[:last] {
			lead.WriteString(pad(cell, widths[i]) + gap)
		}
		switch {
		case p.Width == 0:
			p.write(lead.String() + row[last] + "\n")
		case room >= min(widths[last], minTextWidth):
			p.write(lead.String() + cut(row[last], room) + "\n")
		default:
			p.write(strings.TrimRight(lead.String(), " ") + "\n" + textIndent + cut(row[last], p.Width-len(textIndent)) + "\n")
		}
	}
}

// Field is a named value.
type Field struct{ Name, Value string }

// Fields prints a line for each field that has a value, and cuts nothing.
func (p *Printer) Fields(fields []Field) {
	width := 0
	for _, field := range fields {
		width = max(width, uniseg.StringWidth(Line(field.Name)))
	}
	for _, field := range fields {
		if field.Value != "" {
			p.write(pad(Line(field.Name), width) + gap + Line(field.Value) + "\n")
		}
	}
}

func pad(text string, width int) string {
	return text + strings.Repeat(" ", width-uniseg.StringWidth(text))
}

// cut shortens text to width columns, between grapheme clusters.
func cut(text string, width int) string {
	used, fits := 0, 0
	for clusters := uniseg.NewGraphemes(text); clusters.Next(); {
		used += clusters.Width()
		if used > width {
			return text[:fits] + "…"
		}
		if used < width {
			_, fits = clusters.Positions()
		}
	}
	return text
}
