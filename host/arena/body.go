package arena

import "github.com/dugout-bots/dugout/runtime/game"

// body is what the ball and a car have in common.
type body struct {
	pos, vel, spin vec
	axes           game.Rotation // the ball's never turn
	invMass        float32
	invInertia     vec // about the body's own axes

	// Gathered during a tick, and zero between ticks.
	accel, spinAccel vec
	push, turn       vec // the velocities that move it out of an overlap
	queued           vec // added to vel after the move
}

var upright = game.Rotation{Forward: vec{X: 1}, Right: vec{Y: 1}, Up: vec{Z: 1}}

func (b *body) velocityAt(arm vec) vec { return b.vel.Add(b.spin.Cross(arm)) }

// spinFrom returns the change of spin that an angular impulse causes.
func (b *body) spinFrom(impulse vec) vec {
	return b.axes.ToWorld(scaleEach(b.axes.ToLocal(impulse), b.invInertia))
}

// compliance returns the change of speed along direction, at arm, for a unit impulse there.
func (b *body) compliance(arm, direction vec) float32 {
	moment := b.axes.ToLocal(arm.Cross(direction))
	return b.invMass + moment.Dot(scaleEach(moment, b.invInertia))
}

func scaleEach(v, factors vec) vec {
	return vec{X: mul(v.X, factors.X), Y: mul(v.Y, factors.Y), Z: mul(v.Z, factors.Z)}
}

func (b *body) accelerate() {
	b.vel = b.vel.Add(b.accel.Scale(dt))
	b.spin = b.spin.Add(b.spinAccel.Scale(dt))
}

// finishTick applies what was queued and the limits, which come after the move.
func (b *body) finishTick(maxSpeed, maxSpin float32) {
	b.vel, b.spin = b.vel.Add(b.queued).Limit(maxSpeed), b.spin.Limit(maxSpin)
	b.accel, b.spinAccel, b.push, b.turn, b.queued = vec{}, vec{}, vec{}, vec{}, vec{}
}

// quaternion is an attitude in the form that stays a rotation as errors add up.
type quaternion struct {
	w float32
	v vec
}

// turned returns q after a turn about the axis of angle by its length, which is small.
func (q quaternion) turned(angle vec) quaternion {
	half := angle.Scale(0.5 + mul(angle.Dot(angle), 1.0/24)) // tan(θ/2), to third order
	return quaternion{q.w - half.Dot(q.v), q.v.Add(half.Scale(q.w)).Add(half.Cross(q.v))}.unit()
}

func (q quaternion) unit() quaternion {
	scale := 1 / game.Sqrt(mul(q.w, q.w)+q.v.Dot(q.v))
	return quaternion{mul(q.w, scale), q.v.Scale(scale)}
}

func (q quaternion) setAxes(axes *game.Rotation) {
	twice := q.v.Add(q.v)
	w, x := twice.Scale(q.w), twice.Scale(q.v.X)
	yy, yz, zz := mul(twice.Y, q.v.Y), mul(twice.Z, q.v.Y), mul(twice.Z, q.v.Z)
	axes.Forward = vec{X: 1 - (yy + zz), Y: x.Y + w.Z, Z: x.Z - w.Y}
	axes.Right = vec{X: x.Y - w.Z, Y: 1 - (x.X + zz), Z: yz + w.X}
	axes.Up = vec{X: x.Z + w.Y, Y: yz - w.X, Z: 1 - (x.X + yy)}
}

// quaternionOf starts from the largest component, for accuracy.
func quaternionOf(axes game.Rotation) quaternion {
	f, r, u := axes.Forward, axes.Right, axes.Up
	switch trace := f.X + r.Y + u.Z; {
	case trace > 0:
		return quaternion{1 + trace, vec{X: r.Z - u.Y, Y: u.X - f.Z, Z: f.Y - r.X}}.unit()
	case f.X >= r.Y && f.X >= u.Z:
		return quaternion{r.Z - u.Y, vec{X: 1 + f.X - r.Y - u.Z, Y: f.Y + r.X, Z: u.X + f.Z}}.unit()
	case r.Y >= u.Z:
		return quaternion{u.X - f.Z, vec{X: f.Y + r.X, Y: 1 + r.Y - f.X - u.Z, Z: r.Z + u.Y}}.unit()
	}
	return quaternion{f.Y - r.X, vec{X: u.X + f.Z, Y: r.Z + u.Y, Z: 1 + u.Z - f.X - r.Y}}.unit()
}
