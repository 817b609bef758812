package pitch

import (
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/pitch/shape"
)

// The ball, in shape's unit of length.
const (
	BallMass       = 30 // in the game's own unit
	BallRadius     = game.BallRadius * uu
	BallReach      = 1.905 * uu                                     // contacts act within this gap
	BallInvInertia = 1 / (0.4 * BallMass * BallRadius * BallRadius) // of a solid sphere
	BallDrag       = 0.99974620547                                  // 0.97 a second, per tick

	// Against the pitch.
	BallFriction    = 0.35
	BallRestitution = 0.6
)

// Ball is a ball that no car touches, in shape's unit of length. One that is exactly still
// ignores gravity and the pitch, wherever it is, which is also how it is held.
type Ball struct {
	Pos, Vel, Spin game.Vec3
	HeldTicks      int
}

// NewBall converts a finite ball from uu, and brings it inside the pitch.
func NewBall(from game.Ball) Ball {
	const farthest = 2 * game.NetBackY
	b := Ball{Pos: shape.Confine(vec{Z: 300 * uu}, from.Pos.Limit(farthest).Scale(uu)), HeldTicks: game.Ticks(from.FrozenFor)}
	if b.HeldTicks == 0 {
		b.Vel, b.Spin = from.Vel.Limit(2*game.BallMaxSpeed).Scale(uu), from.AngVel.Limit(2*game.BallMaxSpin)
	}
	return b
}

// Slice returns the ball in uu.
func (b *Ball) Slice() game.BallSlice {
	return game.BallSlice{Pos: b.Pos.Scale(1 / uu), Vel: b.Vel.Scale(1 / uu), AngVel: b.Spin}
}

// WakingSpeed is too slow to see, but leaves a ball no longer exactly still.
const WakingSpeed = 1e-6

// Step runs a tick.
func (b *Ball) Step() {
	if b.Vel == (vec{}) && b.Spin == (vec{}) {
		if b.HeldTicks == 1 {
			b.Vel.Z = -WakingSpeed
		}
		b.HeldTicks = max(b.HeldTicks-1, 0)
		return
	}
	b.Vel = b.Vel.Scale(BallDrag)
	var push vec
	const reach = BallRadius + BallReach
	if b.Pos.Z >= reach && b.Pos.Z < game.CeilingZ*uu-reach && shape.Open(b.Pos, reach) {
		b.fall()
	} else {
		push = b.fallAndBounce()
	}
	b.Pos = shape.Confine(b.Pos, b.Pos.Add(push.Scale(dt)).Add(b.Vel.Scale(dt)))
	b.Vel, b.Spin = b.Vel.Limit(game.BallMaxSpeed*uu), b.Spin.Limit(game.BallMaxSpin)
}

// fall adds whole vectors, which also turns any −0 into 0, as the arena's other bodies do.
func (b *Ball) fall() {
	b.Vel, b.Spin = b.Vel.Add(vec{Z: -game.Gravity * uu}.Scale(dt)), b.Spin.Add(vec{})
}

// BallContacts finds what a ball at pos touches. The contacts push it out one by one, but
// bounce it once, off their mean normal, which is not renormalised.
func BallContacts(pos game.Vec3, found *shape.Contacts) (mean game.Vec3, touching bool) {
	shape.Sphere(pos, BallRadius+BallReach, found)
	var weight float32
	for _, contact := range found.All() {
		mean, weight = mean.Add(contact.Normal.Scale(contact.Weight)), weight+contact.Weight
	}
	if weight == 0 {
		return vec{}, false
	}
	return mean.Scale(1 / weight), true
}
