package models

import (
	"fmt"
	"maps"
	"slices"

	"github.com/dugout-bots/dugout/plugins/internal/earl"
	"github.com/dugout-bots/dugout/plugins/internal/nn"
	"github.com/dugout-bots/dugout/plugins/internal/perceptron"
	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
)

// Kernels names the code that runs networks on this machine: "avx512", "avx2", "neon" or "go".
func Kernels() string { return nn.Kernels() }

// loaded is one set of packed weights.
type loaded struct {
	hash       string
	files      []stamp
	newNetwork func() brain.Network
}

type hashedNetwork struct {
	brain.Network
	hash string
}

func (n hashedNetwork) Info() brain.NetworkInfo {
	info := n.Network.Info()
	info.Hash = n.hash
	return info
}

// Batcher passes on the network's own, if it has one.
func (n hashedNetwork) Batcher() brain.Batcher {
	batcher, _ := n.Network.(brain.Batcher)
	return batcher
}

func (l *loaded) open() brain.Network { return hashedNetwork{l.newNetwork(), l.hash} }

func (l *loaded) current() bool {
	return !slices.ContainsFunc(l.files, func(file stamp) bool { return !file.current() })
}

// load packs the tensors and runs the self-tests.
func load(m Model, from source) (*loaded, error) {
	for _, name := range slices.Sorted(maps.Keys(from.Tensors)) {
		if slices.ContainsFunc(from.Tensors[name].Data, func(x float32) bool { return !game.IsFinite(x) }) {
			return nil, fmt.Errorf("tensor %q holds NaN or infinity: the file is damaged, or its training diverged", name)
		}
	}
	l := &loaded{hash: from.Source, files: from.files}
	var err error
	if l.newNetwork, err = pack(m, from); err != nil {
		return nil, err
	}
	if err := selfTest(m, l.open()); err != nil {
		return nil, err
	}
	if from.Input != nil {
		output := make([]float32, l.open().Info().Outputs)
		if err := l.open().Infer(from.Input, output); err != nil {
			return nil, err
		}
		if err := compareLogits(output, from.Output, roundingOf(from.Output)); err != nil {
			return nil, fmt.Errorf("the self-test on the chunks' golden input failed: %w", err)
		}
	}
	return l, nil
}

// roundingOf returns how far logits may be from those that another release
// exported, whose kernels added the same numbers in another order.
func roundingOf(logits []float32) float32 {
	largest := float32(100) // small logits may be the difference of large sums
	for _, logit := range logits {
		largest = max(largest, game.Abs(logit))
	}
	return min(1e-5*largest, 1)
}

func pack(m Model, from source) (func() brain.Network, error) {
	if m == builtIn {
		return packHomegrown(&from.Bundle)
	}
	if m.Name == "necto" || m.Name == "nexto" {
		loader := earl.LoadNecto
		if m.Name == "nexto" {
			loader = earl.LoadNexto
		}
		weights, err := loader(from.Tensors)
		return func() brain.Network { return weights }, err
	}
	settings, known := perceptron.Known[m.Name]
	if !known {
		var err error
		if settings, err = perceptron.ParseSettings(from.Settings); err != nil {
			return nil, err
		}
	}
	weights, err := perceptron.Load(from.Tensors, settings)
	return func() brain.Network { return weights }, err
}
