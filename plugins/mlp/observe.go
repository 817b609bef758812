package mlp

import (
	"github.com/dugout-bots/dugout/plugins/internal/perceptron"
	"github.com/dugout-bots/dugout/plugins/internal/rlgym"
	"github.com/dugout-bots/dugout/runtime/game"
)

const speedScale = 1.0 / 2300

// observer builds the pieces that a layout lists, in the deciding team's frame.
type observer struct {
	perceptron.Layout
	teamSize int
	padding  bool

	// These describe the observation in progress.
	state         *game.State
	self          *game.Car
	previous      game.Controls
	numbers       []float32
	usedParkedCar bool
}

func newObserver(settings perceptron.Settings) observer {
	layout := settings.Layout()
	return observer{Layout: layout, teamSize: settings.TeamSize, padding: settings.Padding, numbers: make([]float32, 0, layout.Inputs(settings.TeamSize))}
}

func (o *observer) observe(state *game.State, seat int, previous game.Controls) []float32 {
	self := &state.Cars[seat]
	o.state, o.self, o.previous, o.numbers, o.usedParkedCar = state, self, previous, o.numbers[:0], false
	o.pieces(o.Header, self)
	o.pieces(o.Car, self)
	if o.teamSize == 1 {
		o.slot(opponentOf(state, seat), self.Team.Opponent())
	} else {
		o.team(self.Team, o.teamSize-1)
		o.team(self.Team.Opponent(), o.teamSize)
	}
	return o.numbers
}

// team fills slots with a team's first cars, other than the deciding one.
func (o *observer) team(team game.Team, slots int) {
	for i := range o.state.CarCount {
		if car := &o.state.Cars[i]; slots > 0 && car.Team == team && car != o.self {
			o.slot(car, team)
			slots--
		}
	}
	for range slots {
		o.slot(nil, team)
	}
}

// slot adds the block of another car, which is nil if the team has none left.
func (o *observer) slot(car *game.Car, team game.Team) {
	if car == nil && o.padding {
		start := len(o.numbers)
		o.numbers = o.numbers[:start+perceptron.Width(o.Car)+perceptron.Width(o.Others)]
		clear(o.numbers[start:])
		return
	}
	if car == nil {
		car, o.usedParkedCar = &parked[team&1], true
	}
	o.pieces(o.Car, car)
	o.pieces(o.Others, car)
}

func (o *observer) pieces(pieces []perceptron.Piece, car *game.Car) {
	ball := &o.state.Ball
	for _, piece := range pieces {
		switch piece {
		case perceptron.BallMotion:
			o.position(ball.Pos)
			o.vector(ball.Vel, speedScale)
			o.vector(ball.AngVel, o.Spin)
		case perceptron.PreviousAction:
			action := o.previous.Array()
			o.add(action[:]...)
		case perceptron.PadsAvailable, perceptron.PadCooldowns, perceptron.PadReadiness:
			o.pads(piece)
		case perceptron.OwnJumpState:
			o.jumpState(car)
		case perceptron.Body:
			o.position(car.Pos)
			o.vector(car.Forward, 1)
			o.vector(car.Up, 1)
			o.vector(car.Vel, speedScale)
			o.vector(car.AngVel, o.Spin)
		case perceptron.Status:
			o.add(car.Boost/game.MaxBoost, rlgym.Flag(car.OnGround), rlgym.Flag(car.HasFlip()), rlgym.Flag(car.Demolished))
		case perceptron.RLGym2Status:
			o.add(car.Boost/game.MaxBoost, car.RespawnIn, rlgym.Flag(car.OnGround), rlgym.Flag(car.Boosting), rlgym.Flag(car.Supersonic))
		case perceptron.HasJump:
			o.add(rlgym.Flag(!car.HasJumped))
		case perceptron.HasJumped:
			o.add(rlgym.Flag(car.HasJumped))
		case perceptron.BallFromCar:
			o.position(ball.Pos.Sub(car.Pos))
			o.vector(ball.Vel.Sub(car.Vel), speedScale)
		case perceptron.LocalMotion:
			o.local(car, car.AngVel, o.Spin)
			o.local(car, ball.Pos.Sub(car.Pos), o.Pos.X) // its layout has one scale for all axes
			o.local(car, ball.Vel.Sub(car.Vel), speedScale)
		case perceptron.CarFromSelf:
			o.position(car.Pos.Sub(o.self.Pos))
			o.vector(car.Vel.Sub(o.self.Vel), speedScale)
		}
	}
}

func (o *observer) add(numbers ...float32) { o.numbers = append(o.numbers, numbers...) }

func (o *observer) vector(v game.Vec3, scale float32) {
	v = rlgym.TeamFrame(o.self.Team, v).Scale(scale)
	o.numbers = append(o.numbers, v.X, v.Y, v.Z)
}

func (o *observer) position(p game.Vec3) {
	o.vector(game.Vec3{X: p.X * o.Pos.X, Y: p.Y * o.Pos.Y, Z: p.Z * o.Pos.Z}, 1)
}

// local adds a vector on a car's own axes, which is the same for both teams.
func (o *observer) local(car *game.Car, v game.Vec3, scale float32) {
	v = car.ToLocal(v).Scale(scale)
	o.numbers = append(o.numbers, v.X, v.Y, v.Z)
}

// cooldown returns the seconds until the i-th pad is back, in the order in which the team sees them.
func (o *observer) cooldown(i int) float32 {
	if o.self.Team == game.Orange {
		i = game.PadCount - 1 - i
	}
	return o.state.Pads[rlgym.StatePad(i)]
}

func (o *observer) pads(piece perceptron.Piece) {
	for i := range game.PadCount {
		switch seconds := o.cooldown(i); {
		case piece == perceptron.PadCooldowns:
			o.add(seconds / 10)
		case piece == perceptron.PadReadiness && seconds != 0:
			// GigaLearn reads the opposite pad's timer by mistake, and its policies have learned that.
			o.add(1 / (1 + o.cooldown(game.PadCount-1-i)))
		default:
			o.add(rlgym.Flag(seconds == 0))
		}
	}
}

func (o *observer) jumpState(car *game.Car) {
	const flipSeconds = 0.65
	flipping := car.HasFlipped && car.FlipTime < flipSeconds
	canFlipNow := car.HasFlip() && !car.OnGround && !car.JumpHeld
	o.add(rlgym.Flag(car.JumpHeld), car.Handbrake, rlgym.Flag(car.HasJumped), rlgym.Flag(car.Jumping), rlgym.Flag(car.HasFlipped),
		rlgym.Flag(flipping), rlgym.Flag(car.HasDoubleJumped), rlgym.Flag(canFlipNow), car.AirTimeSinceJump)
}
