package kernel

// A Matrix is a row-major view of Data, whose rows start Stride values apart.
type Matrix struct {
	Data               []float32
	Rows, Cols, Stride int
}

// Dense views the start of data as a matrix with no gaps between its rows.
func Dense(data []float32, rows, cols int) Matrix {
	return Matrix{Data: data[:rows*cols], Rows: rows, Cols: cols, Stride: cols}
}

// Row returns row i.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Stride:][:m.Cols] }

// View returns the part of m that has the given size and starts at (row, col).
func (m Matrix) View(row, col, rows, cols int) Matrix {
	return Matrix{Data: m.Data[row*m.Stride+col:], Rows: rows, Cols: cols, Stride: m.Stride}
}

func (m Matrix) mustFit() {
	if m.Rows <= 0 || m.Cols <= 0 || m.Stride < m.Cols || (m.Rows-1)*m.Stride+m.Cols > len(m.Data) {
		panic("kernel: a matrix is empty or overruns its data")
	}
}

// Panels is the right-hand side of a product, cut into strips of Align columns.
type Panels struct {
	data        []float32
	depth, cols int
	rowStride   int // from one row of a panel to the next
	panelStride int // from one panel to the next
}

// Transposed copies the transpose of m into dst, so that each panel is one run of
// memory. It takes Pad(m.Rows)·m.Cols values; the columns that pad it are zero.
func Transposed(dst []float32, m Matrix) Panels {
	m.mustFit()
	p := Panels{depth: m.Cols, cols: Pad(m.Rows), rowStride: Align, panelStride: m.Cols * Align}
	p.data = dst[:p.depth*p.cols]
	if m.Rows < p.cols {
		clear(p.data[len(p.data)-p.panelStride:])
	}
	for i := range m.Rows {
		column := p.data[i/Align*p.panelStride+i%Align:]
		for k, v := range m.Row(i) {
			column[k*Align] = v
		}
	}
	return p
}

// InPlace reads m as panels, without a copy.
func InPlace(m Matrix) Panels {
	m.mustFit()
	mustBeAligned(m.Cols)
	return Panels{data: m.Data, depth: m.Rows, cols: m.Cols, rowStride: m.Stride, panelStride: Align}
}
