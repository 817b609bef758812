package brain

import "github.com/dugout-bots/dugout/runtime/game"

// The shape of Observation.BallPath: six seconds, 30 slices a second.
const (
	PathEveryTicks = game.TickHz / 30
	PathSlices     = 6 * game.TickHz / PathEveryTicks
)

// Observation is what a brain decides from.
type Observation struct {
	State game.State
	Seat  int // the brain drives State.Cars[Seat]

	// Previous is the action still running: the brain's own last choice before
	// any smoothing, or that of whoever drove the car instead.
	Previous game.Controls
	// Rand is seeded from the match, the seat and the tick. A brain that uses
	// no other randomness plays the same match from the same seed.
	Rand game.Rand
	// BudgetTicks is how long after State.Tick the answer takes effect.
	BudgetTicks int
	// BallPath[i] is the ball (i+1) × PathEveryTicks ticks from now. It is
	// empty unless Info.WantsPrediction is set.
	BallPath []game.BallSlice

	// Stopwatch lets a brain split its cost in traces. It may be nil.
	Stopwatch *Stopwatch
	// Canvas is for drawing on. It is nil while nobody looks, so a decision must not depend on it.
	Canvas *Canvas
}

// Car returns the car that the brain drives.
func (o *Observation) Car() *game.Car { return &o.State.Cars[o.Seat] }

// trainingCeilingZ is the height that RLGym normalises by.
const trainingCeilingZ = 2044

// ClampState brings every body within the limits that networks were trained
// on. Speeds and spins keep their direction.
func ClampState(state *game.State) {
	ball := &state.Ball
	ball.Pos, ball.Vel, ball.AngVel = clampPos(ball.Pos), ball.Vel.Limit(game.BallMaxSpeed), ball.AngVel.Limit(game.BallMaxSpin)
	for i := range state.CarCount {
		car := &state.Cars[i]
		car.Pos, car.Vel, car.AngVel = clampPos(car.Pos), car.Vel.Limit(game.CarMaxSpeed), car.AngVel.Limit(game.CarMaxSpin)
	}
}

func clampPos(p game.Vec3) game.Vec3 {
	return game.Vec3{
		X: game.Clamp(p.X, -game.SideWallX, game.SideWallX),
		Y: game.Clamp(p.Y, -game.NetBackY, game.NetBackY),
		Z: game.Clamp(p.Z, 0, trainingCeilingZ),
	}
}
