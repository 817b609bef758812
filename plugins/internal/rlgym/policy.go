package rlgym

import (
	"fmt"

	"github.com/dugout-bots/dugout/runtime/brain"
)

// Policy is what every brain around a network needs. A brain embeds it.
type Policy struct {
	Handshake brain.Info
	Settings  string // of the network

	network brain.Network
	beta    float32
	logits  []float32
}

// NewPolicy opens a model's network. The cadence starts as RLGym's usual one: a
// decision every 8 ticks, which takes effect 7 ticks later.
func NewPolicy(model string, setup brain.Setup) (Policy, error) {
	if err := setup.Options.Allow("beta", "weights"); err != nil {
		return Policy{}, err
	}
	beta, err := setup.Options.Number("beta", 1, -1, 1)
	if err != nil {
		return Policy{}, err
	}
	if setup.Networks == nil {
		return Policy{}, fmt.Errorf("%s needs a host that runs networks", model)
	}
	network, err := setup.Networks.Open(model, setup.Options["weights"])
	if err != nil {
		return Policy{}, err
	}
	info := network.Info()
	return Policy{
		Handshake: brain.Info{Name: model, Weights: info.Hash, EveryTicks: 8, DelayTicks: 7, Stages: brain.Standard},
		Settings:  info.Settings, network: network, beta: beta, logits: make([]float32, info.Outputs),
	}, nil
}

// Info implements brain.Brain.
func (p *Policy) Info() brain.Info { return p.Handshake }

// Logits implements brain.Explainer.
func (p *Policy) Logits() []float32 { return p.logits }

// Infer runs the network. A failure is a fault of the brain, which its host catches.
func (p *Policy) Infer(obs *brain.Observation, input []float32) {
	obs.Stopwatch.Observed()
	if err := p.network.Infer(input, p.logits); err != nil {
		panic(err)
	}
	obs.Stopwatch.Inferred()
}

// Warn tells the operator of a doubt about the policy, if its host has a log for that.
func (p *Policy) Warn(doubt string) {
	if log, ok := p.network.(interface{ Warn(string) }); ok {
		log.Warn(doubt)
	}
}

// Beta returns the β at which to sample this decision.
func (p *Policy) Beta(obs *brain.Observation) float32 { return obs.Beta(p.beta) }

// Choose samples the head whose logits run from first to before end.
func (p *Policy) Choose(obs *brain.Observation, first, end int) int {
	return brain.Sample(p.logits[first:end], p.Beta(obs), &obs.Rand)
}

// Axis samples a head of three logits as −1, 0 or 1.
func (p *Policy) Axis(obs *brain.Observation, first int) float32 {
	return float32(p.Choose(obs, first, first+3) - 1)
}

// Button samples a head of two logits.
func (p *Policy) Button(obs *brain.Observation, first int) bool {
	return p.Choose(obs, first, first+2) == 1
}
