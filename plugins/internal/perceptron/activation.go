package perceptron

import (
	"math"

	"github.com/dugout-bots/dugout/runtime/game"
)

// layerNorm is a layer norm, then a ReLU or its like.
type layerNorm struct {
	gain, shift []float32
	slope       float32 // of negative results
}

// apply changes the first len(gain) values. The rest must be zeros, up to a multiple of four.
func (n *layerNorm) apply(padded []float32) {
	const epsilon = 1e-5
	width := len(n.gain)
	// Four sums, so that each addition need not wait for the one before.
	var a, b, c, d float32
	for i := 0; i < width; i += 4 {
		v := (*[4]float32)(padded[i:])
		a, b, c, d = a+v[0], b+v[1], c+v[2], d+v[3]
	}
	mean := ((a + b) + (c + d)) / float32(width)

	a, b, c, d = 0, 0, 0, 0
	rest := padded[:width]
	for ; len(rest) >= 4; rest = rest[4:] {
		p, q, r, s := rest[0]-mean, rest[1]-mean, rest[2]-mean, rest[3]-mean
		a, b, c, d = a+float32(p*p), b+float32(q*q), c+float32(r*r), d+float32(s*s)
	}
	for _, x := range rest {
		a += float32((x - mean) * (x - mean))
	}
	scale := 1 / game.Sqrt(((a+b)+(c+d))/float32(width)+epsilon)

	// The sign picks the factor, because a branch on it would be mispredicted half the time.
	factors := [2]float32{1, n.slope}
	values, shift := padded[:width], n.shift[:width]
	for i, gain := range n.gain {
		x := float32((values[i]-mean)*scale*gain) + shift[i]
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
