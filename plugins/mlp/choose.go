package mlp

import (
	"math"

	"github.com/dugout-bots/dugout/plugins/internal/actions"
	"github.com/dugout-bots/dugout/plugins/internal/nn"
	"github.com/dugout-bots/dugout/plugins/internal/perceptron"
	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
)

// choose turns the logits into controls.
func (m *mlp) choose(obs *brain.Observation) game.Controls {
	switch m.settings.Actions {
	case perceptron.Lookup:
		return actions.Nexto[m.Choose(obs, 0, len(actions.Nexto))]
	case perceptron.LookupMasked:
		return m.chooseAllowed(obs)
	case perceptron.Immortal:
		return actions.Immortal[m.Choose(obs, 0, len(actions.Immortal))]
	case perceptron.Continuous:
		return m.chooseContinuous(obs)
	}
	return game.Controls{
		Throttle: m.Axis(obs, 0), Steer: m.Axis(obs, 3), Pitch: m.Axis(obs, 6), Yaw: m.Axis(obs, 9), Roll: m.Axis(obs, 12),
		Jump: m.Button(obs, 15), Boost: m.Button(obs, 17), Handbrake: m.Button(obs, 19),
	}
}

// chooseAllowed samples only the rows that GigaLearn allows. Its training never
// corrects the logits of the others.
func (m *mlp) chooseAllowed(obs *brain.Observation) game.Controls {
	rows, logits := actions.Allowed(obs.Car()), m.Logits()
	var allowed [len(actions.Nexto)]float32
	for i, row := range rows {
		allowed[i] = logits[row]
	}
	return actions.Nexto[rows[brain.Sample(allowed[:len(rows)], m.Beta(obs), &obs.Rand)]]
}

// chooseContinuous reads rlgym-ppo's head: eight means, then eight spreads, all before tanh.
func (m *mlp) chooseContinuous(obs *brain.Observation) game.Controls {
	const controls = 8
	var outputs [32]float32 // as many as nn.Padded asks for
	copy(outputs[:], m.Logits())
	nn.Tanh(outputs[:])
	var chosen [controls]float32
	beta := m.Beta(obs)
	for i := range chosen {
		const leastSpread, mostSpread = 0.1, 1 // rlgym-ppo's defaults
		spread := leastSpread + float32((outputs[controls+i]+1)*((mostSpread-leastSpread)/2))
		chosen[i] = sampleAxis(outputs[i], spread, beta, &obs.Rand)
	}
	return game.Controls{
		Throttle: chosen[0], Steer: chosen[1], Pitch: chosen[2], Yaw: chosen[3], Roll: chosen[4],
		Jump: chosen[5] > 0, Boost: chosen[6] > 0, Handbrake: chosen[7] > 0,
	}
}

// sampleAxis is brain.Sample for a normal distribution: β = 1 takes the mean,
// 0.5 draws as in training, 0 is uniform, and a negative β mirrors the mean.
func sampleAxis(mean, spread, beta float32, rand *game.Rand) float32 {
	if beta < 0 {
		mean, beta = -mean, -beta
	}
	if beta == 1 {
		return mean
	}
	sharpness := game.Log((1+beta)/(1-beta)) / game.Log(3)
	if !(sharpness > 0) {
		return rand.Between(-1, 1)
	}
	sin, _ := game.SinCos(rand.Between(-math.Pi, math.Pi))
	noise := float32(sin * game.Sqrt(-2*game.Log(1-rand.Float32()))) // Box and Muller
	return game.Clamp(mean+float32(noise*spread)/game.Sqrt(sharpness), -1, 1)
}
