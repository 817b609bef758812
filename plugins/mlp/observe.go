package mlp

import (
	"math"

	"github.com/dugout-bots/dugout/plugins/internal/perceptron"
	"github.com/dugout-bots/dugout/plugins/internal/rlgym"
	"github.com/dugout-bots/dugout/runtime/game"
)

const (
	speedScale = 1.0 / 2300
	maxInputs  = 107
)

// observer builds RLGym's DefaultObs or AdvancedObs, with one opponent and no teammate.
type observer struct {
	advanced  bool
	posScale  game.Vec3
	spinScale float32

	team    game.Team
	numbers []float32
}

func newObserver(observation string) observer {
	o := observer{
		advanced: observation == perceptron.Advanced, numbers: make([]float32, 0, maxInputs),
		posScale: game.Vec3{X: speedScale, Y: speedScale, Z: speedScale}, spinScale: 1 / math.Pi,
	}
	if observation == perceptron.DefaultScaled {
		o.posScale, o.spinScale = game.Vec3{X: 1.0 / 4096, Y: 1.0 / 6000, Z: 1.0 / 2044}, 1/game.CarMaxSpin
	}
	return o
}

func (o *observer) vector(v game.Vec3, scale float32) {
	v = rlgym.TeamFrame(o.team, v).Scale(scale)
	o.numbers = append(o.numbers, v.X, v.Y, v.Z)
}

func (o *observer) position(p game.Vec3) {
	o.vector(game.Vec3{X: p.X * o.posScale.X, Y: p.Y * o.posScale.Y, Z: p.Z * o.posScale.Z}, 1)
}

// relative adds a body's motion as seen from a car, which only AdvancedObs has.
func (o *observer) relative(pos, vel game.Vec3, from *game.Car) {
	if o.advanced {
		o.position(pos.Sub(from.Pos))
		o.vector(vel.Sub(from.Vel), speedScale)
	}
}

func (o *observer) car(car *game.Car, ball *game.Ball) {
	o.relative(ball.Pos, ball.Vel, car)
	o.position(car.Pos)
	o.vector(car.Forward, 1)
	o.vector(car.Up, 1)
	o.vector(car.Vel, speedScale)
	o.vector(car.AngVel, o.spinScale)
	o.numbers = append(o.numbers, car.Boost/game.MaxBoost, rlgym.Flag(car.OnGround), rlgym.Flag(car.HasFlip()), rlgym.Flag(car.Demolished))
}

func (o *observer) observe(state *game.State, seat int, previous game.Controls) []float32 {
	self, ball, opponent := &state.Cars[seat], &state.Ball, opponentOf(state, seat)
	o.team, o.numbers = self.Team, o.numbers[:0]
	o.position(ball.Pos)
	o.vector(ball.Vel, speedScale)
	o.vector(ball.AngVel, o.spinScale)
	action := previous.Array()
	o.numbers = append(o.numbers, action[:]...)
	for i := range game.PadCount {
		if o.team == game.Orange {
			i = game.PadCount - 1 - i
		}
		o.numbers = append(o.numbers, rlgym.Flag(state.Pads[rlgym.StatePad(i)] == 0))
	}
	o.car(self, ball)
	o.car(opponent, ball)
	o.relative(opponent.Pos, opponent.Vel, self)
	return o.numbers
}

// absent stands in for each team when it has no cars: one parked on its back kickoff spot.
var absent = func() (cars [2]game.Car) {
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
// ball. Those left over share the last opponent.
func opponentOf(state *game.State, seat int) *game.Car {
	team := state.Cars[seat].Team
	own, best, found := rank(state, seat), -1, &absent[team.Opponent()&1]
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
