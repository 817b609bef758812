package nn

import (
	"math"

	"github.com/dugout-bots/dugout/runtime/game"
)

// These are the kernels in plain Go. Their twins in assembly do the same
// operations in the same order, and so give the same bits.

const lanes = 8

// terms are the nonzero inputs of a layer, each with the start of its row of weights.
type terms struct {
	offsets []uint32
	values  []float32
}

func (t terms) first(count int) terms { return terms{t.offsets[:count], t.values[:count]} }

// compactGo lists input's nonzero numbers in room and returns how many there are.
func compactGo(room terms, input []float32, stride int) (count int) {
	for i, x := range input {
		room.offsets[count], room.values[count] = uint32(i*stride), x
		if x != 0 {
			count++
		}
	}
	return count
}

// accumulateGo sets out, whose length is one of blockWidths, to activation(start + Σ value × row).
func accumulateGo(out, start, weights []float32, t terms, activation Activation) {
	for j := 0; j < len(out); j += lanes {
		s := (*[lanes]float32)(start[j:])
		s0, s1, s2, s3, s4, s5, s6, s7 := s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7]
		for i, x := range t.values {
			w := (*[lanes]float32)(weights[int(t.offsets[i])+j:])
			s0, s1, s2, s3 = s0+float32(x*w[0]), s1+float32(x*w[1]), s2+float32(x*w[2]), s3+float32(x*w[3])
			s4, s5, s6, s7 = s4+float32(x*w[4]), s5+float32(x*w[5]), s6+float32(x*w[6]), s7+float32(x*w[7])
		}
		for k, sum := range [lanes]float32{s0, s1, s2, s3, s4, s5, s6, s7} {
			if leaked := sum * float32(activation); !(sum > leaked) {
				sum = leaked
			}
			out[j+k] = sum
		}
	}
}

func total(s *[lanes]float32) float32 {
	return ((s[0] + s[1]) + (s[2] + s[3])) + ((s[4] + s[5]) + (s[6] + s[7]))
}

func dot(a, b *Row) float32 {
	var s0, s1, s2, s3, s4, s5, s6, s7 float32
	for i := 0; i < Width; i += lanes {
		x, y := (*[lanes]float32)(a[i:]), (*[lanes]float32)(b[i:])
		s0, s1, s2, s3 = s0+float32(x[0]*y[0]), s1+float32(x[1]*y[1]), s2+float32(x[2]*y[2]), s3+float32(x[3]*y[3])
		s4, s5, s6, s7 = s4+float32(x[4]*y[4]), s5+float32(x[5]*y[5]), s6+float32(x[6]*y[6]), s7+float32(x[7]*y[7])
	}
	return total(&[lanes]float32{s0, s1, s2, s3, s4, s5, s6, s7})
}

func fourDotsGo(out [][Heads]float32, queries *[Heads]Row, rows []Row) {
	for i := range rows {
		for head := range queries {
			out[i][head] = dot(&queries[head], &rows[i])
		}
	}
}

const normEpsilon = 1e-5

func inverseDeviationsGo(out []float32, rows []Row) {
	for i := range rows {
		var sums [lanes]float32
		for j, x := range &rows[i] {
			sums[j%lanes] += x
		}
		mean, meanSquare := float32(total(&sums)/Width), float32(dot(&rows[i], &rows[i])/Width)
		out[i] = 1 / game.Sqrt(max(meanSquare-float32(mean*mean), 0)+normEpsilon)
	}
}

// softmaxGo replaces each head's scores with scale × softmax(scale × score).
func softmaxGo(scores [][Heads]float32, scales []float32) {
	for head := range Heads {
		highest := float32(scores[0][head] * scales[0])
		for i, scale := range scales {
			scores[i][head] *= scale
			if scores[i][head] > highest {
				highest = scores[i][head]
			}
		}
		var sum float32
		for i := range scales {
			scores[i][head] = exp(scores[i][head] - highest)
			sum += scores[i][head]
		}
		share := 1 / sum
		for i, scale := range scales {
			scores[i][head] *= scale * share
		}
	}
}

var expConstants = [12]float32{
	-60,                 // anything smaller is as good as zero, and its products would be slow denormals
	math.Log2E, 3 << 22, // adding this rounds to a whole number, left in the low bits
	0.693359375, -2.12194440e-4, // ln 2, as a part that multiplies exactly and the rest
	1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1,
}

// exp returns e to the power x, which is not positive.
func exp(x float32) float32 {
	c := &expConstants
	if !(x > c[0]) {
		x = c[0]
	}
	shifted := float32(x*c[1]) + c[2]
	whole := shifted - c[2]
	x = x - float32(whole*c[3]) - float32(whole*c[4])
	sum := c[5]
	for _, coefficient := range c[6:] {
		sum = float32(sum*x) + coefficient
	}
	return math.Float32frombits(math.Float32bits(float32(sum*x)+1) + math.Float32bits(shifted)<<23)
}
