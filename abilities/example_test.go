package abilities_test

import (
	"fmt"
	"log"

	"github.com/dugout-bots/dugout/abilities"
	"github.com/dugout-bots/dugout/runtime/game"
)

// lob sends a nearby ball straight up.
type lob struct{}

func (lob) Name() string { return "lob" }

func (lob) Settings() abilities.Settings {
	return abilities.Settings{Range: 500, Strength: 1500, Duration: 0.1, Cooldown: 8}
}

func (l lob) Start(use *abilities.Use) bool {
	return use.Car().Pos.Distance(use.State.Ball.Pos) < l.Settings().Range
}

func (l lob) Continue(use *abilities.Use) bool {
	use.PushBall(game.Vec3{Z: l.Settings().Strength}, game.Vec3{})
	return false
}

// ShouldFire makes lob an Advisor: bots keep it for their own half.
func (lob) ShouldFire(state *game.State, seat int) bool {
	return state.Ball.Pos.Y*state.Cars[seat].Team.AttackSign() < 0
}

var errLob = abilities.Register(lob{})

func Example() {
	if errLob != nil {
		log.Fatal(errLob)
	}
	config := abilities.DefaultConfig()
	config.Enabled = []string{"punch", "lob"}
	system, err := abilities.New(config)
	if err != nil {
		log.Fatal(err)
	}

	state := game.State{CarCount: 1}
	system.Describe(&state)
	for _, y := range []float32{200, -200} {
		state.Ball.Pos.Y = y
		fmt.Printf("ball at y = %v: slot %d\n", y, system.Trigger(&state, 0))
	}
	// Output:
	// ball at y = 200: slot 0
	// ball at y = -200: slot 2
}
