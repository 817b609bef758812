package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/reg"
)

func (s instructionSet) tanh() {
	const tanhFloats = 32
	begin("tanh"+s.name, "func(values *float32, count int, constants *[12]float32)")
	values, constants := pointer("values"), pointer("constants")
	loop(integer("count"), tanhFloats, func(index reg.GPVirtual) {
		at := values.Idx(index, floatBytes)
		xs, signBit := s.load(at, tanhFloats), s.broadcast(constantBits(1<<31))
		for _, x := range xs {
			asm.VORPS(signBit, x, x)
			asm.VADDPS(x, x, x)
		}
		decays, one := s.exp(constants, xs...), s.broadcast(constant(1))
		for i, decay := range decays {
			size, sign := s.vector(), s.vector()
			asm.VSUBPS(decay, one, size)
			asm.VADDPS(one, decay, decay)
			asm.VDIVPS(decay, size, size)
			asm.VANDPS(at.Offset(i*s.bytes()), signBit, sign)
			asm.VORPS(sign, size, decay)
		}
		s.store(decays, at)
	})
	end()
}

func sumOfSquaresAVX2() {
	begin("sumOfSquaresAVX2", "func(values *float32, count int) (sum float32)")
	values, sum := pointer("values"), avx2.zero()
	loop(integer("count"), sumLanes, func(index reg.GPVirtual) {
		x := avx2.load(values.Idx(index, floatBytes), sumLanes)[0]
		avx2.addProduct(x, x, sum)
	})
	asm.VMOVSS(avx2.totals(sum, sum, sum, sum), result("sum"))
	end()
}

func (s instructionSet) rescale() {
	begin("rescale"+s.name, "func(values, gain, shift *float32, count int, scale, slope float32)")
	values, gain, shift := pointer("values"), pointer("gain"), pointer("shift")
	scale, slope := s.broadcast(argument("scale")), s.broadcast(argument("slope"))
	loop(integer("count"), s.lanes, func(index reg.GPVirtual) {
		x := s.vector()
		asm.VMULPS(values.Idx(index, floatBytes), scale, x)
		asm.VMULPS(gain.Idx(index, floatBytes), x, x)
		asm.VADDPS(shift.Idx(index, floatBytes), x, x)
		s.activate([]reg.VecVirtual{x}, slope)
		asm.VMOVUPS(x, values.Idx(index, floatBytes))
	})
	end()
}
