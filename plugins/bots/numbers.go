package bots

import (
	"fmt"

	"github.com/dugout-bots/dugout/runtime/game"
)

// maxNumber is far beyond any pitch in any unit, and leaves room for the squares that brains take.
const maxNumber = 1e9

// numberCheck remembers the first field that has a number which cannot be used.
type numberCheck struct {
	field string
	value float32
}

func (c *numberCheck) numbers(field string, values ...float32) {
	for _, value := range values {
		if !(game.Abs(value) <= maxNumber) && c.field == "" {
			c.field, c.value = field, value
		}
	}
}

func (c *numberCheck) vector(field string, v game.Vec3) { c.numbers(field, v.X, v.Y, v.Z) }

func (c *numberCheck) motion(pos, vel, angVel game.Vec3) {
	c.vector("pos", pos)
	c.vector("vel", vel)
	c.vector("ang_vel", angVel)
}

func (c *numberCheck) fault(owner string) error {
	return fmt.Errorf("%s %s has %v: expected finite numbers, within ±%g", owner, c.field, c.value, maxNumber)
}

// checkNumbers names fields as a state's JSON does.
func checkNumbers(state *game.State) error {
	var c numberCheck
	c.numbers("phase_left", state.PhaseLeft)
	c.numbers("clock", state.Clock)
	c.numbers("pads", state.Pads[:]...)
	for _, ability := range &state.Abilities {
		c.numbers("abilities", ability.Range)
	}
	if c.field != "" {
		return c.fault("the state's")
	}
	c.motion(state.Ball.Pos, state.Ball.Vel, state.Ball.AngVel)
	c.numbers("frozen_for", state.Ball.FrozenFor)
	if c.field != "" {
		return c.fault("the ball's")
	}
	for seat := range state.CarCount {
		car := &state.Cars[seat]
		c.car(car)
		if c.field != "" {
			return c.fault(fmt.Sprintf("car %d's", seat))
		}
		if car.Up.Unit().Cross(car.Forward.Unit()).Length() < 0.5 {
			return fmt.Errorf("car %d has forward %v and up %v: expected two unit vectors at a right angle", seat, car.Forward, car.Up)
		}
	}
	return nil
}

func (c *numberCheck) car(car *game.Car) {
	c.motion(car.Pos, car.Vel, car.AngVel)
	c.vector("forward", car.Forward)
	c.vector("right", car.Right)
	c.vector("up", car.Up)
	c.vector("flip_torque", car.FlipTorque)
	c.vector("effect", car.Effect.Anchor)
	c.numbers("boost", car.Boost)
	c.numbers("handbrake", car.Handbrake)
	c.numbers("timers", car.JumpTime, car.FlipTime, car.AirTimeSinceJump, car.RespawnIn, car.Effect.SecondsLeft)
	c.numbers("cooldowns", car.Cooldowns[:]...)
}
