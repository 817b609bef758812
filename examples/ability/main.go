// Command ability adds a magnet to the game, and fires it once.
package main

import (
	"fmt"
	"log"

	"github.com/dugout-bots/dugout/abilities"
	"github.com/dugout-bots/dugout/host/match"
	"github.com/dugout-bots/dugout/runtime/game"
)

// magnet draws the ball to the car.
type magnet struct{}

func (magnet) Name() string { return "magnet" }

func (magnet) Settings() abilities.Settings {
	return abilities.Settings{Range: 3000, Strength: 1200, Duration: 1, Cooldown: 10}
}

func (m magnet) Start(use *abilities.Use) bool {
	return use.Car().Pos.Distance(use.State.Ball.Pos) < m.Settings().Range
}

func (m magnet) Continue(use *abilities.Use) bool {
	ball := use.State.Ball
	use.Anchor = ball.Pos
	use.PushBall(use.Car().Pos.Sub(ball.Pos).Unit().Scale(m.Settings().Strength), ball.AngVel)
	return true
}

func main() {
	var g match.Game
	if err := g.Reset(match.Setup{Sizes: [2]int{1, 0}, Abilities: abilities.DefaultConfig(), Custom: []abilities.Ability{magnet{}}}); err != nil {
		log.Fatal(err)
	}
	run := func(ticks int, controls game.Controls) {
		for range ticks {
			g.Step(&match.Input{Controls: [game.MaxCars]game.Controls{controls}})
		}
	}
	for g.State.Phase != game.Play { // abilities are locked until the first touch
		run(1, game.Controls{Throttle: 1, Steer: 3 * g.State.Cars[0].SteerAngle(g.State.Ball.Pos)})
	}
	run(game.TickHz, game.Controls{})
	before := g.State.Cars[0].Pos.Distance(g.State.Ball.Pos)
	run(game.TickHz/2, game.Controls{Ability: 1})
	fmt.Printf("the magnet drew the ball from %.0f uu to %.0f uu\n", before, g.State.Cars[0].Pos.Distance(g.State.Ball.Pos))
}
