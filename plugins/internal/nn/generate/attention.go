package main

import (
	asm "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	heads      = 4
	headsBytes = heads * floatBytes

	// A sum along a row is kept in eight lanes, whatever the width of a vector.
	sumLanes = 8
	sumBytes = sumLanes * floatBytes
)

// sse has a lane for each head.
var sse = instructionSet{lanes: heads, vector: asm.XMM}

// addPairs returns a0+a1, a2+a3, b0+b1, b2+b3 for each four lanes.
func (s instructionSet) addPairs(a, b reg.VecVirtual) reg.VecVirtual {
	even, odd := s.vector(), s.vector()
	asm.VSHUFPS(op.U8(0b10_00_10_00), b, a, even)
	asm.VSHUFPS(op.U8(0b11_01_11_01), b, a, odd)
	asm.VADDPS(odd, even, even)
	return even
}

// totals adds up each eight lanes of four vectors, as ((0+1)+(2+3)) + ((4+5)+(6+7)).
func (s instructionSet) totals(a, b, c, d reg.VecVirtual) reg.Register {
	halves := s.addPairs(s.addPairs(a, b), s.addPairs(c, d))
	if s.lanes == avx512.lanes {
		low, high := asm.ZMM(), asm.ZMM()
		asm.VSHUFF32X4(op.U8(0b10_00), halves, halves, low)
		asm.VSHUFF32X4(op.U8(0b11_01), halves, halves, high)
		asm.VADDPS(high, low, low)
		return low.AsY()
	}
	high := asm.XMM()
	asm.VEXTRACTF128(op.U8(1), halves, high)
	asm.VADDPS(high, halves.AsX(), high)
	return high
}

// fourDots with AVX-512 takes two rows at once, one in each half of a vector, so count must be even.
func (s instructionSet) fourDots() {
	begin("fourDots"+s.name, "func(out *[4]float32, queries *[4][128]float32, rows *[128]float32, count int)")
	out, queries, rows := pointer("out"), pointer("queries"), pointer("rows")
	together := s.lanes / sumLanes
	loop(integer("count"), together, func(reg.GPVirtual) {
		sums := [heads]reg.VecVirtual{s.zero(), s.zero(), s.zero(), s.zero()}
		for at := 0; at < rowBytes; at += sumBytes {
			x := s.eightOfEachRow(rows.Offset(at))
			for head, sum := range sums {
				s.addProduct(s.eightForEachRow(queries.Offset(head*rowBytes+at)), x, sum)
			}
		}
		asm.VMOVUPS(s.totals(sums[0], sums[1], sums[2], sums[3]), out)
		asm.ADDQ(op.U8(together*headsBytes), out.Base)
		asm.ADDQ(op.U32(together*rowBytes), rows.Base)
	})
	end()
}

func (s instructionSet) eightOfEachRow(first op.Mem) reg.VecVirtual {
	if s.lanes == sumLanes {
		return s.load(first, sumLanes)[0]
	}
	x := asm.ZMM()
	asm.VBROADCASTF32X8(first, x)
	asm.VINSERTF32X8(op.U8(1), first.Offset(rowBytes), x, x)
	return x
}

func (s instructionSet) eightForEachRow(from op.Mem) op.Op {
	if s.lanes == sumLanes {
		return from
	}
	x := asm.ZMM()
	asm.VBROADCASTF32X8(from, x)
	return x
}

// softmax may change the scores after the last, up to a whole vector.
func (s instructionSet) softmax() {
	begin("softmax"+s.name, "func(scores *[4]float32, scales *float32, count int, constants *[12]float32)")
	scores, scales, constants, scaleBytes := pointer("scores"), pointer("scales"), pointer("constants"), integer("count")
	asm.SHLQ(op.U8(2), scaleBytes)
	eachRow := func(step int, body func(score, scale op.Mem)) {
		loop(scaleBytes, step*floatBytes, func(at reg.GPVirtual) { body(scores.Idx(at, heads), scales.Idx(at, 1)) })
	}

	highest := sse.broadcast(scales)
	asm.VMULPS(scores, highest, highest)
	eachRow(1, func(score, scale op.Mem) {
		x := sse.broadcast(scale)
		asm.VMULPS(score, x, x)
		asm.VMOVUPS(x, score)
		asm.VMAXPS(highest, x, highest)
	})
	spilled, allHighest := asm.AllocLocal(headsBytes), s.vector()
	asm.VMOVUPS(highest, spilled)
	if s.lanes == avx512.lanes {
		asm.VBROADCASTF32X4(spilled, allHighest)
	} else {
		asm.VBROADCASTF128(spilled, allHighest)
	}
	eachRow(s.lanes/heads, func(score, _ op.Mem) {
		x := s.load(score, s.lanes)[0]
		asm.VSUBPS(allHighest, x, x)
		asm.VMOVUPS(s.exp(constants, x)[0], score)
	})
	sum, share := sse.zero(), sse.broadcast(constant(1))
	eachRow(1, func(score, _ op.Mem) { asm.VADDPS(score, sum, sum) })
	asm.VDIVPS(sum, share, share)
	eachRow(1, func(score, scale op.Mem) {
		x := sse.broadcast(scale)
		asm.VMULPS(share, x, x)
		asm.VMULPS(score, x, x)
		asm.VMOVUPS(x, score)
	})
	end()
}

