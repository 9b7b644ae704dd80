package kernel

import "golang.org/x/sys/cpu"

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
