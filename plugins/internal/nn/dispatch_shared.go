//go:build purego || !amd64

package nn

// Only amd64 has these in assembly. Elsewhere their heavy work goes through accumulate or fourDots.

func compact(room terms, input []float32, stride int) int { return compactGo(room, input, stride) }

func (*Dense) applyTiles(_, _ Vectors, _ int) bool { return false }

func pool(out *[Heads]Row, weights [][Heads]float32, rows []Row) { poolByTerms(out, weights, rows) }

func (e *Embedding) embed(out []Row, inputs []float32, anchors []*Anchor, _ *EmbeddingScratch) {
	e.embedByTerms(out, inputs, anchors)
}

func softmax(scores [][Heads]float32, scales []float32) { softmaxGo(scores, scales) }

func inverseDeviations(out []float32, rows []Row) { inverseDeviationsGo(out, rows) }

func (s *Screened) apply(output []float32, input *Row, _ *Scratch) { s.applyToAll(output, input) }

func tanh(values []float32) { tanhGo(values) }

func sumOfSquares(values []float32) float32 { return sumOfSquaresGo(values) }

func (n *Norm) rescale(values []float32, scale float32) { n.rescaleGo(values, scale) }
