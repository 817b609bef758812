package arena

import (
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/pitch"
	"github.com/dugout-bots/dugout/runtime/pitch/shape"
)

const ballRadius, ballReach = pitch.BallRadius, pitch.BallReach

type ball struct {
	body
	heldTicks int
}

func newBall(pos vec) ball {
	return ball{body: body{
		pos: pos, axes: upright, invMass: 1.0 / pitch.BallMass,
		invInertia: vec{X: pitch.BallInvInertia, Y: pitch.BallInvInertia, Z: pitch.BallInvInertia},
	}}
}

// asleep reports whether the ball is exactly still. It then ignores gravity and
// the arena, wherever it is, which is also how it is held.
func (b *ball) asleep() bool { return b.vel == vec{} && b.spin == vec{} }

// release ends a hold, and lets a still ball fall.
func (b *ball) release() {
	b.heldTicks = 0
	if b.asleep() {
		b.vel.Z = -pitch.WakingSpeed
	}
}

func (b *ball) feelForces() {
	b.vel, b.accel = b.vel.Scale(pitch.BallDrag), vec{Z: -gravity}
}

// arenaTouches appends the ball's contacts with the arena, for a tick in which a car touches it too.
func (b *ball) arenaTouches(touches []touch) []touch {
	var found shape.Contacts
	mean, touching := pitch.BallContacts(b.pos, &found)
	for _, contact := range found.All() {
		if gap := contact.Distance - ballRadius; gap < 0 {
			touches = append(touches, touch{a: &b.body, normal: contact.Normal, gap: gap, onlySeparates: true})
		}
	}
	if !touching {
		return touches
	}
	return append(touches, touch{a: &b.body, normal: mean, armA: mean.Scale(-ballRadius), friction: pitch.BallFriction, restitution: pitch.BallRestitution})
}

// stepAlone runs a whole tick in which no car touches the ball.
func (b *ball) stepAlone() {
	alone := pitch.Ball{Pos: b.pos, Vel: b.vel, Spin: b.spin, HeldTicks: b.heldTicks}
	alone.Step()
	b.pos, b.vel, b.spin, b.heldTicks = alone.Pos, alone.Vel, alone.Spin, alone.HeldTicks
}

func (b *ball) finish() {
	b.pos = shape.Confine(b.pos, b.pos.Add(b.push.Scale(dt)).Add(b.vel.Scale(dt)))
	b.finishTick(game.BallMaxSpeed*uu, game.BallMaxSpin)
}
