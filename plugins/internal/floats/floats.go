// Package floats decodes the little-endian floating-point formats in which
// checkpoints store weights.
package floats

import (
	"encoding/binary"
	"math"
)

// Format is one way to store a number.
type Format struct {
	Bytes  int
	Decode func([]byte) float32 // reads the first Bytes bytes
}

// The IEEE 754 formats, and bfloat16.
var (
	F64  = Format{8, func(b []byte) float32 { return float32(math.Float64frombits(binary.LittleEndian.Uint64(b))) }}
	F32  = Format{4, func(b []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(b)) }}
	F16  = Format{2, decodeHalf}
	BF16 = Format{2, func(b []byte) float32 { return math.Float32frombits(uint32(binary.LittleEndian.Uint16(b)) << 16) }}
)

func decodeHalf(b []byte) float32 {
	bits := uint32(binary.LittleEndian.Uint16(b))
	shifted := bits>>15<<31 | bits&0x7fff<<13
	if bits&0x7c00 == 0x7c00 { // infinite, or NaN
		return math.Float32frombits(shifted | 0x7f800000)
	}
	return float32(math.Float32frombits(shifted) * 0x1p112) // the exponents' biases differ by 112
}
