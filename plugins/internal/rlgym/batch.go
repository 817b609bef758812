package rlgym

import "github.com/dugout-bots/dugout/runtime/brain"

// Batcher implements that part of brain.Batchable. It is nil in a sandbox, whose host runs one pass at a time.
func (p *Policy) Batcher() brain.Batcher {
	if network, ok := p.network.(interface{ Batcher() brain.Batcher }); ok {
		return network.Batcher()
	}
	return nil
}

// Pass returns the pass that Infer would make.
func (p *Policy) Pass(input []float32) brain.Pass { return brain.Pass{Input: input, Output: p.logits} }
