package arena

import (
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/pitch/shape"
)

// rayReach is the furthest that a wheel's ray gets from the centre of mass.
const rayReach = 64 * uu

// wheelHit is what a wheel's ray found.
type wheelHit struct {
	hit      bool
	distance float32
	normal   vec   // in the car's frame
	under    *body // nil for the arena
}

// castWheelRays looks for the arena, the ball and other cars under each wheel.
// patch is nil in the open, where there are only the floor and the ceiling.
func (w *World) castWheelRays(c *car, patch *shape.Patch, hits *[4]wheelHit) {
	if patch != nil {
		var rays [4]shape.Cast
		for i := range rays {
			rays[i].Origin, rays[i].Length = c.mountPoint(i), mounts[i].rayLength
		}
		patch.Rays(c.axes.Up.Scale(-1), rays[:])
		for i := range rays {
			if rays[i].Hit {
				hits[i].hit, hits[i].distance, hits[i].normal = true, rays[i].Length, c.axes.ToLocal(rays[i].Normal)
			}
		}
	} else if vertical := (vec{X: c.axes.Forward.Z, Y: c.axes.Right.Z, Z: c.axes.Up.Z}); c.pos.Z < rayReach {
		castAtPlane(c.pos.Z, vertical, hits)
	} else if below := game.CeilingZ*uu - c.pos.Z; below < rayReach {
		castAtPlane(below, vertical.Scale(-1), hits)
	}

	if within(c.pos, w.ball.pos, rayReach+ballRadius) {
		c.castAt(&w.ball.body, w.ball.ray, hits)
	}
	for i := range w.carCount {
		const boxRadius = 76.6 * uu
		if other := &w.cars[i]; within(c.pos, other.centre, rayReach+boxRadius) && other != c && !other.demolished {
			c.castAt(&other.body, other.ray, hits)
		}
	}
}

func within(a, b vec, distance float32) bool {
	offset := a.Sub(b)
	return offset.Dot(offset) < distance*distance
}

func (c *car) mountPoint(wheel int) vec { return c.pos.Add(c.axes.ToWorld(mounts[wheel].at)) }

// castAtPlane takes the plane's normal in the car's frame, and the car's height above it.
func castAtPlane(height float32, normal vec, hits *[4]wheelHit) {
	if normal.Z <= 0 {
		return
	}
	slant := 1 / normal.Z
	for i := range hits {
		if distance := mul(height+normal.Dot(mounts[i].at), slant); distance >= 0 && distance < mounts[i].rayLength {
			hits[i].hit, hits[i].distance, hits[i].normal = true, distance, normal
		}
	}
}

func (c *car) castAt(target *body, ray func(origin, direction vec) (float32, vec, bool), hits *[4]wheelHit) {
	for i := range hits {
		distance, normal, hit := ray(c.mountPoint(i), c.axes.Up.Scale(-1))
		if hit && distance < mounts[i].rayLength && (!hits[i].hit || distance < hits[i].distance) {
			hits[i] = wheelHit{hit: true, distance: distance, normal: c.axes.ToLocal(normal), under: target}
		}
	}
}

// ray returns where a ray from outside meets the ball.
func (b *ball) ray(origin, direction vec) (distance float32, normal vec, hit bool) {
	offset := origin.Sub(b.pos)
	closing, outside := -offset.Dot(direction), offset.Dot(offset)-ballRadius*ballRadius
	discriminant := mul(closing, closing) - outside
	if outside <= 0 || closing <= 0 || discriminant < 0 {
		return 0, vec{}, false
	}
	distance = closing - game.Sqrt(discriminant)
	return distance, offset.Add(direction.Scale(distance)).Unit(), true
}

func parts(v vec) [3]float32 { return [3]float32{v.X, v.Y, v.Z} }

func (c *car) axisList() [3]vec { return [3]vec{c.axes.Forward, c.axes.Right, c.axes.Up} }

// ray returns where a ray from outside meets the car's box.
func (c *car) ray(origin, direction vec) (distance float32, normal vec, hit bool) {
	start, step, half := parts(c.axes.ToLocal(origin.Sub(c.centre))), parts(c.axes.ToLocal(direction)), parts(carHalf)
	leave := float32(rayReach)
	for i, axis := range c.axisList() {
		if game.Abs(step[i]) < 1e-9 {
			if game.Abs(start[i]) > half[i] {
				return 0, vec{}, false
			}
			continue
		}
		side := sign(step[i])
		if enter := (-mul(side, half[i]) - start[i]) / step[i]; enter > distance {
			distance, normal, hit = enter, axis.Scale(-side), true
		}
		leave = min(leave, (mul(side, half[i])-start[i])/step[i])
	}
	return distance, normal, hit && distance <= leave
}
