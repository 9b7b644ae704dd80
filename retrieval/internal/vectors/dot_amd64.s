//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// ACCUMULATE adds the products of 32 bytes of a row and the query (Y4) to sum.
// VPMADDUBSW multiplies unsigned by signed bytes, so the row's signs move to the
// query. A pair of products is at most 2*128*127, and cannot saturate.
#define ACCUMULATE(row, sum) \
	VMOVDQU    row, Y5     \
	VPSIGNB    Y5, Y4, Y6  \
	VPABSB     Y5, Y5      \
	VPMADDUBSW Y6, Y5, Y5  \
	VPMADDWD   Y7, Y5, Y5  \
	VPADDD     Y5, sum, sum

// func dotRowsAVX2(query, rows *byte, width int, dots *[chunkRows]int32)
TEXT ·dotRowsAVX2(SB), NOSPLIT, $0-32
	MOVQ query+0(FP), SI
	MOVQ rows+8(FP), DI
	MOVQ width+16(FP), CX
	MOVQ dots+24(FP), DX
	LEAQ (CX)(CX*2), R8
	MOVQ $(const_chunkRows/4), R9

	// Y7 holds sixteen 16-bit ones.
	VPCMPEQW Y7, Y7, Y7
	VPSRLW   $15, Y7, Y7

fourRows:
	VPXOR Y0, Y0, Y0
	VPXOR Y1, Y1, Y1
	VPXOR Y2, Y2, Y2
	VPXOR Y3, Y3, Y3
	XORQ  AX, AX
	LEAQ  (DI)(CX*8), BX

columns:
	// Reading four rows at once hides the stream from the hardware prefetcher.
	PREFETCHT0 (BX)(AX*4)
	PREFETCHT0 64(BX)(AX*4)
	VMOVDQU    (SI)(AX*1), Y4
	ACCUMULATE((DI), Y0)
	ACCUMULATE((DI)(CX*1), Y1)
	ACCUMULATE((DI)(CX*2), Y2)
	ACCUMULATE((DI)(R8*1), Y3)
	ADDQ       $const_lanes, DI
	ADDQ       $const_lanes, AX
	CMPQ       AX, CX
	JB         columns

	VPHADDD      Y1, Y0, Y0
	VPHADDD      Y3, Y2, Y2
	VPHADDD      Y2, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPADDD       X1, X0, X0
	VMOVDQU      X0, (DX)

	ADDQ $16, DX
	ADDQ R8, DI
	DECQ R9
	JNZ  fourRows

	VZEROUPPER
	RET
