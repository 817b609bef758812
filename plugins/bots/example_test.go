package bots_test

import (
	"fmt"
	"log"

	"github.com/dugout-bots/dugout/plugins/bots"
	"github.com/dugout-bots/dugout/runtime/game"
)

// A game in metres, with y up, at 60 ticks a second, in which a person plays a bot.
func Example() {
	table, err := bots.Open(bots.Options{
		Blue: []string{"scripted"}, Orange: []string{bots.Player},
		World: bots.World{UUPerUnit: 100, Up: "+y", BlueAttacks: "+z", TickHz: 60},
	})
	if err != nil {
		log.Fatal(err)
	}
	defer table.Close()

	up := game.Vec3{Y: 1}
	state := game.State{Ball: game.Ball{Pos: game.Vec3{Y: 0.93}}, CarCount: 2}
	state.Cars[0] = game.Car{Team: game.Blue, Pos: game.Vec3{Y: 0.17, Z: -30}, Rotation: game.Rotation{Forward: game.Vec3{Z: 1}, Up: up}, OnGround: true}
	state.Cars[1] = game.Car{Team: game.Orange, Pos: game.Vec3{Y: 0.17, Z: 40}, Rotation: game.Rotation{Forward: game.Vec3{Z: -1}, Up: up}, OnGround: true}

	var controls []game.Controls
	for state.Tick = range 10 { // a real game moves its cars in this loop
		controls, err = table.Step(&state)
		if err != nil {
			log.Print(err)
			return
		}
	}
	for seat, status := range table.Status() {
		fmt.Println(status.Brain, "has throttle", controls[seat].Throttle)
	}
	// Output:
	// scripted has throttle 1
	// player has throttle 0
}

func ExampleTable_Swap() {
	table, err := bots.Open(bots.Options{Blue: []string{"scripted"}, Orange: []string{"scripted"}})
	if err != nil {
		log.Fatal(err)
	}
	defer table.Close()

	fmt.Println(table.Swap(1, "tier=B"), table.Status()[1].Assigned.Brain)
	fmt.Println(table.Swap(1, "./missing.wasm") != nil, table.Status()[1].Assigned.Brain)
	// Output:
	// <nil> tier=B
	// true tier=B
}
