package perceptron

import (
	"math"

	"github.com/dugout-bots/dugout/runtime/game"
)

// layerNorm is a layer norm of values whose mean is zero, then a ReLU or its like.
type layerNorm struct {
	gain, shift []float32
	slope       float32 // of negative results
}

// centred returns a matrix of that many rows with each column's mean taken out.
// A layer's outputs then have a mean of zero, which saves its norm a pass.
func centred(matrix []float32, rows int) []float32 {
	columns := len(matrix) / rows
	sums := make([]float64, columns)
	for i, x := range matrix {
		sums[i%columns] += float64(x)
	}
	result := make([]float32, len(matrix))
	for i, x := range matrix {
		result[i] = float32(float64(x) - sums[i%columns]/float64(rows))
	}
	return result
}

// apply changes the first len(gain) values. The rest must be zeros, up to a multiple of four.
func (n *layerNorm) apply(padded []float32) {
	const epsilon = 1e-5
	width := len(n.gain)
	var a, b, c, d float32 // four sums, so that each addition need not wait for the one before
	for i := 0; i < width; i += 4 {
		v := (*[4]float32)(padded[i:])
		a, b, c, d = a+float32(v[0]*v[0]), b+float32(v[1]*v[1]), c+float32(v[2]*v[2]), d+float32(v[3]*v[3])
	}
	scale := 1 / game.Sqrt(((a+b)+(c+d))/float32(width)+epsilon)

	// The sign picks the factor, because a branch on it would be mispredicted half the time.
	factors := [2]float32{1, n.slope}
	values, shift := padded[:width], n.shift[:width]
	for i, gain := range n.gain {
		x := float32(values[i]*scale*gain) + shift[i]
		values[i] = x * factors[math.Float32bits(x)>>31]
	}
}

// tanhTable holds tanh at steps of 1/64 from −9 to 9, beyond which it rounds to ±1.
const (
	tanhSteps  = 64
	tanhReach  = 9
	tanhMiddle = tanhSteps * tanhReach
)

var tanhTable = func() (table [2*tanhMiddle + 1]float32) {
	for i := range tanhMiddle + 1 {
		decay := float64(game.Exp(float32(-2*i) / tanhSteps))
		tanh := float32((1 - decay) / (1 + decay))
		table[tanhMiddle-i], table[tanhMiddle+i] = -tanh, tanh
	}
	return table
}()

// ApplyTanh replaces each value with its hyperbolic tangent, to within 3e-7 and
// with the same bits on every CPU. It takes two terms of the Taylor series
// about the nearest point of a table.
func ApplyTanh(values []float32) {
	const rounder = 3 << 22 / tanhSteps // adding this rounds to a step, whose number is left in the low bits
	for i, x := range values {
		if !(x > -tanhReach) {
			x = -tanhReach
		} else if x > tanhReach {
			x = tanhReach
		}
		rounded := x + rounder
		nearest := tanhTable[math.Float32bits(rounded)-math.Float32bits(rounder)+tanhMiddle]
		offset := x - (rounded - rounder)
		slope := 1 - float32(nearest*nearest)
		values[i] = nearest + float32(offset*slope*(1-float32(nearest*offset)))
	}
}
