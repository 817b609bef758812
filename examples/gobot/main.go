// Command gobot is a Dugout bot that gets behind the ball and drives it at the goal.
package main

import (
	"github.com/dugout-bots/dugout/plugins/sdk"
	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
)

// A WebAssembly plugin never runs main, so the brain registers itself here.
func init() { sdk.Register("gobot", newBot) }

func main() { sdk.Serve() }

// bot drives one car. Its fields last from one decision to the next.
type bot struct{ swing float32 }

// newBot reads the spec's options, such as :swing=0.2.
func newBot(setup brain.Setup) (brain.Brain, error) {
	if err := setup.Options.Allow("swing"); err != nil {
		return nil, err
	}
	swing, err := setup.Options.Number("swing", 0.4, 0, 1)
	return &bot{swing}, err
}

func (*bot) Info() brain.Info {
	return brain.Info{Name: "gobot", Version: "1", EveryTicks: 4, DelayTicks: 2, Stages: brain.Standard}
}

func (b *bot) Decide(obs *brain.Observation) game.Controls {
	car, ball := obs.Car(), obs.State.Ball.Pos
	toGoal := car.Team.TargetGoal().Sub(ball).Flat().Unit()
	behindBall := ball.Sub(toGoal.Scale(car.Pos.Distance(ball)).Scale(b.swing))
	obs.Canvas.Line(car.Pos, behindBall, 0xffff00) // the viewer shows where it aims
	angle := car.SteerAngle(behindBall)
	return game.Controls{
		Throttle:  1,
		Steer:     game.Clamp(3*angle, -1, 1),
		Boost:     game.Abs(angle) < 0.3,
		Handbrake: game.Abs(angle) > 1.8,
	}
}
