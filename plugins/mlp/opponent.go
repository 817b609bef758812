package mlp

import (
	"math"

	"github.com/dugout-bots/dugout/runtime/game"
)

// parked stands in for a car that a team lacks, on its back kickoff spot.
var parked = func() (cars [2]game.Car) {
	for i := range cars {
		team := game.Team(i)
		cars[i] = game.Car{
			Team: team, Pos: game.Vec3{Y: -4608 * team.AttackSign(), Z: game.CarRestZ}, Boost: game.MaxBoost / 3.0, OnGround: true,
			Rotation: game.FromAngles(0, math.Pi/2*team.AttackSign(), 0),
		}
	}
	return cars
}()

// opponentOf pairs the cars of the two teams by their rank in distance to the
// ball. Those left over share the last opponent. With no opponent it returns nil.
func opponentOf(state *game.State, seat int) (found *game.Car) {
	team := state.Cars[seat].Team
	own, best := rank(state, seat), -1
	for other := range state.CarCount {
		if state.Cars[other].Team != team {
			if theirs := rank(state, other); theirs <= own && theirs > best {
				best, found = theirs, &state.Cars[other]
			}
		}
	}
	return found
}

func rank(state *game.State, seat int) (nearer int) {
	own := state.Cars[seat].Pos.Distance(state.Ball.Pos)
	for other := range state.CarCount {
		if mate := &state.Cars[other]; mate.Team == state.Cars[seat].Team {
			if distance := mate.Pos.Distance(state.Ball.Pos); distance < own || distance == own && other < seat {
				nearer++
			}
		}
	}
	return nearer
}
