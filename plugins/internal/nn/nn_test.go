package nn

import (
	"math"
	"slices"
	"testing"

	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/testdata/kit"
)

func random(rand *game.Rand, values []float32) []float32 {
	for i := range values {
		if values[i] = rand.Between(-1, 1); rand.IntN(3) == 0 {
			values[i] = 0
		}
	}
	return values
}

// bothWays checks that assembly and plain Go give the same bits, and returns them.
func bothWays(t *testing.T, compute func() []float32) []float32 {
	t.Helper()
	defer func(was bool) { useAssembly = was }(useAssembly)
	useAssembly = hasAssembly
	fast := compute()
	useAssembly = false
	if plain := compute(); !slices.Equal(fast, plain) {
		t.Fatalf("assembly gives %v; Go gives %v", fast, plain)
	}
	return fast
}

func TestDense(t *testing.T) {
	rand := game.Rand(1)
	for i := range 60 {
		inputs, outputs, activation := 1+rand.IntN(200), 1+rand.IntN(200), []Activation{ReLU, Identity, 0.01}[i%3]
		weights, bias := random(&rand, make([]float32, inputs*outputs)), random(&rand, make([]float32, outputs))
		input := Aligned(Padded(inputs))
		random(&rand, input[:inputs])
		got := bothWays(t, func() []float32 {
			output := Aligned(Padded(outputs))
			NewDense(weights, bias, activation).Apply(output, input, NewScratch(1, inputs))
			return output
		})
		for o := range outputs {
			want := float64(bias[o])
			for j := range inputs {
				want += float64(weights[o*inputs+j]) * float64(input[j])
			}
			want = max(want, want*float64(activation))
			kit.Within(t, "an output", float64(got[o]), want-1e-4, want+1e-4)
		}
	}
}

func TestAttention(t *testing.T) {
	rand := game.Rand(2)
	for count := 1; count <= MaxRows; count++ {
		rows, scales := NewRows(count+Heads), make([]float32, count)
		for i := range rows {
			random(&rand, rows[i][:])
		}
		got := bothWays(t, func() []float32 {
			for i := range scales {
				scales[i] = InverseDeviation(&rows[i])
			}
			queries := [Heads]Row(rows[count:])
			new(Attention).Attend(&queries, rows[:count], scales)
			return slices.Concat(queries[0][:], queries[1][:], queries[2][:], queries[3][:])
		})
		var mean, sum float64
		for i := range count {
			weight := math.Exp(float64(dot(&rows[count], &rows[i]) * scales[i]))
			mean, sum = mean+weight*float64(rows[i][0]*scales[i]), sum+weight
		}
		kit.Within(t, "the weighted mean", float64(got[0]), mean/sum-1e-4, mean/sum+1e-4)
	}
}
