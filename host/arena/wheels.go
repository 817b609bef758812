package arena

import "github.com/dugout-bots/dugout/runtime/game"

// Everything here is worked out in the car's frame, where the inertia is
// diagonal and the rays point straight down.

type wheel struct {
	sideGrip, rollGrip float32
	pushback           float32
}

type mount struct {
	at          vec
	rayLength   float32 // how far below the mount the wheel can reach
	neutral     float32 // the distance at which the spring pushes with no force
	springScale float32 // the share of the car's mass that it carries, in the game's unit of mass
}

var mounts = [4]mount{
	{vec{X: 51.25 * uu, Y: 25.9 * uu, Z: boxAbove}, 48.755 * uu, 39.255 * uu, 35.75},
	{vec{X: 51.25 * uu, Y: -25.9 * uu, Z: boxAbove}, 48.755 * uu, 39.255 * uu, 35.75},
	{vec{X: -33.75 * uu, Y: 29.5 * uu, Z: boxAbove}, 49.555 * uu, 40.055 * uu, 54.265},
	{vec{X: -33.75 * uu, Y: -29.5 * uu, Z: boxAbove}, 49.555 * uu, 40.055 * uu, 54.265},
}

// By speed in uu/s: the share of engineForce, and the front wheels' full angle in radians, without
// and with the handbrake. By the height of the surface's normal: the share of grip with no throttle.
var (
	engineBySpeed     = curve{{0, 1}, {1400 * uu, 0.1}, {1410 * uu, 0}}
	steerBySpeed      = curve{{0, 0.53356}, {500 * uu, 0.3193}, {1000 * uu, 0.18203}, {1500 * uu, 0.1057}, {1750 * uu, 0.08507}, {3000 * uu, 0.03454}}
	slideSteerBySpeed = curve{{0, 0.39235}, {2500 * uu, 0.1261}}
	coastGripBySlope  = curve{{0, 0.1}, {0.7075, 0.5}, {1, 1}}
)

// groundedWheels must touch something for a car to count as on the ground.
const groundedWheels = 3

// The engine and the brakes. A force is for one wheel, in the game's unit of mass times uu/s².
const (
	engineForce         = 72000 * uu
	brakeForce          = 157500 * uu
	brakeForcePerSpeed  = 6824.378 // for each uu/s of rolling, up to the force that is asked for
	coastingBrakeShare  = 0.15
	liftedEngineDivisor = 4 // with fewer than groundedWheels
	throttleDeadZone    = 0.001
	stoppedSpeed        = 25 * uu // uu/s

	handbrakeRiseRate, handbrakeFallRate = 5, 2 // of its whole range, a second
)

// The suspension. Its accelerations are multiplied by a mount's springScale.
const (
	springStiffness                = 500    // 1/s²
	squeezeDamping, reboundDamping = 25, 40 // 1/s
	springTravel                   = 12 * uu
	minSpringCosine                = 0.1 // between the ray and the surface's normal

	// A wheel that is squeezed further than this is pushed back by a share of the excess each tick.
	pushbackSlack = 2.5 * uu
	pushbackShare = 0.2

	// stickyGravityShare presses a car on its wheels to the arena, and more does on a slope.
	stickyGravityShare = 0.5
)

// The tyres. Slip runs from 0, for a wheel that rolls straight, to 1, for one that slides sideways.
const (
	sideImpulseShare = 0.1    // of the impulse that would stop a wheel's slide, each tick
	minSlipSpeed     = 5 * uu // uu/s

	// Shares of grip.
	slipSideGripLoss      = 0.8 // at full slip
	handbrakeSideGripLoss = 0.9
	handbrakeRollGripLoss = 0.5
	slipRollGripRegain    = 0.4 // of that loss, at full slip
)

// footing is what the wheels found and did in a tick, in the car's frame.
type footing struct {
	wheels          int
	onArena         bool
	normal          vec // the sum over the wheels
	impulse, moment vec
}

// roll works out the suspension and the tyres, and takes in the new controls.
func (c *car) roll(hits *[4]wheelHit, controls *game.Controls, speed float32, firstTick bool, found *footing) {
	for i := range hits {
		if hits[i].hit {
			found.wheels++
		} else {
			c.wheels[i].pushback = 0
		}
	}
	throttle := controls.Throttle
	if controls.Boost && c.boost > 0 {
		throttle = 1
	}
	if controls.Handbrake {
		c.Handbrake = game.Clamp(c.Handbrake+handbrakeRiseRate*dt, 0, 1)
	} else {
		c.Handbrake = game.Clamp(c.Handbrake-handbrakeFallRate*dt, 0, 1)
	}
	if found.wheels > 0 {
		c.pressWheels(hits, throttle, firstTick, found)
	}
	c.setDrive(controls, throttle, speed, found.wheels)
	c.onGround = found.wheels >= groundedWheels
	if found.onArena {
		normal := c.axes.ToWorld(found.normal).Unit()
		share := float32(stickyGravityShare)
		if throttle != 0 || game.Abs(speed) > stoppedSpeed {
			share += 1 - game.Abs(normal.Z)
		}
		c.accel = normal.Scale(-gravity * share)
	}
}

