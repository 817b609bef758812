package main

import (
	"github.com/mmcloughlin/avo/attr"
	asm "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (s instructionSet) accumulate() {
	begin("accumulate"+s.name, "func(out, start, weights *float32, offsets *uint32, values *float32, count, width int, slope float32)")
	out, start, weights, offsets, values := pointer("out"), pointer("start"), pointer("weights"), pointer("offsets"), pointer("values")
	count := integer("count")
	variants("width", s.widths, func(width int) {
		sums := s.load(start, width)
		loop(count, 1, func(index reg.GPVirtual) {
			row := asm.GP64()
			asm.MOVL(offsets.Idx(index, floatBytes), row.As32())
			asm.LEAQ(weights.Idx(row, floatBytes), row)
			s.addRow(op.Mem{Base: row}, s.broadcast(values.Idx(index, floatBytes)), sums)
		})
		s.activate(sums, s.broadcast(argument("slope")))
		s.store(sums, out)
	})
}

// multiply works on a tile of up to six rows by some vectors, so that a weight
// is read once for all the rows. Meanwhile it prefetches the weights that lie
// ahead by that many bytes. Strides and steps are in bytes too.
func (s instructionSet) multiply(name string, vectors int) {
	begin(name+s.name,
		"func(out, start, weights, in *float32, ahead, outStride, inStride, inStep, rows, count, width int, slope float32)")
	out, start, weights, ahead := pointer("out"), pointer("start"), pointer("weights"), integer("ahead")
	inStride, inStep, widthBytes := integer("inStride"), integer("inStep"), integer("width")
	asm.SHLQ(op.U8(2), widthBytes)
	variants("rows", []int{6, 5, 4, 3, 2, 1}, func(rows int) {
		loop(widthBytes, vectors*s.bytes(), func(column reg.GPVirtual) {
			sums := make([][]reg.VecVirtual, rows)
			for row := range sums {
				sums[row] = s.load(start.Idx(column, 1), vectors*s.lanes)
			}
			// An address can add one or two strides, so each pointer serves three rows.
			in, weight, left := []reg.Register{integer("in")}, asm.GP64(), integer("count")
			if rows > 3 {
				in = append(in, asm.GP64())
				asm.LEAQ(op.Mem{Base: in[0], Index: inStride, Scale: 2}, in[1])
				asm.ADDQ(inStride, in[1])
			}
			asm.LEAQ(weights.Idx(column, 1), weight)
			next := newLabel("input")
			place(next)
			columns := s.load(op.Mem{Base: weight}, vectors*s.lanes)
			for at := 0; at < vectors*s.bytes(); at += lineBytes {
				asm.PREFETCHT0(op.Mem{Base: weight, Index: ahead, Scale: 1, Disp: at})
			}
			for row := range sums {
				address := op.Mem{Base: in[row/3]}
				if row%3 > 0 {
					address = address.Idx(inStride, uint8(row%3))
				}
				value := s.broadcast(address)
				for i, sum := range sums[row] {
					s.addProduct(columns[i], value, sum)
				}
			}
			for _, rowPointer := range in {
				asm.ADDQ(inStep, rowPointer)
			}
			asm.ADDQ(widthBytes, weight)
			asm.DECQ(left)
			asm.JNZ(next)

			slope, to := s.broadcast(argument("slope")), asm.GP64()
			asm.LEAQ(out.Idx(column, 1), to)
			for _, row := range sums {
				s.activate(row, slope)
				s.store(row, op.Mem{Base: to})
				asm.ADDQ(argument("outStride"), to)
			}
		})
	})
}

func compactAVX2() {
	begin("compactAVX2", "func(offsets *uint32, values, input *float32, length int, stride int32, packings *[256][8]uint8) int")
	offsets, values, input, packings := pointer("offsets"), pointer("values"), pointer("input"), pointer("packings")
	stride, base, advance, nothing, count := avx2.broadcast(argument("stride")), avx2.zero(), asm.YMM(), avx2.zero(), asm.GP64()
	asm.VPSLLD(op.U8(3), stride, advance)
	asm.XORQ(count, count)
	loop(integer("length"), avx2.lanes, func(index reg.GPVirtual) {
		x, order, mask := asm.YMM(), asm.YMM(), asm.GP64()
		asm.VMOVUPS(input.Idx(index, floatBytes), x)
		asm.VCMPPS(notEqual, nothing, x, order)
		asm.VMOVMSKPS(order, mask.As32())
		asm.VPMOVZXBD(packings.Idx(mask, 8), order)
		asm.VPERMPS(x, order, x)
		asm.VMOVUPS(x, values.Idx(count, floatBytes))
		asm.VPMADDWD(stride, order, order) // both fit in 15 bits, and this is cheaper than VPMULLD
		asm.VPADDD(base, order, order)
		asm.VMOVDQU(order, offsets.Idx(count, floatBytes))
		asm.VPADDD(advance, base, base)
		asm.POPCNTQ(mask, mask)
		asm.ADDQ(mask, count)
	})
	asm.Store(count, asm.ReturnIndex(0))
	end()
}

// compactAVX512 compresses in registers, because Zen 4 is very slow to compress into memory.
func compactAVX512() {
	laneNumbers := asm.GLOBL("laneNumbers", attr.RODATA|attr.NOPTR)
	for lane := range avx512.lanes {
		asm.DATA(lane*floatBytes, op.U32(lane))
	}
	begin("compactAVX512", "func(offsets *uint32, values, input *float32, length int, stride int32) int")
	offsets, values, input, length := pointer("offsets"), pointer("values"), pointer("input"), integer("length")
	stride, starts, advance, nothing, count := avx512.broadcast(argument("stride")), asm.ZMM(), asm.ZMM(), avx512.zero(), asm.GP64()
	asm.VPMULLD(laneNumbers, stride, starts)
	asm.VPSLLD(op.U8(4), stride, advance)
	asm.XORQ(count, count)
	pack := func(x reg.VecVirtual) {
		nonzero, packed, mask := asm.K(), asm.ZMM(), asm.GP64()
		asm.VCMPPS(notEqual, nothing, x, nonzero)
		asm.VCOMPRESSPS(x, nonzero, x)
		asm.VMOVUPS(x, values.Idx(count, floatBytes))
		asm.VMOVAPS(starts, packed)
		asm.VPCOMPRESSD(packed, nonzero, packed)
		asm.VMOVUPS(packed, offsets.Idx(count, floatBytes))
		asm.KMOVW(nonzero, mask.As32())
		asm.POPCNTQ(mask, mask)
		asm.ADDQ(mask, count)
	}
	whole, done := copied(length), newLabel("done")
	asm.ANDQ(op.I8(-16), whole)
	loop(whole, avx512.lanes, func(index reg.GPVirtual) {
		pack(avx512.load(input.Idx(index, floatBytes), avx512.lanes)[0])
		asm.VPADDD(advance, starts, starts)
	})
	asm.CMPQ(whole, length)
	asm.JE(done)
	rest := avx512.zero()
	asm.VMOVUPS(input.Idx(whole, floatBytes), rest.AsY())
	pack(rest)
	place(done)
	asm.Store(count, asm.ReturnIndex(0))
	end()
}
