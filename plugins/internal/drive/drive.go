// Package drive is the driving that the scripted brain and the role layer share.
package drive

import "github.com/dugout-bots/dugout/runtime/game"

// Mul is a product that the compiler cannot fuse with an addition, which would
// change its last bit on some CPUs.
func Mul(a, b float32) float32 { return float32(a * b) }

const (
	throttleTopSpeed = 1410 // uu/s without boost
	boostPerSecond   = 33.3
	postClearance    = 150 // uu
)

// FlatDistance is the distance as seen from above.
func FlatDistance(a, b game.Vec3) float32 { return a.Sub(b).Flat().Length() }

// Arrival estimates the seconds that a car needs to drive to within reach of a point.
func Arrival(car *game.Car, target game.Vec3, reach float32) float32 {
	offset := target.Sub(car.Pos).Flat()
	distance := offset.Length()
	if distance <= reach {
		return 0
	}
	direction := offset.Scale(1 / distance)
	away := 1 - car.Forward.Flat().Unit().Dot(direction) // 0 ahead, 2 behind
	turning := Mul(0.55, game.Sqrt(max(away, 0))) + Mul(0.2, away)
	speed := max(car.Vel.Dot(direction), 0)
	top, acceleration := pace(car)
	top = max(top, speed)
	distance -= reach
	runUp := (top - speed) / acceleration
	if covered := Mul(runUp, Mul(top+speed, 0.5)); covered < distance {
		return turning + runUp + (distance-covered)/top
	}
	return turning + (game.Sqrt(Mul(speed, speed)+Mul(2*acceleration, distance))-speed)/acceleration
}

// pace returns the speed that the car's boost can bring it to, and how fast it gains it.
func pace(car *game.Car) (top, acceleration float32) {
	top = min(throttleTopSpeed+Mul(car.Boost/boostPerSecond, 900), game.CarMaxSpeed)
	if car.Boost > 8 {
		return top, 1650
	}
	return top, 950
}

// Range is how far a car could drive if it never had to turn. It rules points
// out for much less than Arrival costs.
type Range struct {
	from                     game.Vec3
	speed, top, acceleration float32
}

// RangeOf returns the car's range.
func RangeOf(car *game.Car) Range {
	top, acceleration := pace(car)
	speed := car.Vel.Length()
	return Range{car.Pos, speed, max(top, speed), acceleration}
}

// Excludes reports whether Arrival at the target is certain to take more than some seconds.
func (r *Range) Excludes(target game.Vec3, reach, seconds float32) bool {
	const roundingMargin = 5 // uu
	meanSpeed := r.speed + Mul(r.acceleration, Mul(seconds, 0.5))
	if meanSpeed > r.top {
		meanSpeed = r.top
	}
	x, y, farthest := target.X-r.from.X, target.Y-r.from.Y, Mul(meanSpeed, seconds)+reach+roundingMargin
	return Mul(x, x)+Mul(y, y) > Mul(farthest, farthest)
}

// OnWall reports whether the car drives on a wall rather than the floor or its ramps.
func OnWall(car *game.Car) bool { return car.OnGround && car.Pos.Z > 120 && car.Up.Z < 0.6 }

// Towards drives to a point at a speed in uu/s. It comes down from walls, goes
// round the goal posts, and lands on its wheels.
func Towards(car *game.Car, target game.Vec3, speed float32) game.Controls {
	if !car.OnGround {
		return Land(car, target.Sub(car.Pos))
	}
	target.Z = 0
	if game.Abs(car.Pos.Y) > game.BackWallY-50 {
		target.X = game.Clamp(target.X, postClearance-game.GoalHalfWidth, game.GoalHalfWidth-postClearance)
	}
	if OnWall(car) {
		target = car.Pos.Add(target.Sub(car.Pos).Flat().Limit(car.Pos.Z)).Flat()
		speed = max(speed, 900)
	}
	angle, current := car.SteerAngle(target), car.Vel.Dot(car.Forward)
	size := game.Abs(angle)
	// A point inside the turning circle is reached only by slowing down.
	if local := car.Local(target); size > 0.3 {
		radius := local.Flat().Dot(local.Flat()) / Mul(2, max(game.Abs(local.Y), 1))
		speed = min(speed, max(Mul(2.2, radius), 350))
	}
	controls := game.Controls{
		Steer:     game.Clamp(Mul(4, angle-Mul(0.07, car.AngVel.Dot(car.Up))), -1, 1),
		Throttle:  game.Clamp(Mul(speed-current, 1.0/120)+0.05, -1, 1),
		Handbrake: size > 1.5 && current > 500 && car.Up.Z > 0.9,
		Boost:     size < 0.35 && speed > current+150 && speed > 1100 && current < game.CarMaxSpeed-60,
	}
	if controls.Throttle < 0 && current < speed+250 { // coasting is gentler than the brake
		controls.Throttle = 0
	}
	return controls
}

// Land turns a flying car level, with its nose along its path, or along heading if it has none.
func Land(car *game.Car, heading game.Vec3) game.Controls {
	if along := car.Vel.Flat(); along.Length() > 400 {
		heading = along
	}
	ahead, up, spin := car.ToLocal(heading.Flat().Unit()), car.ToLocal(game.Vec3{Z: 1}), car.ToLocal(car.AngVel)
	return game.Controls{
		Throttle: 1,
		Roll:     game.Clamp(Mul(2.5, game.Atan2(up.Y, up.Z))+Mul(0.4, spin.X), -1, 1),
		Pitch:    game.Clamp(Mul(-3.5, up.X)+Mul(0.8, spin.Y), -1, 1),
		Yaw:      game.Clamp(Mul(2.5, game.Atan2(ahead.Y, ahead.X))-Mul(0.8, spin.Z), -1, 1),
	}
}
