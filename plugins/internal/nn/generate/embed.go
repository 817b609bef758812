package main

import (
	asm "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	entityFloats = 24
	rowShift     = op.U8(9) // rowBytes is 1 << 9

	// The layout of nn.Anchor.
	anchorHidden = 0
	anchorOutput = anchorHidden + rowBytes
	anchorSlopes = anchorOutput + rowBytes
	anchorInput  = anchorSlopes + entityFloats*rowBytes

	flipBytes = rowFloats / 8 // a bit for each hidden unit
)

// embed makes two passes, so that the second knows the length of its loops early.
func (s instructionSet) embed() {
	begin("embed"+s.name,
		"func(out *[128]float32, inputs *float32, anchors *uintptr, count int, first, second, sizes *[128]float32, flips *[2]uint64)")
	s.extrapolate()
	s.correct()
	end()
}

// heldFloats is how many sums eight vectors hold.
func (s instructionSet) heldFloats() int { return 8 * s.lanes }

// extrapolate sets each output as if the hidden units fired as at its anchor. It
// notes each unit's size, and whether its sign has flipped.
func (s instructionSet) extrapolate() {
	differences := asm.AllocLocal(entityFloats * floatBytes)
	out, input, anchors, first, sizes, flips := pointer("out"), pointer("inputs"), pointer("anchors"), pointer("first"), pointer("sizes"), pointer("flips")
	nothing, allButSign := avx2.zero(), s.broadcast(constantBits(1<<31-1))
	loop(argument("count"), 1, func(index reg.GPVirtual) {
		anchor, differing := op.Mem{Base: asm.GP64()}, asm.GP64()
		asm.MOVQ(anchors.Idx(index, 8), anchor.Base)
		asm.XORQ(differing, differing)
		for i, x := range avx2.load(input, entityFloats) {
			mask := asm.GP64()
			asm.VSUBPS(anchor.Offset(anchorInput+i*avx2.bytes()), x, x)
			asm.VMOVUPS(x, differences.Offset(i*avx2.bytes()))
			asm.VCMPPS(notEqual, nothing, x, x)
			asm.VMOVMSKPS(x, mask.As32())
			asm.SHLQ(op.U8(i*avx2.lanes), mask)
			asm.ORQ(mask, differing)
		}
		moved := func(start, weights op.Mem) []reg.VecVirtual {
			sums := s.load(start, s.heldFloats())
			eachBit(copied(differing), func(bit reg.GPVirtual) { s.addRowAt(bit, weights, differences, sums) })
			return sums
		}
		for at := 0; at < rowBytes; at += s.heldFloats() * floatBytes {
			for i, hidden := range moved(anchor.Offset(anchorHidden+at), first.Offset(at)) {
				offset, flipped := at+i*s.bytes(), s.vector()
				asm.VXORPS(anchor.Offset(anchorHidden+offset), hidden, flipped)
				s.storeSigns(flipped, flips.Offset(offset/floatBytes/8))
				asm.VANDPS(allButSign, hidden, hidden)
				asm.VMOVUPS(hidden, sizes.Offset(offset))
			}
			s.store(moved(anchor.Offset(anchorOutput+at), anchor.Offset(anchorSlopes+at)), out.Offset(at))
		}
		asm.ADDQ(op.U8(entityFloats*floatBytes), input.Base)
		nextEntity(out, sizes, flips)
	})
}

// correct adds what the flipped units change, and applies the ReLU.
func (s instructionSet) correct() {
	out, second, sizes, flips := pointer("out"), pointer("second"), pointer("sizes"), pointer("flips")
	slope := s.zero()
	loop(argument("count"), 1, func(reg.GPVirtual) {
		for at := 0; at < rowBytes; at += s.heldFloats() * floatBytes {
			sums := s.load(out.Offset(at), s.heldFloats())
			for unit := 0; unit < rowFloats; unit += 64 {
				flipped := asm.GP64()
				asm.MOVQ(flips.Offset(unit/8), flipped)
				eachBit(flipped, func(bit reg.GPVirtual) {
					s.addRowAt(bit, second.Offset(unit*rowBytes+at), sizes.Offset(unit*floatBytes), sums)
				})
			}
			s.activate(sums, slope)
			s.store(sums, out.Offset(at))
		}
		nextEntity(out, sizes, flips)
	})
}

func nextEntity(out, sizes, flips op.Mem) {
	asm.ADDQ(op.U32(rowBytes), out.Base)
	asm.ADDQ(op.U32(rowBytes), sizes.Base)
	asm.ADDQ(op.U8(flipBytes), flips.Base)
}

// addRowAt adds values[index] × rows[index] to sums, and uses index up.
func (s instructionSet) addRowAt(index reg.GPVirtual, rows, values op.Mem, sums []reg.VecVirtual) {
	value := s.broadcast(values.Idx(index, floatBytes))
	asm.SHLQ(rowShift, index)
	asm.ADDQ(rows.Base, index)
	s.addRow(op.Mem{Base: index, Disp: rows.Disp}, value, sums)
}

func (s instructionSet) storeSigns(v reg.VecVirtual, to op.Mem) {
	if s.lanes == avx512.lanes {
		signs := asm.K()
		asm.VPMOVD2M(v, signs)
		asm.KMOVW(signs, to)
		return
	}
	signs := asm.GP32()
	asm.VMOVMSKPS(v, signs)
	asm.MOVB(signs.As8L(), to)
}
