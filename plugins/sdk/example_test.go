package sdk_test

import (
	"fmt"

	"github.com/dugout-bots/dugout/plugins/sdk"
	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
)

// chaser drives at the ball.
type chaser struct{}

func (chaser) Info() brain.Info {
	return brain.Info{Name: "chaser", EveryTicks: 4, DelayTicks: 2, Stages: brain.Standard}
}

func (chaser) Decide(obs *brain.Observation) game.Controls {
	return game.Controls{Throttle: 1, Steer: game.Clamp(3*obs.Car().SteerAngle(obs.State.Ball.Pos), -1, 1)}
}

// A plugin calls Register from init, and Serve from main. Its brain is plain Go, which a test can ask directly.
func Example() {
	sdk.Register("chaser", func(brain.Setup) (brain.Brain, error) { return chaser{}, nil })

	var obs brain.Observation
	obs.State.Cars[0].Rotation = game.FromAngles(0, 0, 0)
	obs.State.Ball.Pos = game.Vec3{X: 500, Y: 500} // ahead, and to the right
	controls := chaser{}.Decide(&obs)
	fmt.Println(controls.Throttle, controls.Steer)
	// Output: 1 1
}