func (c *car) pressWheels(hits *[4]wheelHit, throttle float32, firstTick bool, found *footing) {
	vel, spin := c.axes.ToLocal(c.vel), c.axes.ToLocal(c.spin)
	squared := mul(c.steerAngle, c.steerAngle)
	frontAxle := vec{ // −sin and cos of the angle, by their series
		X: -mul(c.steerAngle, 1-mul(squared, 1.0/6-mul(squared, 1.0/120))),
		Y: 1 - mul(squared, 0.5-mul(squared, 1.0/24-mul(squared, 1.0/720))),
	}
	var impulse, moment, side, ahead vec
	var length float32
	for i := range hits {
		hit, wheel, mount := &hits[i], &c.wheels[i], &mounts[i]
		if !hit.hit {
			continue
		}
		normal, axle := hit.normal, vec{Y: 1}
		if i < 2 {
			axle = frontAxle
		}
		arm := vec{X: mount.at.X, Y: mount.at.Y, Z: boxAbove - hit.distance}
		atHit := vel.Add(spin.Cross(arm))
		found.normal, found.onArena = found.normal.Add(normal), found.onArena || hit.under == nil

		rising := normal.Dot(atHit)
		if depth := mount.neutral - pushbackSlack - hit.distance; depth > 0 && hit.under == nil {
			rate := float32(pushbackShare / dt)
			if firstTick { // the game's engine starts out believing in 60 Hz
				rate /= 2
			}
			wheel.pushback = max(0, mul(depth, rate)-rising) / mul(float32(len(mounts)), localCompliance(arm, normal))
		}
		if force := mount.springForce(hit.distance, normal.Z, rising); force > 0 {
			lift := normal.Scale(mul(force, dt) + wheel.pushback)
			impulse, moment = impulse.Add(lift), moment.Add(arm.Cross(lift))
		}

		if partner := &hits[i&^1]; partner == hit || !partner.hit || partner.normal != normal { // an axle's wheels usually share these
			side = axle.Sub(normal.Scale(mul(axle.X, normal.X) + mul(axle.Y, normal.Y)))
			length = side.Length()
			side = side.Scale(1 / (length + 1e-12))
			ahead = side.Cross(normal)
		}
		sliding, rolling, compliance := side.Dot(atHit), ahead.Dot(atHit), localCompliance(arm, side)
		if under := hit.under; under != nil {
			worldArm, worldSide := c.axes.ToWorld(arm), c.axes.ToWorld(side)
			underArm := c.pos.Add(worldArm).Sub(under.pos)
			sliding -= worldSide.Dot(under.velocityAt(underArm))
			rolling -= c.axes.ToWorld(ahead).Dot(under.velocityAt(worldArm)) // the game uses the car's arm here
			compliance += under.compliance(underArm, worldSide)
		}
		drive := c.engine
		if drive == 0 {
			drive = -game.Clamp(mul(brakeForcePerSpeed, rolling), -c.brake, c.brake)
		}
		grip := side.Scale(-sideImpulseShare * wheel.sideGrip * sliding / compliance).Add(ahead.Scale(wheel.rollGrip * dt * drive))
		impulse = impulse.Add(grip)
		moment = moment.Add(vec{X: mul(arm.Y, grip.Z), Y: -mul(arm.X, grip.Z), Z: mul(arm.X, grip.Y) - mul(arm.Y, grip.X)})

		atMount := vel.Add(spin.Cross(mount.at))
		slip := game.Abs(mul(atMount.X, axle.X) + mul(atMount.Y, axle.Y))
		if slip > minSlipSpeed {
			slip /= slip + mul(game.Abs(atMount.Dot(ahead)), length)
		} else {
			slip = 0
		}
		wheel.sideGrip = mul(1-mul(slipSideGripLoss, slip), 1-mul(handbrakeSideGripLoss, c.Handbrake))
		wheel.rollGrip = 1 - mul(c.Handbrake, handbrakeRollGripLoss-mul(slipRollGripRegain, slip))
		if throttle == 0 {
			coasting := coastGripBySlope.at(c.axes.ToWorld(normal).Z)
			wheel.sideGrip, wheel.rollGrip = wheel.sideGrip*coasting, wheel.rollGrip*coasting
		}
	}
	found.impulse, found.moment = impulse, moment
}

func localCompliance(arm, direction vec) float32 {
	moment := arm.Cross(direction)
	return 1.0/carMass + moment.Dot(scaleEach(moment, carInvInertia))
}

// springForce takes the cosine between the ray and the surface's normal, and the speed away from it.
func (m *mount) springForce(distance, cosine, rising float32) float32 {
	slant := float32(1 / minSpringCosine)
	if cosine > minSpringCosine {
		slant = 1 / cosine
	} else {
		rising = 0
	}
	damping := float32(reboundDamping)
	if rising < 0 {
		damping = squeezeDamping
	}
	squeeze := m.neutral - distance
	if squeeze > springTravel {
		squeeze = springTravel
	}
	return m.springScale * slant * (mul(springStiffness, squeeze) - mul(damping, rising))
}

func (c *car) setDrive(controls *game.Controls, throttle, speed float32, wheels int) {
	size := game.Abs(speed)
	engine, brake := throttle, float32(0)
	switch {
	case controls.Handbrake:
	case game.Abs(throttle) < throttleDeadZone:
		engine, brake = 0, coastingBrakeShare
		if size < stoppedSpeed {
			brake = 1
		}
	case size > stoppedSpeed && throttle*speed < 0:
		engine, brake = 0, 1
	}
	c.engine, c.brake, c.steerAngle = engineForce*engine*engineBySpeed.at(size), brakeForce*brake, 0
	if wheels < groundedWheels {
		c.engine /= liftedEngineDivisor
	}
	if controls.Steer != 0 {
		angle := steerBySpeed.at(size)
		if c.Handbrake != 0 {
			angle += mul(c.Handbrake, slideSteerBySpeed.at(size)-angle)
		}
		c.steerAngle = controls.Steer * angle
	}
}
