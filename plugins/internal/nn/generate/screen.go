package main

import (
	asm "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	wordBytes   = 4
	rowWords    = rowFloats / wordBytes
	inputLevels = 127
	inputZero   = 128

	// The layout of nn.screen.
	screenUnits     = 64
	fieldBytes      = screenUnits * floatBytes
	screenStart     = 0
	screenStep      = screenStart + fieldBytes
	screenRemainder = screenStep + fieldBytes
	screenBias      = screenRemainder + fieldBytes
	screenWeights   = screenBias + fieldBytes
)

// quantiseAVX2 rounds a row to bytes. It returns their step, and no less than the row's length.
func quantiseAVX2() {
	begin("quantiseAVX2", "func(words *[32]uint32, row *[128]float32) (step, length float32)")
	s, words, row := avx2, pointer("words"), pointer("row")
	// The least size keeps the step finite, and covers any square that underflows.
	allButSign, largest, squares := s.broadcast(constantBits(1<<31-1)), s.broadcast(constant(0x1p-24)), s.broadcast(constant(0x1p-48))
	for at := 0; at < rowBytes; at += s.bytes() {
		size := s.vector()
		asm.VANDPS(row.Offset(at), allButSign, size)
		asm.VMAXPS(size, largest, largest)
		s.addProduct(size, size, squares)
	}
	length, other, levels, factor := s.totals(squares, squares, squares, squares), s.vector(), s.broadcast(constant(inputLevels)), s.vector()
	asm.VSQRTSS(length, length, length)
	asm.VMOVSS(length, result("length"))
	asm.VPERM2F128(op.U8(1), largest, largest, other)
	asm.VMAXPS(other, largest, largest)
	for _, swap := range []op.U8{0b01_00_11_10, 0b10_11_00_01} {
		asm.VPERMILPS(swap, largest, other)
		asm.VMAXPS(other, largest, largest)
	}
	asm.VDIVPS(largest, levels, factor)
	asm.VDIVPS(levels, largest, largest)
	asm.VMOVSS(largest.AsX(), result("step"))

	for at := 0; at < rowWords*wordBytes; at += s.bytes() {
		word := s.broadcast(constantBits(inputZero * 0x01010101))
		for place := range wordBytes {
			level := s.vector()
			asm.VMULPS(row.Offset(at+place*rowWords*floatBytes), factor, level)
			asm.VCVTPS2DQ(level, level)
			asm.VPSLLD(op.U8(8*place), level, level)
			asm.VPADDD(level, word, word)
		}
		asm.VMOVUPS(word, words.Offset(at))
	}
	end()
}

// screen writes each unit's bound, or zero if that is negative. A NaN stays.
func (s instructionSet) screen() {
	begin("screen"+s.name, "func(out *float32, screens *int32, count int, words *[32]uint32, step, length float32)")
	out, screen, words := pointer("out"), pointer("screens"), pointer("words")
	ones, nothing, step, length := s.broadcast(constantBits(1<<16|1)), s.zero(), s.broadcast(argument("step")), s.broadcast(argument("length"))
	loop(argument("count"), 1, func(reg.GPVirtual) {
		sums, weights := s.load(screen.Offset(screenStart), screenUnits), op.Mem{Base: copied(screen.Base), Disp: screenWeights}
		loop(op.U8(rowWords), 1, func(index reg.GPVirtual) {
			word := s.broadcast(words.Idx(index, wordBytes))
			for i, sum := range sums {
				products := s.vector()
				asm.VPMADDUBSW(weights.Offset(i*s.bytes()), word, products)
				asm.VPMADDWD(ones, products, products)
				asm.VPADDD(products, sum, sum)
			}
			asm.ADDQ(op.U32(screenUnits*wordBytes), weights.Base)
		})
		for i, bound := range sums {
			unit := screen.Offset(i * s.bytes())
			asm.VCVTDQ2PS(bound, bound)
			asm.VMULPS(unit.Offset(screenStep), bound, bound)
			asm.VMULPS(step, bound, bound)
			s.addProduct(unit.Offset(screenRemainder), length, bound)
			asm.VADDPS(unit.Offset(screenBias), bound, bound)
			asm.VMAXPS(bound, nothing, bound)
		}
		s.store(sums, out)
		asm.ADDQ(op.U32(fieldBytes), out.Base)
		asm.LEAQ(weights, screen.Base)
	})
	end()
}

// chosenUnitsAVX2 sets out[unit] to ReLU(rows[unit] · input + bias[unit]), four units
// at a time. It reads the list to a multiple of four, and prefetches for four more.
func chosenUnitsAVX2() {
	const together = 4
	begin("chosenUnitsAVX2", "func(out, bias *float32, rows, input *[128]float32, units *uint32, count int)")
	s, out, bias, rows, input, units := avx2, pointer("out"), pointer("bias"), pointer("rows"), pointer("input"), pointer("units")
	nothing := sse.zero()
	loop(argument("count"), together, func(index reg.GPVirtual) {
		unitAt := func(i int) reg.GPVirtual {
			unit := asm.GP64()
			asm.MOVL(units.Idx(index, floatBytes).Offset(i*floatBytes), unit.As32())
			return unit
		}
		rowAt := func(i int) op.Mem {
			row := unitAt(i)
			asm.SHLQ(rowShift, row)
			asm.ADDQ(rows.Base, row)
			return op.Mem{Base: row}
		}
		var chosen [together]op.Mem
		var sums [together]reg.VecVirtual
		for i := range together {
			ahead := rowAt(together + i)
			for at := 0; at < rowBytes; at += 2 * lineBytes {
				asm.PREFETCHT0(ahead.Offset(at))
			}
			chosen[i], sums[i] = rowAt(i), s.zero()
		}
		for at := 0; at < rowBytes; at += sumBytes {
			x := s.load(input.Offset(at), sumLanes)[0]
			for i, sum := range sums {
				s.addProduct(chosen[i].Offset(at), x, sum)
			}
		}
		totals, biases := s.totals(sums[0], sums[1], sums[2], sums[3]), sse.zero()
		for i := range together {
			asm.VINSERTPS(op.U8(i<<4), bias.Idx(unitAt(i), floatBytes), biases, biases)
		}
		asm.VADDPS(biases, totals, totals)
		asm.VMAXPS(nothing, totals, totals)
		for i := range together {
			asm.VEXTRACTPS(op.U8(i), totals, out.Idx(unitAt(i), floatBytes))
		}
	})
	end()
}
