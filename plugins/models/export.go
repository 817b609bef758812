package models

import (
	"cmp"
	"slices"

	"github.com/dugout-bots/dugout/plugins/internal/golden"
	"github.com/dugout-bots/dugout/plugins/models/internal/roblox"
	"github.com/dugout-bots/dugout/runtime/brain"
)

// DefaultChunkChars is under the 200,000 characters that Roblox lets a plugin assign to a script.
const DefaultChunkChars = 199_000

// recorder keeps the last input and output of a network.
type recorder struct {
	brain.Network
	into *roblox.Bundle
}

func (r recorder) Infer(input, output []float32) error {
	err := r.Network.Infer(input, output)
	r.into.Input, r.into.Output = slices.Clone(input), slices.Clone(output)
	return err
}

// ExportRoblox writes a model into dir as Luau modules of at most chunkChars
// characters, and returns the number of chunks. weights is as for Open.
func (s *Store) ExportRoblox(model, weights, dir string, chunkChars int) (chunks int, err error) {
	network, err := s.Open(model, weights)
	if err != nil {
		return 0, err
	}
	m, path, err := s.locate(model, weights)
	if err != nil {
		return 0, err
	}
	from, err := readSource(m, path)
	if err != nil {
		return 0, err
	}
	from.Model, from.Authors, from.Licence, from.Settings = m.Name, m.Authors, m.Licence, cmp.Or(from.Settings, network.Info().Settings)
	// Any real state makes a golden case.
	if err := playSelfTest("nexto", m.Name, recorder{network, &from.Bundle}, func(*golden.Line, *brain.Call) error { return nil }); err != nil {
		return 0, err
	}
	return roblox.Write(dir, &from.Bundle, chunkChars)
}
