// Command embed is someone else's game, with its own loop and its own very
// simple physics, that puts Dugout's bots in its seats. It imports nothing from host/.
package main

import (
	"fmt"
	"log"

	"github.com/dugout-bots/dugout/plugins/bots"
	"github.com/dugout-bots/dugout/runtime/game"
)

func main() {
	world := newWorld()
	table, err := bots.Open(bots.Options{Blue: []string{"scripted"}, Orange: []string{"scripted"}, Predictor: world})
	if err != nil {
		log.Fatal(err)
	}
	defer table.Close()
	for range 60 * game.TickHz {
		controls, err := table.Step(&world.State)
		if err != nil {
			log.Panic(err)
		}
		world.step(controls)
	}
	seats := table.Status()
	fmt.Printf("%d decisions and %d kicks in a minute\n", seats[0].Decisions+seats[1].Decisions, world.kicks)
}
