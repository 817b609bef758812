// Command generate writes the AVX2 kernels. It is a module of its own so that
// Dugout's users do not download avo.
//
// No kernel uses FMA, and each adds in the order of its twin in kernels.go, so
// that all of them give the same bits.
package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/attr"
	asm "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	lanes       = 8
	vectorBytes = 4 * lanes
	rowVectors  = 128 / lanes
)

func main() {
	asm.ConstraintExpr("!purego")
	accumulate(64)
	accumulate(32)
	compact()
	fourDots()
	moments()
	exp()
	asm.Generate()
}

func begin(name, signature string) {
	asm.TEXT(name, attr.NOSPLIT, signature)
	asm.Pragma("noescape")
}

func end() {
	asm.VZEROUPPER()
	asm.RET()
}

func integer(name string) reg.Register { return asm.Load(asm.Param(name), asm.GP64()) }
func pointer(name string) op.Mem       { return op.Mem{Base: integer(name)} }

func broadcast(name string) reg.VecVirtual {
	all := asm.YMM()
	address, err := asm.Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	asm.VBROADCASTSS(address.Addr, all)
	return all
}

func zero() reg.VecVirtual {
	v := asm.YMM()
	asm.VXORPS(v, v, v)
	return v
}

func filled(bits uint32) reg.VecVirtual {
	scalar, v := asm.GP32(), asm.YMM()
	asm.MOVL(op.U32(bits), scalar)
	asm.VMOVD(scalar, v.AsX())
	asm.VPBROADCASTD(v.AsX(), v)
	return v
}

func constant(x float32) reg.VecVirtual { return filled(math.Float32bits(x)) }

// loop runs body with an index from 0 to count, in steps.
func loop(count reg.Register, step uint8, body func(index reg.GPVirtual)) {
	index := asm.GP64()
	asm.XORQ(index, index)
	asm.JMP(op.LabelRef("test"))
	asm.Label("next")
	body(index)
	asm.ADDQ(op.U8(step), index)
	asm.Label("test")
	asm.CMPQ(index, count)
	asm.JL(op.LabelRef("next"))
}

func accumulate(width int) {
	begin(fmt.Sprintf("accumulate%dAVX2", width), "func(out, start, weights *float32, offsets *uint32, values *float32, count int, slope float32)")
	out, start, weights, offsets, values := pointer("out"), pointer("start"), pointer("weights"), pointer("offsets"), pointer("values")
	sums := make([]reg.VecVirtual, width/lanes)
	for i := range sums {
		sums[i] = asm.YMM()
		asm.VMOVUPS(start.Offset(i*vectorBytes), sums[i])
	}
	loop(integer("count"), 1, func(index reg.GPVirtual) {
		row, value := asm.GP64(), asm.YMM()
		asm.MOVL(offsets.Idx(index, 4), row.As32())
		asm.VBROADCASTSS(values.Idx(index, 4), value)
		asm.LEAQ(weights.Idx(row, 4), row)
		for i, sum := range sums {
			product := asm.YMM()
			asm.VMULPS(op.Mem{Base: row, Disp: i * vectorBytes}, value, product)
			asm.VADDPS(product, sum, sum)
		}
	})
	slope := broadcast("slope")
	for i, sum := range sums {
		leaked := asm.YMM()
		asm.VMULPS(slope, sum, leaked)
		asm.VMAXPS(leaked, sum, sum)
		asm.VMOVUPS(sum, out.Offset(i*vectorBytes))
	}
	end()
}

func compact() {
	begin("compactAVX2", "func(offsets *uint32, values, input *float32, length, stride int, packings *[256][8]uint8) int")
	offsets, values, input, packings := pointer("offsets"), pointer("values"), pointer("input"), pointer("packings")
	stride, base, advance, nothing, count := asm.YMM(), zero(), asm.YMM(), zero(), asm.GP64()
	asm.VMOVQ(integer("stride"), stride.AsX())
	asm.VPBROADCASTD(stride.AsX(), stride)
	asm.VPSLLD(op.U8(3), stride, advance)
	asm.XORQ(count, count)
	loop(integer("length"), lanes, func(index reg.GPVirtual) {
		x, order, mask := asm.YMM(), asm.YMM(), asm.GP64()
		const notEqual = 4
		asm.VMOVUPS(input.Idx(index, 4), x)
		asm.VCMPPS(op.U8(notEqual), nothing, x, order)
		asm.VMOVMSKPS(order, mask.As32())
		asm.VPMOVZXBD(packings.Idx(mask, 8), order)
		asm.VPERMPS(x, order, x)
		asm.VMOVUPS(x, values.Idx(count, 4))
		asm.VPMULLD(stride, order, order)
		asm.VPADDD(base, order, order)
		asm.VMOVDQU(order, offsets.Idx(count, 4))
		asm.VPADDD(advance, base, base)
		asm.POPCNTQ(mask, mask)
		asm.ADDQ(mask, count)
	})
	asm.Store(count, asm.ReturnIndex(0))
	end()
}

