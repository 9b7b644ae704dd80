package kernel

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// check tries a property on every set, the portable one included, with a fixed seed.
func check(t *testing.T, property func(*rapid.T, *Set)) {
	t.Helper()
	require.NoError(t, flag.Set("rapid.seed", "1"))
	for _, s := range Supported() {
		t.Run(s.Name, rapid.MakeCheck(func(t *rapid.T) { property(t, s) }))
	}
}

func values(t *rapid.T, n int, spread float32) []float32 {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	x := make([]float32, n)
	for i := range x {
		x[i] = (2*random.Float32() - 1) * spread
	}
	return x
}

// matrix has gaps between its rows and spare values after them, to show a stray write.
func matrix(t *rapid.T, rows, cols int) Matrix {
	stride := cols + rapid.IntRange(0, 5).Draw(t, "gap")
	return Matrix{Data: values(t, (rows+1)*stride, 1), Rows: rows, Cols: cols, Stride: stride}
}

func requireClose(t *rapid.T, want, got []float32, tolerance float64) {
	for i := range want {
		if miss := math.Abs(float64(want[i] - got[i])); !(miss <= tolerance*max(1, math.Abs(float64(want[i])))) {
			t.Fatalf("value %d is %g, not %g", i, got[i], want[i])
		}
	}
}

func checkProduct(t *rapid.T, s *Set, rows, depth, cols int) {
	a, w := matrix(t, rows, depth), matrix(t, cols, depth)
	b := Transposed(values(t, Pad(cols)*depth, 1), w)
	at := func(k, j int) float32 {
		if j >= cols {
			return 0
		}
		return w.Row(j)[k]
	}
	if rapid.Bool().Draw(t, "in place") {
		v := matrix(t, depth, Pad(cols))
		b, at = InPlace(v), func(k, j int) float32 { return v.Row(k)[j] }
	}
	var bias []float32
	if rapid.Bool().Draw(t, "bias") {
		bias = values(t, Pad(cols), 1)
	}

	got := matrix(t, rows, Pad(cols))
	want := got
	want.Data = slices.Clone(got.Data)
	for i := range rows {
		for j := range want.Cols {
			var sum float64
			if bias != nil {
				sum = float64(bias[j])
			}
			for k, v := range a.Row(i) {
				sum += float64(v) * float64(at(k, j))
			}
			want.Row(i)[j] = float32(sum)
		}
	}
	s.MatMul(got, a, b, bias)
	requireClose(t, want.Data, got.Data, 1e-6+2e-7*float64(depth))

	row, alone := rapid.IntRange(0, rows-1).Draw(t, "row"), matrix(t, 1, got.Cols)
	s.MatMul(alone, a.View(row, 0, 1, depth), b, bias)
	require.Equal(t, got.Row(row), alone.Row(0), "a row depends on its neighbours")
}

func TestMatMulOfAnyShape(t *testing.T) {
	check(t, func(t *rapid.T, s *Set) {
		size := rapid.IntRange(1, 70)
		checkProduct(t, s, size.Draw(t, "rows"), size.Draw(t, "depth"), size.Draw(t, "cols"))
	})
}

func TestMatMulOfEveryTileHeight(t *testing.T) {
	check(t, func(t *rapid.T, s *Set) {
		for rows := 1; rows <= s.tileRows+1; rows++ {
			checkProduct(t, s, rows, 3, Align)
		}
	})
}

func TestMatMulOfSeveralBlocks(t *testing.T) {
	const depth = 2048
	defer flag.Set("rapid.checks", flag.Lookup("rapid.checks").Value.String()) //nolint:errcheck // It was valid before.
	require.NoError(t, flag.Set("rapid.checks", "2"))
	check(t, func(t *rapid.T, s *Set) { checkProduct(t, s, 2*blockBytes/valueBytes/depth+5, depth, Align) })
}

var (
	widths  = rapid.Map(rapid.IntRange(1, 16), func(n int) int { return n * Align })
	spreads = rapid.SampledFrom([]float32{0, 0.01, 1, 6, 40, 1e4})
)

func TestGELU(t *testing.T) {
	check(t, func(t *rapid.T, s *Set) {
		n := widths.Draw(t, "width")
		got := values(t, n+Align, spreads.Draw(t, "spread"))
		got[0], got[1] = 1e30, -1e30
		want := slices.Clone(got)
		portable.GELU(want[:n])
		s.GELU(got[:n])
		requireClose(t, want, got, 2e-6)
	})
}

func TestSoftmax(t *testing.T) {
	check(t, func(t *rapid.T, s *Set) {
		n, scale := rapid.IntRange(1, 520).Draw(t, "width"), rapid.Float32Range(0.1, 1).Draw(t, "scale")
		got := values(t, Pad(n)+Align, spreads.Draw(t, "spread"))
		want := slices.Clone(got)
		portable.Softmax(want, n, scale)
		s.Softmax(got, n, scale)
		requireClose(t, want, got, 2e-6)

		var sum float64
		for _, p := range got[:n] {
			sum += float64(p)
		}
		require.InDelta(t, 1, sum, 1e-5)
	})
}

func TestAddNorm(t *testing.T) {
	check(t, func(t *rapid.T, s *Set) {
		n, spread := widths.Draw(t, "width"), spreads.Draw(t, "spread")
		got, y, gain, bias := values(t, n+Align, spread), values(t, n, spread), values(t, n, 2), values(t, n, 1)
		epsilon := rapid.SampledFrom([]float32{1e-12, 1e-5}).Draw(t, "epsilon")
		want := slices.Clone(got)
		portable.AddNorm(want[:n], y, gain, bias, epsilon)
		s.AddNorm(got[:n], y, gain, bias, epsilon)
		requireClose(t, want, got, 1e-5)
	})
}

func TestBadShapesNeverReachTheAssembly(t *testing.T) {
	s, x := Supported()[0], make([]float32, 4*Align)
	b := InPlace(Dense(x, 2, Align))
	for name, call := range map[string]func(){
		"odd width":     func() { s.GELU(x[:5]) },
		"empty row":     func() { s.Softmax(x, 0, 1) },
		"no padding":    func() { s.Softmax(make([]float32, 5), 5, 1) },
		"short gain":    func() { s.AddNorm(x, x, make([]float32, 1), x, 1) },
		"wrong depth":   func() { s.MatMul(Dense(x, 1, Align), Dense(x, 1, 3), b, nil) },
		"short bias":    func() { s.MatMul(Dense(x, 1, Align), Dense(x, 1, 2), b, x[:1]) },
		"too many rows": func() { s.MatMul(Dense(x, 4, Align).View(1, 0, 4, Align), Dense(x, 4, 2), b, nil) },
	} {
		assert.Panics(t, call, name)
	}
}
