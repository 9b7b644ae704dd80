package vectors

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestKernelMatchesPortable(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, width := range []int{lanes, 3 * lanes, 384, 4096} {
		query, rows := make([]byte, width), make([]byte, chunkRows*width)
		for i := range query {
			query[i] = byte(random.IntN(255) - 127)
		}
		for i := range rows {
			rows[i] = byte(random.Uint32())
		}
		var want, got [chunkRows]int32
		dotRowsPortable(query, rows, &want)
		dotRows(query, rows, &got)
		assert.Equal(t, want, got)

		dotRows(bytes.Repeat([]byte{127}, width), bytes.Repeat([]byte{0x80}, len(rows)), &got)
		assert.Equal(t, int32(-128*127*width), got[chunkRows-1], "the largest products must not saturate")
	}
}

func TestCosinesAreCloseToExact(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, width := range []int{1, 3, 100, 384, 1536} {
		var table Table
		rows := make([][]float32, 40)
		for n := range rows {
			for range width {
				rows[n] = append(rows[n], float32(random.NormFloat64()+0.5)*float32(n+1))
			}
			table.Set(n, Quantize(rows[n]))
		}
		got := make([]float32, len(rows))
		table.Cosines(rows[0], got)
		for n, row := range rows {
			require.InDelta(t, dot(row, rows[0])/math.Sqrt(dot(row, row)*dot(rows[0], rows[0])), got[n], 0.01)
		}
	}
}

func TestTwoCoresScoreEveryRowAsOneWould(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	query := []float32{1, 2, 3}
	var table Table
	want := make([]float32, rowsWorthTwoCores+2*chunkRows+1)
	for n := range want {
		row := Quantize([]float32{random.Float32() - 0.5, random.Float32(), 1})
		table.Set(n, row)
		want[n] = Cosine(Quantize(query), row)
	}
	got := make([]float32, len(want))
	table.Cosines(query, got)
	assert.Equal(t, want, got)
}

func dot(a, b []float32) (sum float64) {
	for i := range a {
		sum += float64(a[i]) * float64(b[i])
	}
	return sum
}

func TestRowsThatCannotBeComparedAreAbsent(t *testing.T) {
	var table Table
	for row, quantized := range [][]byte{
		nil,
		{1, 2},
		{0xff, 0xff, 0xff, 0xff, 1, 1},
		Quantize([]float32{0, 0}),
		Quantize([]float32{1, float32(math.NaN())}),
		Quantize([]float32{1, float32(math.Inf(1))}),
		Quantize([]float32{1, 0, 0}),
	} {
		table.Set(row, Quantize([]float32{1, 0}))
		table.Set(row, quantized)
	}
	table.Set(40, Quantize([]float32{-2, 0}))

	got := make([]float32, 41)
	table.Cosines([]float32{1, 0}, got)
	for row, cosine := range got[:40] {
		assert.InDelta(t, Absent, cosine, 0, "row %d", row)
	}
	assert.InDelta(t, -1, got[40], 1e-6)
}
