package arena

import (
	"math"

	"github.com/dugout-bots/dugout/runtime/game"
)

// Times in seconds. The timers are float32 sums, as in the game, where some
// cross these values a tick late.
const (
	jumpMinTime    = 0.025
	jumpMaxTime    = 0.2
	jumpResetTime  = 0.05
	secondJumpTime = 1.25
	flipTorqueTime = 0.65
	pitchLockTime  = 0.95

	jumpKick = 875.0 / 3 * uu
)

func (c *car) fly(controls *game.Controls, wheels int) {
	if wheels >= 3 {
		c.flipping = false
		return
	}
	c.flipping = c.flipping && c.hasFlipped && c.flipTime < flipTorqueTime
	steerable := true
	var torque vec
	if c.flipping {
		cancelled := controls.Pitch*c.flipTorque.Y > 0
		torque = vec{X: mul(260, c.flipTorque.X), Y: mul(224, c.flipTorque.Y)}
		if cancelled {
			torque.Y = mul(torque.Y, 1-game.Abs(controls.Pitch))
		}
		steerable = cancelled || c.flipTorque == vec{}
	}
	if steerable && wheels == 0 && !c.AutoFlipping {
		pitch := controls.Pitch
		if c.flipping || c.hasFlipped && c.flipTime < pitchLockTime {
			pitch = 0
		}
		spin := c.axes.ToLocal(c.spin)
		torque = torque.Add(vec{
			X: -(mul(400, controls.Roll) + mul(50, spin.X)),
			Y: -(mul(130, pitch) + mul(30*(1-game.Abs(pitch)), spin.Y)),
			Z: mul(95, controls.Yaw) - mul(20*(1-game.Abs(controls.Yaw)), spin.Z),
		}.Scale(0.0958738))
	}
	c.spinAccel = c.axes.ToWorld(torque)
	c.accel = c.accel.Add(c.axes.Forward.Scale(200.0 / 3 * uu * controls.Throttle))
}

func (c *car) jump(held, pressed bool) {
	if c.onGround && !c.jumping && (!c.hasJumped || c.jumpTime >= jumpResetTime) {
		c.hasJumped, c.jumpTime = false, 0
	}
	if c.jumping {
		c.jumping = c.jumpTime < jumpMinTime || held && c.jumpTime < jumpMaxTime
	} else if pressed && c.onGround {
		c.jumping, c.jumpTime = true, 0
		c.vel = c.vel.Add(c.axes.Up.Scale(jumpKick))
	}
	if c.jumping {
		c.hasJumped = true
		thrust := float32(4375.0 / 3 * uu)
		if c.jumpTime < jumpMinTime {
			thrust *= 0.62
		}
		c.accel = c.accel.Add(c.axes.Up.Scale(thrust))
	}
	if c.hasJumped {
		c.jumpTime += dt
	}
}

// autoFlip rolls a car off its roof when jump is pressed.
func (c *car) autoFlip(pressed bool) {
	if pressed && c.hullContact && c.HullNormal.Z > math.Sqrt2/2 {
		if roll := -game.Atan2(c.axes.Right.Z, c.axes.Up.Z); game.Abs(roll) > 2.8 {
			c.vel = c.vel.Add(c.axes.Up.Scale(-200 * uu))
			c.AutoFlipping, c.AutoFlipTimer, c.AutoFlipDirection = true, mul(0.4, game.Abs(roll)/math.Pi), sign(roll)
		}
	}
	if !c.AutoFlipping {
		return
	}
	if c.AutoFlipTimer <= 0 {
		c.AutoFlipping, c.AutoFlipTimer = false, 0
		return
	}
	c.spin = c.spin.Add(c.axes.Forward.Scale(50 * dt * c.AutoFlipDirection))
	c.AutoFlipTimer -= dt
}

func (c *car) secondJump(controls *game.Controls, pressed bool, speed float32) {
	if c.onGround {
		c.hasDoubleJumped, c.hasFlipped, c.airTimeSinceJump, c.flipTime = false, false, 0, 0
		return
	}
	if c.hasJumped && !c.jumping {
		c.airTimeSinceJump += dt
	} else {
		c.airTimeSinceJump = 0
	}
	if pressed && c.airTimeSinceJump < secondJumpTime && !c.hasDoubleJumped && !c.hasFlipped && !c.AutoFlipping {
		if game.Abs(controls.Pitch)+game.Abs(controls.Yaw)+game.Abs(controls.Roll) < 0.5 {
			c.vel, c.hasDoubleJumped = c.vel.Add(c.axes.Up.Scale(jumpKick)), true
		} else {
			c.startFlip(vec{X: -controls.Pitch, Y: controls.Yaw + controls.Roll}, speed)
		}
	}
	if c.flipping || c.hasFlipped {
		c.flipTime += dt
	}
	if c.flipping && c.flipTime >= 0.15 && c.flipTime <= flipTorqueTime && (c.vel.Z < 0 || c.flipTime < 0.21) {
		c.vel.Z = mul(c.vel.Z, 0.65)
	}
}

func (c *car) startFlip(stick vec, speed float32) {
	const deadZone = 0.1
	if game.Abs(stick.X) < deadZone && game.Abs(stick.Y) < deadZone {
		stick = vec{}
	}
	stick = stick.Unit()
	c.hasFlipped, c.flipping, c.flipTime, c.flipTorque = true, true, 0, vec{X: -stick.Y, Y: stick.X}
	if game.Abs(stick.X) < deadZone {
		stick.X = 0
	}
	if game.Abs(stick.Y) < deadZone {
		stick.Y = 0
	}
	backward := stick.X < 0
	if game.Abs(speed) >= 100*uu {
		backward = backward != (speed < 0)
	}
	share := game.Abs(speed) / (game.CarMaxSpeed * uu)
	if backward {
		stick.X *= 16.0 / 15 * (1 + mul(1.5, share))
	}
	ahead := c.axes.Forward.Flat().Unit()
	kick := ahead.Scale(stick.X).Add(vec{X: -ahead.Y, Y: ahead.X}.Scale(stick.Y * (1 + mul(0.9, share))))
	c.vel = c.vel.Add(kick.Scale(500 * uu))
}

// autoRoll turns a car that half touches a surface towards its wheels.
func (c *car) autoRoll(found *footing) {
	ground := c.HullNormal
	if found.wheels > 0 {
		ground = c.axes.ToWorld(found.normal).Unit()
	}
	forward, right := c.axes.Forward, c.axes.Right
	levelRight := ground.Cross(forward)
	pitch := sign(forward.Dot(ground)) * (1 - game.Clamp(forward.Dot(levelRight.Cross(ground)), 0, 1))
	roll := sign(right.Dot(ground)) * (1 - game.Clamp(right.Dot(levelRight), 0, 1))
	c.accel = c.accel.Add(ground.Scale(-100 * uu))
	c.spinAccel = c.spinAccel.Add(right.Scale(pitch).Sub(forward.Scale(roll)).Scale(80))
}
