package kickoff

import "github.com/dugout-bots/dugout/runtime/game"

const (
	maxAimOffset = 25 // uu beside the ball's centre
	// handOverDistance, in uu, leaves the brain time for its own challenge and none to miss the ball.
	// From nearer, both cars drive into it alike and it pops up, far more often than in real play.
	handOverDistance = 700
	maxRunTicks      = 3 * game.TickHz
	padY             = 2816 // the small pad in front of the three rear spawns
)

// run is one taker's way from its spawn to the ball.
type run struct {
	active    bool
	seat      int
	ticks     int
	waitTicks int
	aimOffset float32
	controls  game.Controls
}

func newRun(seat int, rand *game.Rand) run {
	return run{active: seat != nobody, seat: seat, waitTicks: rand.IntN(3), aimOffset: rand.Between(-maxAimOffset, maxAimOffset)}
}

// step chooses this tick's controls, or ends the run.
func (r *run) step(car *game.Car, ball game.Vec3) {
	r.ticks++
	toBall := ball.Sub(car.Pos).Flat()
	if toBall.Length() < handOverDistance || r.ticks > maxRunTicks {
		r.active = false
		return
	}
	target := ball.Add(game.Vec3{X: -toBall.Y, Y: toBall.X}.Unit().Scale(r.aimOffset))
	if game.Abs(car.Pos.Y) > padY+300 {
		target = game.Vec3{X: game.Clamp(car.Pos.X, -100, 100), Y: float32(-padY * car.Team.AttackSign())}
	}
	r.controls = game.Controls{Throttle: 1, Boost: r.ticks > r.waitTicks, Steer: game.Clamp(float32(4*car.SteerAngle(target)), -1, 1)}
}
