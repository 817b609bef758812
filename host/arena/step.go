package arena

import (
	"math"
	"math/bits"

	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/pitch/shape"
)

// Step runs one 120 Hz tick and adds what happened to events. Controls that are
// NaN or out of range are made neutral or clamped.
func (w *World) Step(controls *[game.MaxCars]game.Controls, events *game.Events) {
	var clean [game.MaxCars]game.Controls
	if !sane(controls[:w.carCount]) {
		for seat := range w.carCount {
			clean[seat] = controls[seat].Sanitized()
		}
		controls = &clean
	}
	var moving game.SeatSet
	var room [maxTouches]touch
	touches := room[:0]

	// The order, highest seat first, is the game's.
	var patch shape.Patch
	var hull shape.Contacts
	for seat := w.carCount - 1; seat >= 0; seat-- {
		c := &w.cars[seat]
		if !c.demolished {
			moving = moving.With(seat)
		} else {
			w.respawn(seat, events)
		}
		if c.demolished {
			continue
		}
		var near *shape.Patch
		if !shape.Open(c.pos, shape.MaxReach) {
			near = &patch
			near.Gather(c.pos)
		}
		w.drive(c, near, &controls[seat])
		if moving.Has(seat) {
			touches = c.arenaTouches(near, &hull, w.carTouches(seat, moving, touches))
		}
	}
	for i, seconds := range &w.pads {
		if seconds != 0 {
			w.pads[i] = countDown(seconds)
		}
	}

	w.bumps(touches, events)
	carTouches := len(touches)
	touches = w.ballTouches(moving, touches, events)
	ballTouched := len(touches) > carTouches
	setBounces(touches)
	for seat := range w.carCount {
		if moving.Has(seat) {
			w.cars[seat].accelerate()
		}
	}
	if ballTouched {
		w.ball.accelerate()
	}
	solve(touches)

	for seat := range w.carCount {
		c := &w.cars[seat]
		if moving.Has(seat) {
			c.move()
		}
		if !c.demolished {
			c.finish(&controls[seat])
			w.takePad(seat, events)
		}
	}
	if ballTouched {
		w.ball.finish()
		w.ball.release()
	} else {
		w.ball.stepAlone()
	}
	w.ticks++
}

// sane reports whether sanitizing would leave every axis as it is. Its branches, unlike Sanitized's, are predictable.
func sane(all []game.Controls) bool {
	// Turned one bit to the left, the sign is the lowest bit, so that size orders the numbers and −0 is 1.
	const one, minusZero = 0x7f000001, 1
	for i := range all {
		c := &all[i]
		for _, axis := range [...]*float32{&c.Throttle, &c.Steer, &c.Pitch, &c.Yaw, &c.Roll} {
			if turned := bits.RotateLeft32(math.Float32bits(*axis), 1); turned > one || turned == minusZero {
				return false
			}
		}
	}
	return true
}

// drive applies one car's controls: kicks at once, accelerations for the solver.
func (w *World) drive(c *car, near *shape.Patch, controls *game.Controls) {
	var hits [4]wheelHit
	var found footing
	speed, pressed := c.vel.Dot(c.axes.Forward), controls.Jump && !c.JumpHeld
	w.castWheelRays(c, near, &hits)
	c.roll(&hits, controls, speed, w.ticks == 0, &found)
	c.fly(controls, found.wheels)
	c.jump(controls.Jump, pressed)
	c.autoFlip(pressed)
	c.secondJump(controls, pressed, speed)
	if controls.Throttle != 0 && (found.wheels > 0 && found.wheels < 4 || c.hullContact) {
		c.autoRoll(&found)
	}
	c.hullContact = false
	if found.wheels > 0 {
		c.vel = c.vel.Add(c.axes.ToWorld(found.impulse).Scale(1.0 / carMass))
		c.spin = c.spin.Add(c.axes.ToWorld(scaleEach(found.moment, carInvInertia)))
	}
	c.useBoost(controls)
	c.accel.Z -= gravity
}

// carTouches appends the contacts of a car with those in higher seats.
func (w *World) carTouches(seat int, moving game.SeatSet, touches []touch) []touch {
	c := &w.cars[seat]
	for other := w.carCount - 1; other > seat; other-- {
		if within(c.centre, w.cars[other].centre, boxReach) && moving.Has(other) {
			touches = boxTouches(&w.cars[other], c, touches)
		}
	}
	return touches
}

func (c *car) arenaTouches(near *shape.Patch, found *shape.Contacts, touches []touch) []touch {
	if near == nil {
		height := mul(game.Abs(c.axes.Forward.Z), carHalf.X) + mul(game.Abs(c.axes.Right.Z), carHalf.Y) + mul(game.Abs(c.axes.Up.Z), carHalf.Z)
		if margin := height + 2*carReach; c.centre.Z > margin && c.centre.Z < game.CeilingZ*uu-margin {
			return touches
		}
	}
	near.Box(&shape.Box{Centre: c.centre, Axes: c.axes, Half: carHalf, Skin: carSkin}, carReach, found)
	for _, contact := range found.All() {
		c.hullContact, c.HullNormal = true, contact.Normal
		if len(touches) < maxCarTouches {
			touches = append(touches, touch{
				a: &c.body, normal: contact.Normal, gap: contact.Distance, armA: c.boxOffset().Add(contact.Point),
				friction: carArenaFriction, restitution: carArenaRestitution,
			})
		}
	}
	return touches
}

func (w *World) bumps(touches []touch, events *game.Events) {
	for i := range touches {
		if t := &touches[i]; t.b != nil {
			high, low := w.seatOf(t.a), w.seatOf(t.b)
			w.bump(high, low, t.armA, events)
			w.bump(low, high, t.armB, events)
		}
	}
}

func (w *World) seatOf(b *body) (seat int) {
	for &w.cars[seat].body != b {
		seat++
	}
	return seat
}

// ballTouches appends the ball's contacts, if any car touches it, and starts its tick.
func (w *World) ballTouches(moving game.SeatSet, touches []touch, events *game.Events) []touch {
	const reach = 169 * uu // from a box's centre
	b := &w.ball
	touched, awake := false, !b.asleep()
	for seat := w.carCount - 1; seat >= 0; seat-- {
		c := &w.cars[seat]
		rested := !c.hitBallLastTick
		c.hitBallLastTick = false
		if !within(c.centre, b.pos, reach) || !moving.Has(seat) || len(touches) >= maxCarTouches {
			continue
		}
		t, ok := c.ballTouch(b)
		if !ok {
			continue
		}
		if !touched && awake {
			b.feelForces()
		}
		touches, touched = append(touches, t), true
		events.Add(game.Event{Kind: game.Touched, Car: seat, Pos: toUU(b.pos.Add(t.armA)), Normal: t.normal})
		if rested {
			c.hitBall(b)
			c.hitBallLastTick = true
		}
	}
	if touched && awake {
		return b.arenaTouches(touches)
	}
	return touches
}
