package nn

import (
	"math"
	"slices"
	"testing"

	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/testdata/kit"
)

func TestTanh(t *testing.T) {
	inputs := []float32{float32(math.NaN()), math.MaxFloat32, -math.MaxFloat32, 0, 1e-30}
	for x := float32(-10); x < 10 || len(inputs)%narrowestBlock != 0; x += 0.00037 {
		inputs = append(inputs, x)
	}
	got := everyWay(t, func() []float32 {
		values := slices.Clone(inputs)
		Tanh(values)
		return values
	})
	for i, x := range inputs {
		if difference := math.Abs(float64(got[i]) - math.Tanh(float64(x))); difference > 3e-7 || !(game.Abs(got[i]) <= 1) {
			t.Fatalf("tanh(%g) is %g, which is off by %g", x, got[i], difference)
		}
	}
	kit.Equal(t, "tanh(0), which pads a layer", got[3], 0)
}

func TestNorm(t *testing.T) {
	rand := game.Rand(9)
	for i := range 12 {
		width, activation := 1+rand.IntN(300), activations[i%3]
		input, gain, shift := random(&rand, width, 0.1), random(&rand, width, 0.1), random(&rand, width, 0.1)
		got := everyWay(t, func() []float32 {
			values := Aligned(Padded(width))
			copy(values, input)
			NewNorm(gain, shift, activation).Apply(values)
			return values
		})
		want, meanSquare := make([]float64, Padded(width)), 0.0
		for _, x := range widen(input) {
			meanSquare += x * x / float64(width)
		}
		for j, x := range widen(input) {
			x = x/math.Sqrt(meanSquare+normEpsilon)*float64(gain[j]) + float64(shift[j])
			want[j] = max(x, x*float64(activation))
		}
		near(t, "a value", got, want)
	}
}
