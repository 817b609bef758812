package earl

import (
	"fmt"
	"sync"

	"github.com/dugout-bots/dugout/plugins/internal/nn"
	"github.com/dugout-bots/dugout/runtime/brain"
)

const maxHidden = 512

// workspace is the memory of one forward pass.
type workspace struct {
	entities  []nn.Row
	queries   *[nn.Heads]nn.Row
	x, update *nn.Row
	hidden    []float32
	scales    [maxRows]float32
	scratch   *nn.Scratch
	attention nn.Attention
}

// workspaces lends the most recently used first. There are only ever as many as
// passes run at once, so they stay in cache however many seats there are. A
// sync.Pool would allocate again after each collection.
var workspaces struct {
	sync.Mutex
	free []*workspace
}

func borrow() *workspace {
	workspaces.Lock()
	defer workspaces.Unlock()
	if last := len(workspaces.free) - 1; last >= 0 {
		s := workspaces.free[last]
		workspaces.free = workspaces.free[:last]
		return s
	}
	rows := nn.NewRows(maxRows + nn.Heads + 2)
	return &workspace{
		x: &rows[0], update: &rows[1], queries: (*[nn.Heads]nn.Row)(rows[2:]), entities: rows[2+nn.Heads:],
		hidden: nn.Aligned(maxHidden), scratch: nn.NewScratch(maxRows, width),
	}
}

func (s *workspace) giveBack() {
	workspaces.Lock()
	defer workspaces.Unlock()
	workspaces.free = append(workspaces.free, s)
}

// Info describes the network, but for its hash.
func (w *Weights) Info() brain.NetworkInfo {
	const perBlock = 4*width*width + 2*width*maxHidden + 2*nn.Heads*width*maxRows
	return brain.NetworkInfo{
		MaxInputs: maxInputs, Outputs: w.outputs,
		MultiplyAdds: (maxRows+1)*width*(width+querySize) + len(w.blocks)*perBlock,
	}
}

// Infer runs the network on Input.Numbers. It is safe for concurrent use.
func (w *Weights) Infer(input, output []float32) error {
	count := (len(input) - querySize) / RowSize
	if count < 1 || count > maxRows || len(input) != querySize+count*RowSize {
		return fmt.Errorf("the input has %d numbers; expected %d, then %d for each of 1 to %d entities", len(input), querySize, RowSize, maxRows)
	}
	s := borrow()
	defer s.giveBack()

	entities := s.entities[:count]
	for i := range entities {
		w.entity[0].Apply(entities[i][:], input[querySize+i*RowSize:], s.scratch)
	}
	w.entity[1].ApplyRows(entities, s.scratch)
	for i := range entities {
		s.scales[i] = w.normScale(&entities[i])
	}
	w.query[0].Apply(s.x[:], input, s.scratch)
	w.query[1].Apply(s.x[:], s.x[:], s.scratch)
	for i := range w.blocks {
		w.runBlock(&w.blocks[i], entities, s)
	}
	for i, x := range s.x {
		s.hidden[i] = max(x, 0)
	}
	for _, layer := range w.head {
		layer.Apply(s.hidden, s.hidden, s.scratch)
	}
	copy(output, s.hidden[:w.outputs])
	return nil
}

func (w *Weights) normScale(row *nn.Row) float32 {
	if !w.normed {
		return 1
	}
	return nn.InverseDeviation(row)
}

func (w *Weights) runBlock(b *block, entities []nn.Row, s *workspace) {
	b.query.Apply(s.hidden, s.scaled(w.normScale(s.x)), s.scratch)
	for head, keys := range b.keys {
		keys.Apply(s.queries[head][:], s.hidden[head*headWidth:], s.scratch)
	}
	s.attention.Attend(s.queries, entities, s.scales[:])
	for head, values := range b.values {
		values.Apply(s.hidden[head*headWidth:], s.queries[head][:], s.scratch)
	}
	s.add(b.mix)
	b.expand.Apply(s.hidden, s.scaled(w.normScale(s.x)), s.scratch)
	s.add(b.condense)
}

func (s *workspace) scaled(factor float32) []float32 {
	for i, x := range s.x {
		s.update[i] = x * factor
	}
	return s.update[:]
}

// add adds the layer's answer for hidden to x.
func (s *workspace) add(layer *nn.Dense) {
	layer.Apply(s.update[:], s.hidden, s.scratch)
	for i, update := range s.update {
		s.x[i] += update
	}
}
