// Command embed is someone else's game, with its own loop and its own very
// simple physics, that puts Dugout's bots in its seats. It imports nothing from host/.
package main

import (
	"fmt"
	"log"

	"github.com/dugout-bots/dugout/plugins/builtin"
	"github.com/dugout-bots/dugout/plugins/models"
	"github.com/dugout-bots/dugout/plugins/scripted"
	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/seats"
)

func main() {
	world := newWorld()
	// With Patience set, brains would run beside the loop, as a live server needs.
	table := seats.New(seats.Config{Fallback: scripted.New, Seed: 1, Predictor: world})
	defer table.Close()

	// wasm.Loader and process.Loader give modules too, and "nexto" would do for "scripted".
	module := builtin.Brains().Module("built-in", models.NewStore(""))
	spec := brain.Spec{Name: "scripted", Options: brain.Options{"brain": "scripted"}}
	if err := table.Seat(seats.Assignment{Seat: 0, Module: module, Spec: spec}, seats.Assignment{Seat: 1, Module: module, Spec: spec}); err != nil {
		log.Print(err)
		return
	}

	var controls [game.MaxCars]game.Controls
	for range 60 * game.TickHz {
		table.Control(&world.State, &controls)
		world.step(&controls)
		if world.Tick%2 == 0 {
			table.EndFrame()
		}
	}
	fmt.Printf("%d decisions and %d kicks in a minute\n", table.Status(0).Decisions+table.Status(1).Decisions, world.kicks)
}
