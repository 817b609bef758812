// Command ability is a game's own dugout: every command, with a magnet.
//
//	go run ./examples/ability play --abilities magnet --watch
package main

import (
	"github.com/dugout-bots/dugout/abilities"
	"github.com/dugout-bots/dugout/cmd/dugout/cli"
)

func main() {
	cli.Main(cli.Game{Abilities: []abilities.Ability{magnet{}}})
}
