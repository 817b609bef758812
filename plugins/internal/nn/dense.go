// Package nn holds the arithmetic of small neural networks, in AVX2, NEON or
// plain Go. All three give the same bits, and none allocates.
package nn

import "unsafe"

// Activation is what a layer does to each sum: it keeps a positive one and
// multiplies a negative one by this slope, from 0 to 1. LeakyReLU is Activation(0.01).
type Activation float32

// The two ends of the range of slopes.
const (
	ReLU     Activation = 0
	Identity Activation = 1
)

// A kernel keeps this many sums in registers.
const narrowBlock, wideBlock = 32, 64

// Padded returns the length of a buffer that can hold a layer's n inputs or outputs.
func Padded(n int) int { return roundUp(n, narrowBlock) }

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

// Aligned returns n zeros that start on a cache line.
func Aligned(n int) []float32 {
	const lineFloats = 16
	room := make([]float32, n+lineFloats)
	skip := -int(uintptr(unsafe.Pointer(&room[0]))/4) & (lineFloats - 1)
	return room[skip : skip+n : skip+n]
}

// Dense is a fully connected layer. It never changes, so goroutines may share it.
// Weights are stored by block of outputs and then by input, so that a zero
// input, as most are after a ReLU, skips its row and the rest are read in order.
type Dense struct {
	inputs     int // a multiple of lanes
	block      int
	weights    []float32
	bias       []float32
	activation Activation
}

// NewDense packs the layer activation(weights × input + bias). weights has a row
// for each number in bias, one after another, as PyTorch stores them.
func NewDense(weights, bias []float32, activation Activation) *Dense {
	inputs, outputs := len(weights)/len(bias), Padded(len(bias))
	d := &Dense{inputs: roundUp(inputs, lanes), block: wideBlock, bias: Aligned(outputs), activation: activation}
	if outputs%wideBlock != 0 {
		d.block = narrowBlock
	}
	d.weights = Aligned(d.inputs * outputs)
	copy(d.bias, bias)
	for output := range bias {
		column := d.weights[output/d.block*d.block*d.inputs+output%d.block:]
		for input, weight := range weights[output*inputs:][:inputs] {
			column[input*d.block] = weight
		}
	}
	return d
}

// Scratch is one goroutine's working memory.
type Scratch struct {
	terms
	ends []int
}

// NewScratch returns room for rows of up to the given number of inputs.
func NewScratch(rows, inputs int) *Scratch {
	room := rows * Padded(inputs)
	return &Scratch{terms{make([]uint32, room), make([]float32, room)}, make([]int, rows)}
}

func (t terms) between(from, to int) terms { return terms{t.offsets[from:to], t.values[from:to]} }

// Apply fills output from input, which may be the same buffer. Both must be
// padded: the input to a multiple of 8, with finite numbers, and the output by Padded.
func (d *Dense) Apply(output, input []float32, scratch *Scratch) {
	found := scratch.between(0, compact(scratch.terms, input[:d.inputs], d.block))
	for at := 0; at < len(d.bias); at += d.block {
		accumulate(output[at:at+d.block], d.bias[at:], d.weights[at*d.inputs:], found, d.activation)
	}
}

// ApplyRows is Apply in place for each row, of a layer from Width to Width. It
// goes through the weights a block at a time, which then stays in the L1 cache.
func (d *Dense) ApplyRows(rows []Row, scratch *Scratch) {
	used := 0
	for i := range rows {
		used += compact(scratch.between(used, used+Width), rows[i][:], d.block)
		scratch.ends[i] = used
	}
	for at := 0; at < Width; at += d.block {
		from := 0
		for i, to := range scratch.ends[:len(rows)] {
			accumulate(rows[i][at:at+d.block], d.bias[at:], d.weights[at*d.inputs:], scratch.between(from, to), d.activation)
			from = to
		}
	}
}
