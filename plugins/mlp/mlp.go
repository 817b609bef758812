// Package mlp plays 1v1 policies that are plain multilayer networks: Element,
// Immortal, Karma, and a user's own from RLGym.
package mlp

import (
	"github.com/dugout-bots/dugout/plugins/internal/actions"
	"github.com/dugout-bots/dugout/plugins/internal/perceptron"
	"github.com/dugout-bots/dugout/plugins/internal/rlgym"
	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
)

type mlp struct {
	rlgym.Policy
	settings perceptron.Settings
	observer observer
	// What it last chose and what it then applied, which differ by the rule on yaw.
	chosen, applied game.Controls
}

// Factory returns the factory for "element", "immortal", "karma" or "mlp". The
// options are beta and weights.
func Factory(model string) brain.Factory {
	return func(setup brain.Setup) (brain.Brain, error) {
		policy, err := rlgym.NewPolicy(model, setup)
		if err != nil {
			return nil, err
		}
		settings, err := perceptron.ParseSettings(policy.Settings)
		policy.Handshake.EveryTicks, policy.Handshake.DelayTicks = settings.EveryTicks, settings.DelayTicks
		return &mlp{Policy: policy, settings: settings, observer: newObserver(settings.Observation)}, err
	}
}

func (m *mlp) Decide(obs *brain.Observation) game.Controls {
	m.Infer(obs, m.Prepare(obs).Input)
	return m.Conclude(obs)
}

func (m *mlp) Prepare(obs *brain.Observation) brain.Pass {
	previous := obs.Previous
	if previous == m.applied {
		previous = m.chosen
	}
	return m.Pass(m.observer.observe(&obs.State, obs.Seat, previous))
}

func (m *mlp) Conclude(obs *brain.Observation) game.Controls {
	m.chosen = m.choose(obs)
	if m.applied = m.chosen; m.chosen.Jump && m.settings.NoYawInJumps {
		m.applied.Yaw = 0
	}
	return m.applied
}

func (m *mlp) choose(obs *brain.Observation) game.Controls {
	switch m.settings.Actions {
	case perceptron.Lookup:
		return actions.Nexto[m.Choose(obs, 0, len(actions.Nexto))]
	case perceptron.Immortal:
		return actions.Immortal[m.Choose(obs, 0, len(actions.Immortal))]
	}
	return game.Controls{
		Throttle: m.Axis(obs, 0), Steer: m.Axis(obs, 3), Pitch: m.Axis(obs, 6), Yaw: m.Axis(obs, 9), Roll: m.Axis(obs, 12),
		Jump: m.Button(obs, 15), Boost: m.Button(obs, 17), Handbrake: m.Button(obs, 19),
	}
}
