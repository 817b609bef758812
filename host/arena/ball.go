package arena

import (
	"github.com/dugout-bots/dugout/host/arena/internal/shape"
	"github.com/dugout-bots/dugout/runtime/game"
)

const (
	ballMass       = 30 // in the game's own unit
	ballRadius     = game.BallRadius * uu
	ballReach      = 1.905 * uu                                     // contacts act within this gap
	ballInvInertia = 1 / (0.4 * ballMass * ballRadius * ballRadius) // of a solid sphere
	ballDrag       = 0.99974620547                                  // 0.97 a second, per tick
)

type ball struct {
	body
	heldTicks int
}

func newBall(pos vec) ball {
	return ball{body: body{
		pos: pos, axes: upright, invMass: 1.0 / ballMass,
		invInertia: vec{X: ballInvInertia, Y: ballInvInertia, Z: ballInvInertia},
	}}
}

// asleep reports whether the ball is exactly still. It then ignores gravity and
// the arena, wherever it is, which is also how it is held.
func (b *ball) asleep() bool { return b.vel == vec{} && b.spin == vec{} }

// release ends a hold, and lets a still ball fall.
func (b *ball) release() {
	b.heldTicks = 0
	if b.asleep() {
		b.vel.Z = -1e-6 // too slow to see, but no longer exactly still
	}
}

func (b *ball) feelForces() {
	b.vel, b.accel = b.vel.Scale(ballDrag), vec{Z: -gravity}
}

// arenaTouches appends the ball's contacts with the arena. They push it out one
// by one, but bounce it once, off their mean normal, which is not renormalised.
func (b *ball) arenaTouches(touches []touch) []touch {
	var found shape.Contacts
	shape.Sphere(b.pos, ballRadius+ballReach, &found)
	var sum vec
	var weight float32
	for _, contact := range found.All() {
		sum, weight = sum.Add(contact.Normal.Scale(contact.Weight)), weight+contact.Weight
		if gap := contact.Distance - ballRadius; gap < 0 {
			touches = append(touches, touch{a: &b.body, normal: contact.Normal, gap: gap, onlySeparates: true})
		}
	}
	if weight == 0 {
		return touches
	}
	mean := sum.Scale(1 / weight)
	return append(touches, touch{a: &b.body, normal: mean, armA: mean.Scale(-ballRadius), friction: ballArenaFriction, restitution: ballArenaRestitution})
}

// stepAlone runs a whole tick in which no car touches the ball.
func (b *ball) stepAlone() {
	if b.asleep() {
		b.heldTicks--
		if b.heldTicks == 0 {
			b.release()
		}
		b.heldTicks = max(b.heldTicks, 0)
		return
	}
	b.feelForces()
	const reach = ballRadius + ballReach
	if b.pos.Z >= reach && b.pos.Z < game.CeilingZ*uu-reach && shape.Open(b.pos, reach) {
		b.accelerate()
	} else {
		b.bounce()
	}
	b.finish()
}

func (b *ball) bounce() {
	var room [maxArenaTouches + 1]touch
	touches := b.arenaTouches(room[:0])
	setBounces(touches)
	b.accelerate()
	solve(touches)
}

func (b *ball) finish() {
	b.pos = confine(b.pos, b.pos.Add(b.push.Scale(dt)).Add(b.vel.Scale(dt)))
	b.finishTick(game.BallMaxSpeed*uu, game.BallMaxSpin)
}
