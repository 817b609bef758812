package arena

import (
	"math"

	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/pitch"
)

const (
	maxArenaTouches = 16 // of one body
	maxCarTouches   = 40 // of all cars; more takes a pile-up, which does without the rest
	maxTouches      = maxCarTouches + maxArenaTouches + 1
)

// Coefficients of friction and restitution, for each pair of things that can meet.
const (
	carArenaFriction, carArenaRestitution = 0.3, 0.3
	carCarFriction, carCarRestitution     = 0.09, 0.1
	carBallFriction                       = 2 // they do not bounce: hitBall does that
)

// touch is a contact between two bodies. Nothing of it outlives the tick.
type touch struct {
	a, b                  *body // b is nil for the arena
	normal                vec   // from b to a
	armA, armB            vec
	gap                   float32
	friction, restitution float32
	bounce                float32 // the speed at which the two should part
	onlySeparates         bool    // it takes no part in the velocities
}

func (t *touch) velocity() vec {
	if t.b == nil {
		return t.a.velocityAt(t.armA)
	}
	return t.a.velocityAt(t.armA).Sub(t.b.velocityAt(t.armB))
}

// setBounces must see the velocities from before the tick's accelerations.
func setBounces(touches []touch) {
	for i := range touches {
		t := &touches[i]
		if parting := t.normal.Dot(t.velocity()); parting <= -pitch.BounceSpeed {
			t.bounce = -t.restitution * parting
		}
	}
}

// row is one direction of a contact.
type row struct {
	direction        vec
	momentA, momentB vec // of a unit impulse
	spinA, spinB     vec // what a unit impulse adds
	compliance       float32
	target, total    float32
}

func (r *row) aim(t *touch, direction vec, target float32) {
	r.direction, r.target = direction, target
	r.momentA = t.armA.Cross(direction)
	r.spinA = t.a.spinFrom(r.momentA)
	r.compliance = t.a.invMass + r.momentA.Dot(r.spinA)
	if t.b != nil {
		r.momentB = t.armB.Cross(direction)
		r.spinB = t.b.spinFrom(r.momentB)
		r.compliance += t.b.invMass + r.momentB.Dot(r.spinB)
	}
}

// relax moves the row's total impulse towards its target, within bounds, and
// reports whether that changed much. The vectors are the velocities to act on.
func (r *row) relax(t *touch, velA, spinA, velB, spinB *vec, low, high float32) bool {
	speed := r.direction.Dot(*velA) + r.momentA.Dot(*spinA)
	if t.b != nil {
		speed -= r.direction.Dot(*velB) + r.momentB.Dot(*spinB)
	}
	total := game.Clamp(r.total+(r.target-speed)/r.compliance, low, high)
	impulse := total - r.total
	r.total = total
	*velA, *spinA = velA.Add(r.direction.Scale(impulse*t.a.invMass)), spinA.Add(r.spinA.Scale(impulse))
	if t.b != nil {
		*velB, *spinB = velB.Sub(r.direction.Scale(impulse*t.b.invMass)), spinB.Sub(r.spinB.Scale(impulse))
	}
	return game.Abs(impulse)*r.compliance > pitch.Settled
}

// other returns the second body, or the first in place of the arena, which relax never touches.
func (t *touch) other() *body {
	if t.b == nil {
		return t.a
	}
	return t.b
}

type rows struct{ normal, friction row }

// solve applies the contacts' impulses, then finds how to move bodies apart.
func solve(touches []touch) {
	switch { // clearing room for the worst case would cost more than most solves
	case len(touches) == 0:
	case len(touches) <= 3:
		var room [3]rows
		solveIn(touches, room[:])
	default:
		var room [maxTouches]rows
		solveIn(touches, room[:])
	}
}

func solveIn(touches []touch, room []rows) {
	for i := range touches {
		t, r := &touches[i], &room[i]
		r.normal.aim(t, t.normal, t.bounce)
		if !t.onlySeparates {
			r.friction.aim(t, pitch.SlideDirection(t.velocity(), t.normal), 0)
			// The game's friction does not see this tick's angular acceleration.
			r.friction.target = mul(r.friction.momentA.Dot(t.a.spinAccel)-r.friction.momentB.Dot(t.other().spinAccel), dt)
		}
	}
	for sweep, busy := 0, true; busy && sweep < pitch.Sweeps; sweep++ {
		busy = false
		for i := range touches {
			if t, b := &touches[i], touches[i].other(); !t.onlySeparates {
				busy = room[i].normal.relax(t, &t.a.vel, &t.a.spin, &b.vel, &b.spin, 0, math.MaxFloat32) || busy
			}
		}
		for i := range touches {
			t, b := &touches[i], touches[i].other()
			if grip := mul(t.friction, room[i].normal.total); grip > 0 {
				busy = room[i].friction.relax(t, &t.a.vel, &t.a.spin, &b.vel, &b.spin, -grip, grip) || busy
			}
		}
	}
	separate(touches, room)
}

func separate(touches []touch, room []rows) {
	for i := range touches {
		room[i].normal.target, room[i].normal.total = -pitch.SeparationShare/dt*touches[i].gap, 0
	}
	for sweep, busy := 0, true; busy && sweep < pitch.Sweeps; sweep++ {
		busy = false
		for i := range touches {
			if t, b := &touches[i], touches[i].other(); t.gap < 0 {
				busy = room[i].normal.relax(t, &t.a.push, &t.a.turn, &b.push, &b.turn, 0, math.MaxFloat32) || busy
			}
		}
	}
}
