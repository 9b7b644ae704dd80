//go:build !purego

package vectors

import "golang.org/x/sys/cpu"

func dotRows(query, rows []byte, dots *[chunkRows]int32) {
	if !cpu.X86.HasAVX2 {
		dotRowsPortable(query, rows, dots)
		return
	}
	_ = rows[chunkRows*len(query)-1] // the assembly checks no bounds
	dotRowsAVX2(&query[0], &rows[0], len(query), dots)
}

// dotRowsAVX2 needs a width that is a positive multiple of lanes, and a query
// without -128, which Quantize never gives.
//
//go:noescape
func dotRowsAVX2(query, rows *byte, width int, dots *[chunkRows]int32)
