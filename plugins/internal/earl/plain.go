package earl

import (
	"slices"

	"github.com/dugout-bots/dugout/plugins/checkpoint"
	"github.com/dugout-bots/dugout/plugins/internal/nn"
)

// plainEmbedding runs an entity through the two layers in turn, with no anchor.
type plainEmbedding [2]*nn.Dense

func (p *plainEmbedding) apply(entities []nn.Row, rows []float32, scratch *nn.Scratch) {
	for i := range entities {
		p[0].Apply(entities[i][:], rows[i*RowSize:], scratch)
		p[1].Apply(entities[i][:], entities[i][:], scratch)
	}
}

// AsFirstReleased returns a slower network, with no anchors or screens, that rounds
// as the first release did, to the bit. It takes the tensors from which w was loaded.
func (w *Weights) AsFirstReleased(tensors checkpoint.Tensors) (*Weights, error) {
	r, plain := reader{tensors: tensors}, *w
	plain.plain = &plainEmbedding{
		r.layer("net.earl.key_value_preprocess.0", width, RowSize).dense(nn.ReLU),
		r.layer("net.earl.key_value_preprocess.2", width, width).dense(nn.ReLU),
	}
	plain.blocks = slices.Clone(w.blocks)
	for i := range plain.blocks {
		plain.blocks[i].expand = r.expand(i, w.hidden, w.normed).dense(nn.ReLU)
	}
	return &plain, r.err
}
