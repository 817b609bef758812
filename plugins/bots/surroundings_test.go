package bots_test

import (
	"testing"

	"github.com/dugout-bots/dugout/plugins/bots"
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/testdata/kit"
)

// sideWall is a game's only surface: the plane at x, which faces −x.
type sideWall struct {
	x    float32
	hits int
}

func (w *sideWall) CastRay(origin, direction game.Vec3, length float32) (game.RayHit, bool) {
	distance := (w.x - origin.X) / direction.X
	if direction.X <= 0 || distance < 0 || distance > length {
		return game.RayHit{}, false
	}
	w.hits++
	return game.RayHit{Pos: origin.Add(direction.Scale(distance)), Normal: game.Vec3{X: -1}, Distance: distance}, true
}

func TestRecoveryLandsOnAGamesOwnSurfaces(t *testing.T) {
	world := bots.Roblox()
	world.Centre = game.Vec3{X: 100, Y: 50}
	turn := func(v game.Vec3) game.Vec3 { return game.Vec3{X: -v.X, Y: v.Z, Z: -v.Y} }
	inStuds := func(v game.Vec3) game.Vec3 { return turn(v).Scale(1 / world.UUPerUnit) }

	standard, turned := lineUp(), lineUp()
	flung := &standard.Cars[0]
	flung.Pos, flung.Vel, flung.OnGround, flung.Flung = game.Vec3{X: -3300, Z: 1200}, game.Vec3{X: -1200, Y: 300}, false, true
	turned.Ball.Pos = inStuds(standard.Ball.Pos).Add(world.Centre)
	for seat, car := range standard.Cars[:standard.CarCount] {
		car.Pos, car.Vel = inStuds(car.Pos).Add(world.Centre), inStuds(car.Vel)
		car.Rotation = game.Rotation{Forward: turn(car.Forward), Up: turn(car.Up)}
		turned.Cars[seat] = car
	}

	wall, teams := &sideWall{x: world.Centre.X + game.SideWallX/world.UUPerUnit}, []string{"spy:recovery=on"}
	inArena, _ := open(t, bots.Options{Blue: teams, Orange: []string{bots.Player}})
	inGame, _ := open(t, bots.Options{Blue: teams, Orange: []string{bots.Player}, World: world, Surfaces: wall})
	want, got := advance(t, inArena, standard, 4)[0], advance(t, inGame, turned, 4)[0]
	kit.Equal(t, "the game's wall was found", wall.hits > 0, true)
	kit.Equal(t, "the car rolls towards it", want.Roll != 0, true)
	near(t, "pitch, yaw and roll", game.Vec3{X: got.Pitch, Y: got.Yaw, Z: got.Roll}, game.Vec3{X: want.Pitch, Y: want.Yaw, Z: want.Roll})
}

func TestAGamesOwnTriggerFiresOnlyForBrainsThatAsk(t *testing.T) {
	table, _ := open(t, bots.Options{
		Blue: []string{"spy:triggers=on"}, Orange: []string{"scripted:triggers=off"}, Trigger: func(*game.State, int) uint8 { return 2 },
	})
	controls := advance(t, table, lineUp(), 16)
	kit.Equal(t, "the abilities fired", [2]uint8{controls[0].Ability, controls[1].Ability}, [2]uint8{2, 0})
}
