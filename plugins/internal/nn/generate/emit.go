package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/attr"
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	floatBytes = 4
	lineBytes  = 64
	rowFloats  = 128
	rowBytes   = rowFloats * floatBytes

	notEqual = op.U8(4) // VCMPPS's predicate; true of NaN
)

// instructionSet is what differs between the two sets of kernels. An AVX2 kernel
// must keep at most 16 vectors alive, or avo gives it registers of AVX-512.
type instructionSet struct {
	name   string
	lanes  int
	vector func() reg.VecVirtual
	widths []int // the numbers of sums that accumulate can hold, widest first
}

var (
	avx2   = instructionSet{"AVX2", 8, asm.YMM, []int{96, 64, 32}}
	avx512 = instructionSet{"AVX512", 16, asm.ZMM, []int{256, 128, 96, 64, 32}}
)

func (s instructionSet) bytes() int { return s.lanes * floatBytes }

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

// argument returns where a parameter lies on the stack.
func argument(name string) op.Mem { return addressOf(asm.Param(name)) }
func result(name string) op.Mem   { return addressOf(asm.Return(name)) }

func addressOf(component gotypes.Component) op.Mem {
	resolved, err := component.Resolve()
	if err != nil {
		panic(err)
	}
	return resolved.Addr
}

func copied(from reg.Register) reg.GPVirtual {
	to := asm.GP64()
	asm.MOVQ(from, to)
	return to
}

var constants = map[uint32]op.Mem{}

// constantBits returns the address of a read-only word.
func constantBits(bits uint32) op.Mem {
	if _, known := constants[bits]; !known {
		constants[bits] = asm.ConstData(fmt.Sprintf("word%08x", bits), op.U32(bits))
	}
	return constants[bits]
}

func constant(x float32) op.Mem { return constantBits(math.Float32bits(x)) }

func (s instructionSet) broadcast(from op.Mem) reg.VecVirtual {
	all := s.vector()
	asm.VBROADCASTSS(from, all)
	return all
}

func (s instructionSet) zero() reg.VecVirtual {
	v := s.vector()
	asm.VXORPS(v, v, v)
	return v
}

// load reads a number of floats into vectors.
func (s instructionSet) load(from op.Mem, floats int) []reg.VecVirtual {
	vectors := make([]reg.VecVirtual, floats/s.lanes)
	for i := range vectors {
		vectors[i] = s.vector()
		asm.VMOVUPS(from.Offset(i*s.bytes()), vectors[i])
	}
	return vectors
}

func (s instructionSet) store(vectors []reg.VecVirtual, to op.Mem) {
	for i, v := range vectors {
		asm.VMOVUPS(v, to.Offset(i*s.bytes()))
	}
}

// addProduct rounds the product before it adds it.
func (s instructionSet) addProduct(a op.Op, b, sum reg.VecVirtual) {
	product := s.vector()
	asm.VMULPS(a, b, product)
	asm.VADDPS(product, sum, sum)
}

// addRow adds value times a row of weights to sums.
func (s instructionSet) addRow(row op.Mem, value reg.VecVirtual, sums []reg.VecVirtual) {
	for i, sum := range sums {
		s.addProduct(row.Offset(i*s.bytes()), value, sum)
	}
}

func (s instructionSet) activate(sums []reg.VecVirtual, slope reg.VecVirtual) {
	for _, sum := range sums {
		leaked := s.vector()
		asm.VMULPS(slope, sum, leaked)
		asm.VMAXPS(leaked, sum, sum)
	}
}

var labels int

func newLabel(role string) op.LabelRef {
	labels++
	return op.LabelRef(fmt.Sprint(role, labels))
}

func place(label op.LabelRef) { asm.Label(string(label)) }

// loop runs body with an index from 0 to before count, in steps.
func loop(count op.Op, step int, body func(index reg.GPVirtual)) {
	index, next, test := asm.GP64(), newLabel("next"), newLabel("test")
	asm.XORQ(index, index)
	asm.JMP(test)
	place(next)
	body(index)
	asm.ADDQ(op.U32(step), index)
	place(test)
	asm.CMPQ(index, count)
	asm.JL(next)
}

// eachBit runs body with the place of each set bit of mask, lowest first, and uses mask up.
func eachBit(mask reg.GPVirtual, body func(bit reg.GPVirtual)) {
	bit, next, done := asm.GP64(), newLabel("bit"), newLabel("done")
	asm.TESTQ(mask, mask)
	asm.JZ(done)
	place(next)
	asm.TZCNTQ(mask, bit)
	body(bit)
	asm.BLSRQ(mask, mask)
	asm.JNZ(next)
	place(done)
}

// variants ends a kernel with one body for each value that a parameter may have.
func variants(parameter string, values []int, body func(value int)) {
	for i, value := range values {
		other := newLabel("other")
		if i < len(values)-1 {
			asm.CMPQ(argument(parameter), op.U32(value))
			asm.JNE(other)
		}
		body(value)
		end()
		if i < len(values)-1 {
			place(other)
		}
	}
}
