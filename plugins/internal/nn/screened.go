package nn

import (
	"math"
	"unsafe"

	"github.com/dugout-bots/dugout/runtime/game"
)

// Screened is a ReLU layer on a Row, for when few of its units fire. It never changes.
//
// A copy of the weights in bytes gives an upper bound on each unit's sum, and only
// the units whose bound is positive are worked out. The rest are certainly zero, so
// the bits are those of working them all out, from half as many bytes of weights.
type Screened struct {
	rows    []Row
	bias    []float32
	screens []screen
}

const (
	screenUnits  = 64
	wordBytes    = 4
	rowWords     = Width / wordBytes
	weightLevels = 63  // each way from zero, so that two products of bytes add up within an int16
	inputZero    = 128 // an input's byte is this, plus or minus up to 127
)

// screen bounds the sums of some units. If the input is its bytes times inputStep,
// give or take half a step, and each row is its bytes times step, plus a remainder, then
//
//	sum ≤ bias + inputStep × step × (start + bytes · bytes) + |input| × |remainder|.
//
// The generator of the assembly knows the order of the fields.
type screen struct {
	start                 [screenUnits]int32 // takes out inputZero, and allows for the half steps
	step, remainder, bias [screenUnits]float32
	weights               [rowWords][screenUnits][wordBytes]int8 // the inputs of a word are rowWords apart
}

// NewScreened packs a layer given as to NewDense, with Width inputs and a multiple of 64 outputs.
func NewScreened(weights, bias []float32) *Screened {
	s := &Screened{rows: NewRows(len(bias)), bias: bias, screens: alignedOf[screen](len(bias) / screenUnits)}
	floor, kept := negligible(weights), flatten(s.rows)
	for i, weight := range weights {
		if !(game.Abs(weight) <= floor) {
			kept[i] = weight
		}
	}
	for unit := range s.rows {
		s.screens[unit/screenUnits].set(unit%screenUnits, &s.rows[unit], bias[unit])
	}
	return s
}

func (s *screen) set(unit int, row *Row, bias float32) {
	const (
		tiny     = 0x1p-100 // more than any sum can lose to underflow
		rounding = 0x1p-13  // of a row's length: more than the sum and its bound lose to rounding
	)
	step := float32(tiny)
	for _, weight := range row {
		step = max(step, game.Abs(weight)/weightLevels)
	}
	var levels, sizes int32
	var squares, remainders float64
	for i, weight := range row {
		level := int32(math.Round(float64(weight / step)))
		s.weights[i%rowWords][unit][i/rowWords] = int8(level)
		levels, sizes = levels+level, sizes+max(level, -level)
		remainder := float64(weight) - float64(float64(level)*float64(step))
		squares, remainders = squares+float64(float64(weight)*float64(weight)), remainders+float64(remainder*remainder)
	}
	s.start[unit] = sizes/2 + 2 - inputZero*levels
	s.step[unit], s.bias[unit] = step, bias+tiny
	s.remainder[unit] = float32(math.Sqrt(remainders) + float64(rounding*math.Sqrt(squares)))
}

// ApplyBatch implements Layer. Outputs must not overlap inputs.
func (s *Screened) ApplyBatch(outputs, inputs Vectors, count int, scratch *Scratch) {
	for i := range count {
		s.apply(outputs.At(i)[:len(s.rows)], (*Row)(inputs.At(i)), scratch)
	}
}

// applyToAll works out every unit.
func (s *Screened) applyToAll(output []float32, input *Row) {
	inputs := unsafe.Slice(input, 1)
	for first := 0; first < len(output); first += Heads {
		fourDots(unsafe.Slice((*[Heads]float32)(output[first:]), 1), (*[Heads]Row)(s.rows[first:]), inputs)
	}
	for unit, bias := range s.bias {
		sum := output[unit] + bias
		if !(sum > 0) {
			sum = 0
		}
		output[unit] = sum
	}
}
