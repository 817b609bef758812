package nn

import (
	"math"

	"github.com/dugout-bots/dugout/runtime/game"
)

// Tanh replaces each value with its hyperbolic tangent, to within 3e-7, and NaN
// with ±1. Their length must be Padded.
func Tanh(values []float32) { tanh(values) }

func tanhGo(values []float32) {
	const sign = 1 << 31
	for i, x := range values {
		decay := exp(float32(-2 * game.Abs(x)))
		values[i] = math.Float32frombits(math.Float32bits((1-decay)/(1+decay)) | math.Float32bits(x)&sign)
	}
}

// Norm is a layer norm of values whose mean is zero, and then an activation. It never changes.
type Norm struct {
	gain, shift []float32 // padded with zeros
	width       float32
	activation  Activation
}

// NewNorm packs a norm with a gain and a shift for each value.
func NewNorm(gain, shift []float32, activation Activation) *Norm {
	n := &Norm{Aligned(Padded(len(gain))), Aligned(Padded(len(gain))), float32(len(gain)), activation}
	copy(n.gain, gain)
	copy(n.shift, shift)
	return n
}

// Apply changes the values, which must be Padded with zeros, and stay so.
func (n *Norm) Apply(values []float32) {
	values = values[:len(n.gain)]
	n.rescale(values, 1/game.Sqrt(sumOfSquares(values)/n.width+normEpsilon))
}

func sumOfSquaresGo(values []float32) float32 {
	var sums [lanes]float32
	for i, x := range values {
		sums[i%lanes] += float32(x * x)
	}
	return total(&sums)
}

func (n *Norm) rescaleGo(values []float32, scale float32) {
	// The sign picks the factor, because a branch on it would be mispredicted half the time.
	factors := [2]float32{1, float32(n.activation)}
	for i, gain := range n.gain {
		x := float32(values[i]*scale*gain) + n.shift[i]
		values[i] = x * factors[math.Float32bits(x)>>31]
	}
}
