package vectors

import (
	"slices"
	"sync"
	"unsafe"
)

const (
	// lanes is how many dimensions the kernel takes at a time. Rows are padded to it.
	lanes = 32
	// chunkRows is small, so that a table wastes little and grows without copying.
	chunkRows = 16
	// rowsWorthTwoCores take far longer to scan than it takes to wake a thread.
	rowsWorthTwoCores = 1 << 13
)

// Absent is the cosine of a row that has no vector to compare.
const Absent = -2

// Table holds at most one vector for each row number. Vectors of different
// widths may share it, as they do while a model is being replaced; a query meets
// only those of its own width. The zero value is empty.
type Table struct {
	matrices []matrix
	bytes    int
}

type matrix struct {
	width  int
	chunks []chunk
}

type chunk struct {
	scales [chunkRows]float32 // zero for an empty row
	levels []byte             // nil until a row is set; a table's first chunk stops at its last row, as most tables are tiny
}

func padded(width int) int { return (width + lanes - 1) / lanes * lanes }

// Bytes returns the memory that the table holds.
func (t *Table) Bytes() int { return t.bytes }

// Set copies a quantized vector into a row. Nil empties the row.
func (t *Table) Set(row int, quantized []byte) {
	for _, m := range t.matrices {
		if scale, levels := m.at(row); scale != nil {
			*scale = 0
			clear(levels)
		}
	}
	if scale, levels := unpack(quantized); levels != nil {
		t.store(row, scale, levels)
	}
}

// CopyRow copies a row of another table into an empty row of this one.
func (t *Table) CopyRow(row int, from *Table, fromRow int) {
	for _, m := range from.matrices {
		if scale, levels := m.at(fromRow); scale != nil && *scale != 0 {
			t.store(row, *scale, levels)
		}
	}
}

func (t *Table) store(row int, scale float32, levels []byte) {
	i := t.find(len(levels))
	if i < 0 {
		i = len(t.matrices)
		t.matrices = append(t.matrices, matrix{width: len(levels)})
	}
	m := &t.matrices[i]
	if missing := row/chunkRows + 1 - len(m.chunks); missing > 0 {
		before := cap(m.chunks)
		m.chunks = append(m.chunks, make([]chunk, missing)...)
		t.bytes += (cap(m.chunks) - before) * int(unsafe.Sizeof(chunk{}))
	}
	rows := chunkRows
	if row < chunkRows {
		rows = row + 1
	}
	if c := &m.chunks[row/chunkRows]; len(c.levels) < rows*padded(m.width) {
		grown := make([]byte, rows*padded(m.width))
		t.bytes += len(grown) - copy(grown, c.levels)
		c.levels = grown
	}
	toScale, toLevels := m.at(row)
	*toScale = scale
	copy(toLevels, levels)
}

func (t *Table) find(width int) int {
	return slices.IndexFunc(t.matrices, func(m matrix) bool { return m.width == width })
}

// at returns where a row is kept, or nil if it has no place yet.
func (m matrix) at(row int) (scale *float32, levels []byte) {
	if row/chunkRows >= len(m.chunks) || len(m.chunks[row/chunkRows].levels) <= row%chunkRows*padded(m.width) {
		return nil, nil
	}
	c, i := &m.chunks[row/chunkRows], row%chunkRows
	return &c.scales[i], c.levels[i*padded(m.width):][:m.width]
}

// Cosines fills out with the cosine of the query and each row, or Absent.
func (t *Table) Cosines(query []float32, out []float32) {
	for i := range out {
		out[i] = Absent
	}
	queryScale, levels := unpack(Quantize(query))
	i := t.find(len(levels))
	if i < 0 {
		return
	}
	probe := make([]byte, padded(len(levels)))
	copy(probe, levels)

	chunks := t.matrices[i].chunks
	if len(chunks)*chunkRows < rowsWorthTwoCores {
		scan(chunks, probe, queryScale, out)
		return
	}
	var other sync.WaitGroup
	half := len(chunks) / 2
	other.Go(func() { scan(chunks[half:], probe, queryScale, out[half*chunkRows:]) })
	scan(chunks[:half], probe, queryScale, out)
	other.Wait()
}

func scan(chunks []chunk, probe []byte, queryScale float32, out []float32) {
	var dots [chunkRows]int32
	for n := range chunks {
		c := &chunks[n]
		if c.levels == nil {
			continue
		}
		rows := c.levels
		if missing := chunkRows*len(probe) - len(rows); missing > 0 {
			rows = append(slices.Clip(rows), make([]byte, missing)...)
		}
		dotRows(probe, rows, &dots)
		for j, scale := range &c.scales {
			if scale != 0 {
				out[n*chunkRows+j] = float32(dots[j]) * scale * queryScale
			}
		}
	}
}

// dotRowsPortable sets each of dots to the product of query and a row, both of
// which hold int8 values.
func dotRowsPortable(query, rows []byte, dots *[chunkRows]int32) {
	for i := range dots {
		var sum int32
		for q, row := query, rows[i*len(query):]; len(q) >= 4 && len(row) >= 4; q, row = q[4:], row[4:] {
			sum += int32(int8(q[0]))*int32(int8(row[0])) + int32(int8(q[1]))*int32(int8(row[1])) +
				int32(int8(q[2]))*int32(int8(row[2])) + int32(int8(q[3]))*int32(int8(row[3]))
		}
		dots[i] = sum
	}
}
