package nn

import (
	"unsafe"

	"github.com/dugout-bots/dugout/runtime/game"
)

// The shape of the attention in Necto and Nexto.
const (
	Width   = 128
	Heads   = 4
	MaxRows = 48
)

// Row is one entity's embedding.
type Row = [Width]float32

// NewRows returns zeroed rows that start on a cache line.
func NewRows(n int) []Row { return unsafe.Slice((*Row)(Aligned(n*Width)), n) }

// InverseDeviation returns the factor by which a layer norm scales the row.
func InverseDeviation(row *Row) float32 {
	const epsilon = 1e-5
	sum, squares := moments(row)
	mean := float32(sum / Width)
	return 1 / game.Sqrt(max(float32(squares/Width)-float32(mean*mean), 0)+epsilon)
}

var (
	zeros      [wideBlock]float32
	rowOffsets = func() (offsets [MaxRows]uint32) {
		for i := range offsets {
			offsets[i] = uint32(i * Width)
		}
		return offsets
	}()
)

// Attention is the working memory of Attend.
type Attention struct {
	scores  [MaxRows][Heads]float32
	weights [Heads * MaxRows]float32
}

// Attend replaces each head's query with the mean of the scaled rows, weighted
// by the softmax of their products with it.
func (a *Attention) Attend(queries *[Heads]Row, rows []Row, scales []float32) {
	fourDots(a.scores[:], queries, rows)
	scales = scales[:len(rows)]
	for head := range Heads {
		weights := a.weights[head*MaxRows:][:len(rows)]
		highest := float32(a.scores[0][head] * scales[0])
		for i, scale := range scales {
			if weights[i] = a.scores[i][head] * scale; weights[i] > highest {
				highest = weights[i]
			}
		}
		for i := range weights {
			weights[i] -= highest
		}
		exp(weights[:roundUp(len(rows), lanes)])
		var sum float32
		for _, weight := range weights {
			sum += weight
		}
		share := 1 / sum
		for i, scale := range scales {
			weights[i] *= scale * share
		}
		clear(weights[len(rows):MaxRows])
		all := unsafe.Slice(&rows[0][0], len(rows)*Width)
		for at := 0; at < Width; at += wideBlock {
			accumulate(queries[head][at:at+wideBlock], zeros[:], all[at:], terms{rowOffsets[:len(rows)], weights}, Identity)
		}
	}
}
