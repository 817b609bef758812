package nn

import (
	"fmt"
	"math"
	"testing"

	"github.com/dugout-bots/dugout/runtime/game"
)

// screenedEveryWay compares the kernels that screen with plain Go, which works out every unit.
func screenedEveryWay(t *testing.T, weights, bias []float32, input *Row) []float32 {
	t.Helper()
	layer := NewScreened(weights, bias)
	return everyWay(t, func() []float32 {
		output := NewVectors(1, len(bias))
		layer.ApplyBatch(output, Vectors{input[:], Width}, 1, NewScratch(len(bias)))
		return output.Numbers
	})
}

func TestScreenedIsAReLULayer(t *testing.T) {
	rand := game.Rand(6)
	for i := range 24 {
		units := screenUnits * (1 + i%3)
		weights, bias, input := random(&rand, units*Width, 0.2), random(&rand, units, 0.2), &randomRows(&rand, 1)[0]
		for unit := range bias { // from none that fire to all
			bias[unit] += float32(2 * (i - 12))
		}
		near(t, "an output", screenedEveryWay(t, weights, bias, input), exactLayer(weights, bias, widen(input[:]), ReLU))
	}
}

// Each unit here fires by the last bit, and the rounding to bytes all goes against it.
func TestScreenedMissesNoUnitThatBarelyFires(t *testing.T) {
	rand := game.Rand(7)
	for i := range 60 {
		inputSize, weightSize := float32(math.Pow(1e6, float64(i%5-2))), float32(math.Pow(1e6, float64(i%3-1)))
		inputError, weightError := float32(i%2)*0.499, float32(i/2%2)*0.499
		var input Row
		for j := range input {
			input[j] = (float32(rand.IntN(127)) + inputError) * inputSize
		}
		input[0] = 127 * inputSize
		rows, bias := NewRows(screenUnits), make([]float32, screenUnits)
		for unit := range rows {
			for j := range rows[unit] {
				rows[unit][j] = (float32(rand.IntN(weightLevels)) + weightError) * weightSize
			}
			rows[unit][0] = weightLevels * weightSize
			bias[unit] = -math.Nextafter32(dot(&rows[unit], &input), 0)
		}
		for unit, x := range screenedEveryWay(t, flatten(rows), bias, &input) {
			if !(x > 0) {
				t.Fatalf("case %d: unit %d gives %g; expected it to fire", i, unit, x)
			}
		}
	}
}

func TestScreenedTakesAnyInput(t *testing.T) {
	rand := game.Rand(8)
	weights, bias := random(&rand, screenUnits*Width, 0.2), random(&rand, screenUnits, 0.5)
	clear(weights[:Width])
	for _, x := range []float64{0, 1e-42, -1e-25, 1e30, -math.MaxFloat32, math.Inf(1), math.NaN()} {
		t.Run(fmt.Sprint(x), func(t *testing.T) {
			screenedEveryWay(t, weights, bias, &Row{5: float32(x)})
			among := &randomRows(&rand, 1)[0]
			among[77] = float32(x)
			screenedEveryWay(t, weights, bias, among)
		})
	}
}
