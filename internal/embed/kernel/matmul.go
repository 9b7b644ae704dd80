package kernel

// A tileFunc sets a block of c, of up to tileRows rows and exactly tileCols
// columns, to a·b + bias. The strides ldc, lda and ldb count values.
//
// Meanwhile it may prefetch, starting `ahead` bytes past b and moving on by `pace`
// bytes for each step of depth. The weights outgrow the caches, so without that the
// first tile of each panel would wait for memory.
type tileFunc func(c, a, b, bias []float32, rows, depth, ldc, lda, ldb, ahead, pace int)

const (
	valueBytes = 4

	// blockBytes bounds the rows of a that meet every panel in turn, so that they
	// stay in the second-level cache.
	blockBytes = 384 << 10
)

var noBias [Align]float32

// MatMul sets c to a·b and adds bias, unless it is nil, to each row.
func (s *Set) MatMul(c, a Matrix, b Panels, bias []float32) {
	c.mustFit()
	a.mustFit()
	if c.Rows != a.Rows || c.Cols != b.cols || a.Cols != b.depth || (bias != nil && len(bias) != b.cols) {
		panic("kernel: the shapes of a product do not agree")
	}
	tiles := max(1, blockBytes/(a.Cols*valueBytes*s.tileRows))
	height := evenShare(ceilDiv(a.Rows, s.tileRows), tiles) * s.tileRows
	for row := 0; row < a.Rows; row += height {
		rows := min(height, a.Rows-row)
		s.mulBlock(c.View(row, 0, rows, c.Cols), a.View(row, 0, rows, a.Cols), b, bias)
	}
}

func (s *Set) mulBlock(c, a Matrix, b Panels, bias []float32) {
	height := evenShare(a.Rows, s.tileRows)
	// The tiles of one panel share the work of prefetching the next.
	pace := ceilDiv(Align*valueBytes, ceilDiv(a.Rows, height)*(Align/s.tileCols))
	for col := 0; col < b.cols; col += Align {
		panel, panelBias := b.data[col/Align*b.panelStride:], noBias[:]
		if bias != nil {
			panelBias = bias[col:]
		}
		ahead := b.panelStride * valueBytes
		for row := 0; row < a.Rows; row += height {
			for j := 0; j < Align; j += s.tileCols {
				s.tile(c.Data[row*c.Stride+col+j:], a.Data[row*a.Stride:], panel[j:], panelBias[j:],
					min(height, a.Rows-row), b.depth, c.Stride, a.Stride, b.rowStride, ahead, pace)
				ahead += pace * b.depth
			}
		}
	}
}

// evenShare is the size of the parts when n is cut evenly into parts of at most
// limit: 13 rows run faster as 7 and 6 than as 12 and 1.
func evenShare(n, limit int) int { return ceilDiv(n, ceilDiv(n, limit)) }

func ceilDiv(a, b int) int { return (a + b - 1) / b }
