// Command ability is a game's own dugout: every command, with a magnet, a brain and a rule for dashing.
//
//	go run ./examples/ability play --blue chaser --abilities magnet,dash --watch
package main

import (
	"github.com/dugout-bots/dugout/abilities"
	"github.com/dugout-bots/dugout/cmd/dugout/cli"
	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
)

func main() {
	cli.Main(cli.Game{
		Abilities: []abilities.Ability{magnet{}},
		Brains:    brain.Registry{"chaser": newChaser},
		Triggers:  map[string]abilities.Rule{"dash": onlyWhenBehind},
	})
}

// onlyWhenBehind keeps an ability for the team that is losing.
func onlyWhenBehind(state *game.State, seat int) bool {
	team := state.Cars[seat].Team
	return state.Score[team] < state.Score[team.Opponent()]
}
