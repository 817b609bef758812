package nn

import (
	"math"

	"github.com/dugout-bots/dugout/runtime/game"
)

// EntitySize is the number of inputs that describe an entity.
const EntitySize = 24

// Embedding is the two ReLU layers that turn an entity into a Row. It never changes.
//
// While the same hidden units fire, the two layers are one linear map. So an
// entity starts from an Anchor, a nearby input at which that map is known, and
// is then corrected for each unit that has flipped: whether a unit has turned on
// or off, ReLU(z) exceeds what the map assumed by |z|. Any anchor gives the right
// answer but for rounding. A near one leaves about 12 units to add, of 60 that fire.
type Embedding struct {
	first, second         []Row // the weights, by input
	firstBias, secondBias Row
}

// NewEmbedding packs two layers, each given as to NewDense.
func NewEmbedding(first, firstBias, second, secondBias []float32) *Embedding {
	return &Embedding{byInput(first), byInput(second), Row(firstBias), Row(secondBias)}
}

func byInput(weights []float32) []Row {
	rows := NewRows(len(weights) / Width)
	for i, weight := range weights {
		rows[i%len(rows)][i/len(rows)] = weight
	}
	return rows
}

// Anchor is an Embedding's linear map around one input. The generator of the
// assembly knows the order of its fields.
type Anchor struct {
	hidden, output Row             // at input, before their ReLUs
	slopes         [EntitySize]Row // of output, by input
	input          [EntitySize]float32
}

// Anchor works out the map around an input.
func (e *Embedding) Anchor(input *[EntitySize]float32) *Anchor {
	a := &alignedOf[Anchor](1)[0]
	a.input, a.hidden = *input, weightedSum(&e.firstBias, e.first, input[:])
	whereFiring := func(row *Row) []float32 {
		kept := make([]float32, Width)
		for unit, x := range row {
			if !isNegative(a.hidden[unit]) {
				kept[unit] = x
			}
		}
		return kept
	}
	a.output = weightedSum(&e.secondBias, e.second, whereFiring(&a.hidden))
	for i := range a.slopes {
		a.slopes[i] = weightedSum(&zeroRow, e.second, whereFiring(&e.first[i]))
	}
	return a
}

func isNegative(x float32) bool { return math.Float32bits(x)>>31 != 0 }

// weightedSum rounds to float32 only at the end. Its products are exact, so fusing them changes nothing.
func weightedSum(start *Row, rows []Row, factors []float32) (result Row) {
	var sums [Width]float64
	for i, factor := range factors {
		if factor == 0 {
			continue
		}
		for j, x := range &rows[i] {
			sums[j] += float64(float64(factor) * float64(x))
		}
	}
	for j, sum := range &sums {
		result[j] = float32(sum + float64(start[j]))
	}
	return result
}

// EmbeddingScratch is the working memory of Embedding.Apply.
type EmbeddingScratch struct {
	sizes []Row // |z| of each entity's hidden units
	flips [MaxRows][Width / 64]uint64
}

// NewEmbeddingScratch returns room for MaxRows entities.
func NewEmbeddingScratch() *EmbeddingScratch { return &EmbeddingScratch{sizes: NewRows(MaxRows)} }

// Apply fills each row of out, of which there are 1 to MaxRows, from the next
// EntitySize inputs and the next anchor.
func (e *Embedding) Apply(out []Row, inputs []float32, anchors []*Anchor, scratch *EmbeddingScratch) {
	_ = scratch.sizes[len(out)-1]
	e.embed(out, inputs[:len(out)*EntitySize], anchors[:len(out)], scratch)
}

func (e *Embedding) embedByTerms(out []Row, inputs []float32, anchors []*Anchor) {
	var offsets [Width]uint32
	var values, changes, hidden Row
	room := terms{offsets[:], values[:]}
	for i, anchor := range anchors {
		for j, x := range &anchor.input {
			changes[j] = inputs[i*EntitySize+j] - x
		}
		moved := room.first(compactGo(room, changes[:EntitySize], Width))
		accumulateRow(&hidden, &anchor.hidden, flatten(e.first), moved, Identity)
		accumulateRow(&out[i], &anchor.output, flatten(anchor.slopes[:]), moved, Identity)
		flipped := 0
		for unit, z := range &hidden {
			offsets[flipped], values[flipped] = uint32(unit*Width), game.Abs(z)
			if isNegative(z) != isNegative(anchor.hidden[unit]) {
				flipped++
			}
		}
		accumulateRow(&out[i], &out[i], flatten(e.second), room.first(flipped), ReLU)
	}
}