// total returns the sums of the lanes of four vectors, as ((0+1)+(2+3)) + ((4+5)+(6+7)).
func total(a, b, c, d reg.VecVirtual) reg.Register {
	left, right, high := asm.YMM(), asm.YMM(), asm.XMM()
	asm.VHADDPS(b, a, left)
	asm.VHADDPS(d, c, right)
	asm.VHADDPS(right, left, left)
	asm.VEXTRACTF128(op.U8(1), left, high)
	asm.VADDPS(high, left.AsX(), high)
	return high
}

func fourDots() {
	begin("fourDotsAVX2", "func(out *[4]float32, queries *[4][128]float32, rows *[128]float32, count int)")
	out, queries, rows := pointer("out"), pointer("queries"), pointer("rows")
	loop(integer("count"), 1, func(reg.GPVirtual) {
		sums := [4]reg.VecVirtual{zero(), zero(), zero(), zero()}
		for i := range rowVectors {
			x := asm.YMM()
			asm.VMOVUPS(rows.Offset(i*vectorBytes), x)
			for q, sum := range sums {
				product := asm.YMM()
				asm.VMULPS(queries.Offset((q*rowVectors+i)*vectorBytes), x, product)
				asm.VADDPS(product, sum, sum)
			}
		}
		asm.VMOVUPS(total(sums[0], sums[1], sums[2], sums[3]), out)
		asm.ADDQ(op.U8(16), out.Base)
		asm.ADDQ(op.U32(rowVectors*vectorBytes), rows.Base)
	})
	end()
}

func moments() {
	begin("momentsAVX2", "func(out *[2]float32, row *[128]float32)")
	out, row, sum, squares := pointer("out"), pointer("row"), zero(), zero()
	for i := range rowVectors {
		x := asm.YMM()
		asm.VMOVUPS(row.Offset(i*vectorBytes), x)
		asm.VADDPS(x, sum, sum)
		asm.VMULPS(x, x, x)
		asm.VADDPS(x, squares, squares)
	}
	asm.VMOVQ(total(sum, squares, sum, squares), out)
	end()
}

func exp() {
	begin("expAVX2", "func(values *float32, length int, constants *[12]float32)")
	values, constants := pointer("values"), pointer("constants")
	at := func(i int) reg.VecVirtual {
		v := asm.YMM()
		asm.VBROADCASTSS(constants.Offset(4*i), v)
		return v
	}
	one := constant(1)
	loop(integer("length"), lanes, func(index reg.GPVirtual) {
		x, shifted, whole, part := asm.YMM(), asm.YMM(), asm.YMM(), asm.YMM()
		asm.VMOVUPS(values.Idx(index, 4), x)
		asm.VMAXPS(at(0), x, x)
		asm.VMULPS(at(1), x, shifted)
		rounder := at(2)
		asm.VADDPS(rounder, shifted, shifted)
		asm.VSUBPS(rounder, shifted, whole)
		for i := 3; i <= 4; i++ {
			asm.VMULPS(at(i), whole, part)
			asm.VSUBPS(part, x, x)
		}
		sum := at(5)
		for i := 6; i < 12; i++ {
			asm.VMULPS(x, sum, sum)
			asm.VADDPS(at(i), sum, sum)
		}
		asm.VMULPS(x, sum, sum)
		asm.VADDPS(one, sum, sum)
		asm.VPSLLD(op.U8(23), shifted, shifted)
		asm.VPADDD(shifted, sum, sum)
		asm.VMOVUPS(sum, values.Idx(index, 4))
	})
	end()
}
