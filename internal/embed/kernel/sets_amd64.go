package kernel

import (
	"math"

	"golang.org/x/sys/cpu"
)

func accelerated() []*Set {
	var sets []*Set
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ {
		sets = append(sets, &Set{
			Name: "avx512", tileRows: 12, tileCols: 32,
			tile: tileAVX512, gelu: geluAVX512, softmax: softmaxAVX512, addNorm: addNormAVX512,
		})
	}
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		sets = append(sets, &Set{
			Name: "avx2", tileRows: 6, tileCols: 16,
			tile: tileAVX2, gelu: geluAVX2, softmax: softmaxAVX2, addNorm: addNormAVX2,
		})
	}
	return sets
}

func tileAVX512(c, a, b, bias []float32, rows, depth, ldc, lda, ldb, ahead, pace int)
func geluAVX512(x []float32)
func softmaxAVX512(x []float32, scale float32)
func addNormAVX512(x, y, gain, bias []float32, epsilon float32)

func tileAVX2(c, a, b, bias []float32, rows, depth, ldc, lda, ldb, ahead, pace int)
func geluAVX2(x []float32)
func softmaxAVX2(x []float32, scale float32)
func addNormAVX2(x, y, gain, bias []float32, epsilon float32)

// A splat is one value in every lane of the widest register.
type splat [16]float32

func splats(values ...float32) (vectors [8]splat) {
	for i, v := range values {
		for lane := range vectors[i] {
			vectors[i][lane] = v
		}
	}
	return vectors
}

// The constants of the assembly.
//
//nolint:unused // The linter does not read assembly.
var (
	// Formula 7.1.28 of Abramowitz and Stegun, erfc(z) ≈ 1/(1 + a₁z + … + a₆z⁶)¹⁶ to within
	// 3e-7, with the coefficients rescaled to take h = z/√2.
	erfcTerms = splats(1, 0.0705230784*math.Sqrt2, 0.0422820123*2, 0.0092705272*2*math.Sqrt2,
		0.0001520143*4, 0.0002765672*4*math.Sqrt2, 0.0000430638*8)

	// The Taylor series of 2ᶠ, which is within 2e-7 for |f| ≤ ½.
	exp2Terms = splats(1, ln2, ln2*ln2/2, ln2*ln2*ln2/6, ln2*ln2*ln2*ln2/24,
		ln2*ln2*ln2*ln2*ln2/120, ln2*ln2*ln2*ln2*ln2*ln2/720)

	// In the order of the names in vector_amd64.h.
	scalars = splats(0.5, math.Float32frombits(1<<31-1), math.Log2E, minExponent, 3<<22)
)

const ln2 = math.Ln2
