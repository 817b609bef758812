package earl

import "github.com/dugout-bots/dugout/plugins/internal/nn"

// Pads differ mostly in where they lie from the car, so each cell of a grid
// around it has an anchor. The cells meet at −1, 0 and 1, in units of 2300 uu.
// A finer grid flips few units less, and takes more of the cache.
var cellCentres = [...]float32{-1.8, -0.5, 0.5, 1.8}

// anchors are the inputs from which entities are embedded. They decide only the speed and the rounding.
type anchors struct {
	pads  [len(cellCentres)][len(cellCentres)]*nn.Anchor
	other *nn.Anchor
}

// newAnchors takes the usual value of a pad's Timer column.
func newAnchors(embedding *nn.Embedding, padTimer float32) (a anchors) {
	for i, x := range cellCentres {
		for j, y := range cellCentres {
			a.pads[i][j] = embedding.Anchor(&[RowSize]float32{isPad: 1, Pos: x, Pos + 1: y, boost: smallPadBoost, Timer: padTimer})
		}
	}
	a.other = embedding.Anchor(&[RowSize]float32{Up + 2: 1, boost: 0.5, onGround: 1, hasFlip: 1})
	return a
}

func (a *anchors) nearest(row *Row) *nn.Anchor {
	if row[isPad] == 0 {
		return a.other
	}
	return a.pads[cell(row[Pos])][cell(row[Pos+1])]
}

func cell(x float32) int { return count(x > -1) + count(x > 0) + count(x > 1) }

// count compiles to no branch, which here would often be mispredicted.
func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
