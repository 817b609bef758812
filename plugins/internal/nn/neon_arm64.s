//go:build !purego

#include "textflag.h"

// Go's assembler has only the fused form of vector arithmetic, which would
// round differently from other CPUs. These encode Vd.4S = Vn.4S op Vm.4S.
#define FMUL4(m, n, d) WORD $(0x6E20DC00 | (m)<<16 | (n)<<5 | (d))
#define FADD4(m, n, d) WORD $(0x4E20D400 | (m)<<16 | (n)<<5 | (d))
#define FMAX4(m, n, d) WORD $(0x4E20F400 | (m)<<16 | (n)<<5 | (d))
#define FADDP4(m, n, d) WORD $(0x6E20D400 | (m)<<16 | (n)<<5 | (d))

// Adds V31 times the next 16 weights at R7 to the four sums from register s.
#define ADD16(s) \
	VLD1.P 64(R7), [V16.S4, V17.S4, V18.S4, V19.S4]; \
	FMUL4(31, 16, 16); FMUL4(31, 17, 17); FMUL4(31, 18, 18); FMUL4(31, 19, 19); \
	FADD4(16, s, s); FADD4(17, (s+1), (s+1)); FADD4(18, (s+2), (s+2)); FADD4(19, (s+3), (s+3))

// Applies the slope in V31 to the four sums from register s.
#define ACTIVATE16(s) \
	FMUL4(31, s, 16); FMUL4(31, (s+1), 17); FMUL4(31, (s+2), 18); FMUL4(31, (s+3), 19); \
	FMAX4(16, s, s); FMAX4(17, (s+1), (s+1)); FMAX4(18, (s+2), (s+2)); FMAX4(19, (s+3), (s+3))

#define ARGUMENTS \
	MOVD out+0(FP), R0; MOVD start+8(FP), R1; MOVD weights+16(FP), R2; \
	MOVD offsets+24(FP), R3; MOVD values+32(FP), R4; MOVD count+40(FP), R5; MOVWU slope+48(FP), R6

// Puts the next term's value in V31 and its row of weights in R7.
#define NEXT_TERM \
	MOVWU.P 4(R3), R7; ADD R7<<2, R2, R7; VLD1R.P 4(R4), [V31.S4]; SUB $1, R5

TEXT ·accumulate64NEON(SB), NOSPLIT, $0-52
	ARGUMENTS
	VLD1.P 64(R1), [V0.S4, V1.S4, V2.S4, V3.S4]
	VLD1.P 64(R1), [V4.S4, V5.S4, V6.S4, V7.S4]
	VLD1.P 64(R1), [V8.S4, V9.S4, V10.S4, V11.S4]
	VLD1.P 64(R1), [V12.S4, V13.S4, V14.S4, V15.S4]
	CBZ R5, done

next:
	NEXT_TERM
	ADD16(0); ADD16(4); ADD16(8); ADD16(12)
	CBNZ R5, next

done:
	VDUP R6, V31.S4
	ACTIVATE16(0); ACTIVATE16(4); ACTIVATE16(8); ACTIVATE16(12)
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R0)
	VST1.P [V4.S4, V5.S4, V6.S4, V7.S4], 64(R0)
	VST1.P [V8.S4, V9.S4, V10.S4, V11.S4], 64(R0)
	VST1.P [V12.S4, V13.S4, V14.S4, V15.S4], 64(R0)
	RET

TEXT ·accumulate32NEON(SB), NOSPLIT, $0-52
	ARGUMENTS
	VLD1.P 64(R1), [V0.S4, V1.S4, V2.S4, V3.S4]
	VLD1.P 64(R1), [V4.S4, V5.S4, V6.S4, V7.S4]
	CBZ R5, done

next:
	NEXT_TERM
	ADD16(0); ADD16(4)
	CBNZ R5, next

done:
	VDUP R6, V31.S4
	ACTIVATE16(0); ACTIVATE16(4)
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R0)
	VST1.P [V4.S4, V5.S4, V6.S4, V7.S4], 64(R0)
	RET

// Adds eight products of the row, in V16 and V17, with the query at R to the sums s and s+1.
#define DOT8(R, s) \
	VLD1.P 32(R), [V18.S4, V19.S4]; \
	FMUL4(16, 18, 18); FMUL4(17, 19, 19); FADD4(18, s, s); FADD4(19, (s+1), (s+1))

#define CLEAR(V) VEOR V.B16, V.B16, V.B16

TEXT ·fourDotsNEON(SB), NOSPLIT, $0-32
	MOVD out+0(FP), R0
	MOVD rows+16(FP), R1
	MOVD count+24(FP), R2

row:
	MOVD queries+8(FP), R3
	ADD $512, R3, R4
	ADD $512, R4, R5
	ADD $512, R5, R6
	MOVD $16, R7
	CLEAR(V0); CLEAR(V1); CLEAR(V2); CLEAR(V3); CLEAR(V4); CLEAR(V5); CLEAR(V6); CLEAR(V7)

eight:
	VLD1.P 32(R1), [V16.S4, V17.S4]
	DOT8(R3, 0); DOT8(R4, 2); DOT8(R5, 4); DOT8(R6, 6)
	SUB $1, R7
	CBNZ R7, eight

	// Three rounds of pairwise sums leave one total for each query.
	FADDP4(1, 0, 0); FADDP4(3, 2, 2); FADDP4(5, 4, 4); FADDP4(7, 6, 6)
	FADDP4(2, 0, 0); FADDP4(6, 4, 4)
	FADDP4(4, 0, 0)
	VST1.P [V0.S4], 16(R0)
	SUB $1, R2
	CBNZ R2, row
	RET
