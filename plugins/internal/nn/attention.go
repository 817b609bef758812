package nn

// The shape of the attention in Necto and Nexto.
const (
	Heads   = 4
	MaxRows = 48 // a multiple of 4, so that a kernel may round up to whole vectors of scores
)

// Attention is the working memory of Attend.
type Attention struct {
	scores [MaxRows][Heads]float32
}

// Attend replaces each head's query with the mean of the scaled rows, weighted
// by the softmax of their products with it.
func (a *Attention) Attend(queries *[Heads]Row, rows []Row, scales []float32) {
	scores := a.scores[:len(rows)]
	fourDots(scores, queries, rows)
	softmax(scores, scales[:len(rows)])
	pool(queries, scores, rows)
}

// poolByTerms sets each head's row of out to Σ weight × row.
func poolByTerms(out *[Heads]Row, weights [][Heads]float32, rows []Row) {
	var offsets [MaxRows]uint32
	var values [MaxRows]float32
	for head := range out {
		for i := range rows {
			offsets[i], values[i] = uint32(i*Width), weights[i][head]
		}
		accumulateRow(&out[head], &zeroRow, flatten(rows), terms{offsets[:len(rows)], values[:len(rows)]}, Identity)
	}
}
