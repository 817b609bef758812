package brain_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/testdata/kit"
)

func TestSpecs(t *testing.T) {
	for written, want := range map[string]string{
		" NEXTO : Beta = 0.5 ": "nexto:beta=0.5", "Tier=GOD:roles=on": "tier=god:roles=on",
		`C:\Bots\My.wasm:weights=D:\w.pt:brain=a`: `C:\Bots\My.wasm:brain=a:weights=D:\w.pt`,
	} {
		kit.Equal(t, written, kit.Must(brain.ParseSpec(written))(t).String(), want)
	}
	for written, phrase := range map[string]string{
		"": "needs a name", "nexto:beta": "key=value", "nexto:delay=99": "0 to 30", "nexto:clamp=maybe": "on or off", "nexto:beta=1:beta=0": "twice",
	} {
		_, err := brain.ParseSpec(written)
		kit.Refused(t, err, phrase)
	}
	kit.Refused(t, brain.Options{"bet": "1"}.Allow("beta"), `"beta"`)
}

func TestSampling(t *testing.T) {
	logits := []float32{0, float32(math.Log(3)), float32(math.Log(6))}
	for beta, want := range map[float32][3]float64{
		1: {0, 0, 1}, -1: {1, 0, 0}, 0: {1. / 3, 1. / 3, 1. / 3}, 0.5: {0.1, 0.3, 0.6}, -0.5: {6. / 9, 2. / 9, 1. / 9}, 0.8: {1. / 46, 9. / 46, 36. / 46},
	} {
		const draws = 20000
		var shares [3]float64
		rand := game.Rand(1)
		for range draws {
			shares[brain.Sample(logits, beta, &rand)] += 1.0 / draws
		}
		for i := range want {
			kit.Within(t, fmt.Sprintf("at β %g, the share of %d", beta, i), shares[i], want[i]-0.012, want[i]+0.012)
		}
	}
}

func TestOnlyARealKickoffLowersBeta(t *testing.T) {
	obs := brain.Observation{State: game.State{Ball: game.Ball{Pos: game.Vec3{Z: game.BallRestZ}}}}
	kit.Equal(t, "β with the ball at rest on the spot", obs.Beta(1), 1)
	obs.State.Phase = game.Kickoff
	kit.Equal(t, "β at a kickoff", [2]float32{obs.Beta(1), obs.Beta(0.1)}, [2]float32{0.5, 0.1})
}

func TestClampKeepsDirections(t *testing.T) {
	state := game.State{CarCount: 1, Ball: game.Ball{Pos: game.Vec3{X: 5000, Y: -5900, Z: 3000}, Vel: game.Vec3{Z: 9000}, AngVel: game.Vec3{X: 12}}}
	state.Cars[0] = game.Car{Vel: game.Vec3{X: 2400, Y: 3200}, AngVel: game.Vec3{Y: -11}, Pos: game.Vec3{Z: -4}}
	brain.ClampState(&state)
	car := state.Cars[0]
	kit.Equal(t, "the ball's place", state.Ball.Pos, game.Vec3{X: 4096, Y: -5900, Z: 2044})
	kit.Within(t, "the error", car.Vel.Distance(game.Vec3{X: 1380, Y: 1840})+car.AngVel.Distance(game.Vec3{Y: -5.5})+car.Pos.Length()+
		state.Ball.Vel.Distance(game.Vec3{Z: 6000})+state.Ball.AngVel.Distance(game.Vec3{X: 6}), 0, 0.01)
}
