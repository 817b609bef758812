package nn

import (
	"fmt"

	"github.com/dugout-bots/dugout/runtime/brain"
)

// Layer is one step of a Chain, as Dense is.
type Layer interface {
	// ApplyBatch fills the first count outputs, with zeros up to their Padded length.
	ApplyBatch(outputs, inputs Vectors, count int, scratch *Scratch)
}

// Chain is a network in which each layer reads the one before. It is a
// brain.Network that any number of seats may share.
type Chain struct {
	layers []Layer
	info   brain.NetworkInfo
	spares Spares[chainMemory]
}

type chainMemory struct {
	from, to Vectors
	scratch  *Scratch
}

// NewChain returns a network that takes exactly info.MaxInputs numbers. widest
// is the most inputs or outputs of any layer.
func NewChain(info brain.NetworkInfo, widest int, layers []Layer) *Chain {
	return &Chain{layers: layers, info: info, spares: Spares[chainMemory]{New: func() *chainMemory {
		return &chainMemory{NewVectors(MaxBatch, widest), NewVectors(MaxBatch, widest), NewScratch(widest)}
	}}}
}

// Info implements brain.Network.
func (c *Chain) Info() brain.NetworkInfo { return c.info }

// Batcher lets hosts run passes together.
func (c *Chain) Batcher() brain.Batcher { return c }

// Infer implements brain.Network.
func (c *Chain) Infer(input, output []float32) error {
	return c.InferBatch([]brain.Pass{{Input: input, Output: output}})
}

// InferBatch implements brain.Batcher.
func (c *Chain) InferBatch(passes []brain.Pass) error {
	for _, pass := range passes {
		if len(pass.Input) != c.info.MaxInputs {
			return fmt.Errorf("the input has %d numbers; expected %d", len(pass.Input), c.info.MaxInputs)
		}
	}
	memory := c.spares.Borrow()
	defer c.spares.Return(memory)
	for first := 0; first < len(passes); first += MaxBatch {
		c.run(passes[first:min(first+MaxBatch, len(passes))], memory)
	}
	return nil
}

func (c *Chain) run(passes []brain.Pass, memory *chainMemory) {
	from, to := memory.from, memory.to
	for i, pass := range passes {
		copy(from.At(i), pass.Input)
		clear(from.At(i)[len(pass.Input):Padded(len(pass.Input))])
	}
	for _, layer := range c.layers {
		layer.ApplyBatch(to, from, len(passes), memory.scratch)
		from, to = to, from
	}
	for i, pass := range passes {
		copy(pass.Output, from.At(i)[:c.info.Outputs])
	}
}