// exp uses xs up. It takes each step for all of them in turn, so that none waits for its last.
func (s instructionSet) exp(constants op.Mem, xs ...reg.VecVirtual) []reg.VecVirtual {
	at := func(i int) reg.VecVirtual { return s.broadcast(constants.Offset(i * floatBytes)) }
	shifted, sums := make([]reg.VecVirtual, len(xs)), make([]reg.VecVirtual, len(xs))
	each := func(constant reg.VecVirtual, step func(i int, constant reg.VecVirtual)) {
		for i := range xs {
			step(i, constant)
		}
	}
	each(at(0), func(i int, least reg.VecVirtual) { asm.VMAXPS(least, xs[i], xs[i]) })
	each(at(1), func(i int, log2E reg.VecVirtual) {
		shifted[i] = s.vector()
		asm.VMULPS(log2E, xs[i], shifted[i])
	})
	wholes := make([]reg.VecVirtual, len(xs))
	each(at(2), func(i int, rounder reg.VecVirtual) {
		wholes[i] = s.vector()
		asm.VADDPS(rounder, shifted[i], shifted[i])
		asm.VSUBPS(rounder, shifted[i], wholes[i])
	})
	for place := 3; place <= 4; place++ {
		each(at(place), func(i int, ln2 reg.VecVirtual) {
			part := s.vector()
			asm.VMULPS(ln2, wholes[i], part)
			asm.VSUBPS(part, xs[i], xs[i])
		})
	}
	horner := func(i int, coefficient reg.VecVirtual) {
		asm.VMULPS(xs[i], sums[i], sums[i])
		asm.VADDPS(coefficient, sums[i], sums[i])
	}
	for i := range sums {
		sums[i] = at(5)
	}
	for place := 6; place < 12; place++ {
		each(at(place), horner)
	}
	each(s.broadcast(constant(1)), horner)
	for i, sum := range sums {
		asm.VPSLLD(op.U8(23), shifted[i], shifted[i])
		asm.VPADDD(shifted[i], sum, sum)
	}
	return sums
}

// inverseDeviationsAVX2 serves AVX-512 too: it waits on chains of additions, which wider vectors do not shorten.
func inverseDeviationsAVX2() {
	begin("inverseDeviationsAVX2", "func(out *float32, rows *[128]float32, count int, epsilon float32)")
	out, rows := pointer("out"), pointer("rows")
	share, one, nothing := sse.broadcast(constant(1.0/rowFloats)), sse.broadcast(constant(1)), sse.zero()
	loop(integer("count"), 1, func(index reg.GPVirtual) {
		sum, squares := avx2.zero(), avx2.zero()
		for at := 0; at < rowBytes; at += sumBytes {
			x := avx2.load(rows.Offset(at), sumLanes)[0]
			asm.VADDPS(x, sum, sum)
			avx2.addProduct(x, x, squares)
		}
		mean, x := asm.XMM(), asm.XMM()
		asm.VMULPS(avx2.totals(sum, squares, sum, squares), share, mean)
		asm.VMOVSHDUP(mean, x) // the mean square
		asm.VMULSS(mean, mean, mean)
		asm.VSUBSS(mean, x, x)
		asm.VMAXSS(x, nothing, x)
		asm.VADDSS(argument("epsilon"), x, x)
		asm.VSQRTSS(x, x, x)
		asm.VDIVSS(x, one, x)
		asm.VMOVSS(x, out.Idx(index, floatBytes))
		asm.ADDQ(op.U32(rowBytes), rows.Base)
	})
	end()
}
